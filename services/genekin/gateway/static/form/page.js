// The search form. Names are checked as they are typed, so that they can be fixed before a search.

import { call } from "../api.js";
import { fill, h } from "../lib/dom.js";
import { amendLink, go } from "../lib/link.js";
import { nameProblems, namesWith } from "../lib/problems.js";
import { button, failure, field, hint, notice, select } from "../lib/widgets.js";
import { count, integer, listed } from "../lib/words.js";
import { examples } from "./examples.js";
import { geneListField } from "./gene-list.js";
import { optionFields } from "./options.js";

const DETECT = "Detect from the names";

/** @param {object} request What to fill in. @param {string} [error] Why its search failed. */
export function formPage(corpus, request, error) {
  const choices = [["", DETECT], ...corpus.species.map(({ name }) => [name, name])];
  const menu = select(choices, request.species, { onchange: () => useSpecies(menu.value) });
  const species = () => menu.value;
  const alert = h("div", { hidden: !error }, error && failure(error));
  /** The last list whose species was detected, and that species. */
  let detected = { species: "" };

  function useSpecies(name) {
    menu.value = name;
    genes.refresh().then(down.refresh);
  }

  async function reviewGenes(names, setNames) {
    const asked = species();
    const answer = await call("resolve", { species: asked, genes: names });
    if (!asked) {
      detected = { names, species: answer.species };
      menu.options[0].text = `${DETECT} (${answer.species})`;
    }
    return [recognised(answer), otherSpecies(answer, useSpecies), fixes(answer, setNames)];
  }

  async function reviewDown(names, setNames) {
    const answer = await call("resolve", { species: species() || detected.species, genes: names });
    return [recognised(answer), fixes(answer, setNames)];
  }

  const down = geneListField({
    id: "down",
    label: "Genes that go down",
    placeholder: "While your genes go up",
    rows: 3,
    names: request.down,
    species,
    review: reviewDown,
  });
  const ranking = geneListField({
    id: "ranking",
    label: "A ranking to merge in",
    placeholder: "Best first, as from a screen",
    rows: 3,
    names: request.ranking,
    species,
    review: async (names) => hint(`${count(names.length, "name")}, best first.`),
  });
  const options = optionFields(corpus, request, [down.element, ranking.element]);
  const genes = geneListField({
    id: "genes",
    label: "Your genes",
    placeholder: "Paste symbols or ids: a list, or a table from a spreadsheet",
    rows: 6,
    names: request.genes,
    species,
    review: reviewGenes,
    onDown(names) {
      down.set(names);
      options.element.open = true;
    },
  });

  const speciesOf = async (names) =>
    (names === detected.names ? detected : await call("resolve", { genes: names })).species;

  async function searchRequest() {
    const names = await genes.names();
    if (!names.length) throw new Error("Paste at least one gene, or try an example.");
    const [chosen, falling, ranked] = await Promise.all([
      species() || speciesOf(names),
      down.names(),
      ranking.names(),
    ]);
    const { top, all_hits } = request;
    return {
      species: chosen,
      genes: names,
      down: falling,
      ranking: ranked,
      top,
      all_hits,
      ...options.values(),
    };
  }

  async function submit(event) {
    event.preventDefault();
    try {
      const wanted = await searchRequest();
      // So that the browser's Back button finds the form as it was left.
      amendLink({ view: "edit", request: wanted, corpus: null, tab: null });
      go({ view: "search", request: wanted });
    } catch ({ message }) {
      fill(alert, failure(message)).hidden = false;
    }
  }

  function tryExample(example) {
    if (species()) menu.value = example.species;
    genes.set(example.genes);
  }

  return h(
    "div.narrow",
    h(
      "header.welcome",
      h("h1", "Which genes go with yours?"),
      h(
        "p",
        "Paste the genes of a pathway, a complex or a screen. genekin finds others that are expressed like them, across species.",
      ),
    ),
    h(
      "form.card.search-form",
      { onsubmit: submit },
      genes.element,
      exampleButtons(corpus, tryExample),
      h("div.submit", field("Species", menu), h("button.button.primary", "Search")),
      alert,
      options.element,
    ),
    corpusLine(corpus),
  );
}

const fixes = ({ query }, setNames) =>
  nameProblems(query, (input, name) => setNames(namesWith(query, input, name)));

const recognised = ({ species, query }) =>
  h("p.recognised", `${count(query.used.length, `${species} gene`)} recognised`);

/** Offers the species that knows more of the names than the chosen one. */
function otherSpecies({ species, known }, choose) {
  const [best, most] = Object.entries(known).sort(([, a], [, b]) => b - a)[0] ?? [];
  if (!(most > (known[species] ?? 0))) return null;
  return notice(
    h("span", `More of these names are known in ${best}: ${integer(most)}.`),
    button(`Use ${best}`, () => choose(best)),
  );
}

function exampleButtons(corpus, choose) {
  const buttons = examples(corpus).map((example) =>
    button([example.title, " ", h("span.hint", example.species)], () => choose(example)),
  );
  return buttons.length > 0 && h("div.tools.examples", h("span.hint", "Or try"), buttons);
}

function corpusLine({ name, species }) {
  const samples = species.reduce((sum, { samples }) => sum + samples, 0);
  return hint(
    `${count(samples, "sample")} from ${listed(
      species.map(({ name }) => name),
      7,
    )}, in `,
    h("a", { href: "#/corpus" }, `the ${name} corpus`),
    ".",
  );
}
