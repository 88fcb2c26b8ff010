// The evidence behind a search: in each species, a heatmap and the studies that say most.

import { sourceCell } from "../corpus.js";
import { fill, h } from "../lib/dom.js";
import { assayOf } from "../lib/holdings.js";
import { numbers, table } from "../lib/table.js";
import { card, field, hint, nothing, select } from "../lib/widgets.js";
import { decimal, integer } from "../lib/words.js";
import { tableButtons } from "./downloads.js";
import { heatmapCard } from "./heatmap.js";

const figure = (title, key, format, help, spare = true) =>
  numbers(title, (study) => study[key], format, { help, spare });

const STUDY_COLUMNS = [
  { title: "Study", kind: "prose", value: (study) => study.name, cell: sourceCell },
  figure("Score", "score", decimal, "Standard deviations above chance", false),
  { title: "Assay", value: assayOf, spare: true },
  figure("Correlation", "coherence", decimal, "The mean correlation between your genes"),
  figure("By chance", "chance_coherence", decimal, "The same for arbitrary genes"),
  figure("Samples", "samples", integer),
  figure("Query genes", "query_genes", integer),
];

/** @param {import("./search.js").Search} search */
export function whyCards(search, { explanations, units, notes }) {
  const cards = h("div.stack");
  function draw(name) {
    const explanation = explanations.find(({ species }) => species === name);
    if (explanation.skipped) return fill(cards, nothing(explanation.skipped));
    return fill(cards, heatmapCard(search, explanation, units), studiesCard(search, explanation));
  }
  const told = explanations.filter(({ skipped }) => !skipped);
  const first = told.find(({ species }) => species === search.result.node) ?? told[0];
  if (!first) return nothing("No study of this search measures your genes.");
  const choice = select(
    explanations.map(({ species }) => species),
    first.species,
    { onchange: (event) => draw(event.target.value) },
  );
  return h(
    "div.stack",
    h(
      "div.controls",
      field("Evidence from", choice),
      notes.map((note) => hint(note)),
    ),
    draw(first.species),
  );
}

function studiesCard(search, { species, studies }) {
  const described = search.corpus.species.find(({ name }) => name === species).studies;
  const rows = studies.map((study) => ({
    ...described.find(({ name }) => name === study.name),
    ...study,
  }));
  return card(
    {
      title: `Studies of ${species}`,
      about: "Best first, by how closely your genes move together.",
      tools: tableButtons(search, "studies", "explain", "studies"),
    },
    table("Studies", STUDY_COLUMNS, rows, { pageSize: 10 }),
  );
}
