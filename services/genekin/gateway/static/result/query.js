// The query as the search understood it. Genes can be added and removed here.

import { h } from "../lib/dom.js";
import { nameProblems, replaced } from "../lib/names.js";
import { button, card, firstFew, hint } from "../lib/widgets.js";
import { count, geneName, integer } from "../lib/words.js";
import { geneButton } from "./gene.js";
import { entryFor } from "./search.js";

const SHOWN = 24;
// Genes that were typed and not yet sent. A result may arrive meanwhile, and redraws their box.
let typed = "";

/** @param {import("./search.js").Search} search */
export function queryCard(search) {
  const { source, result } = search;
  const { used } = result.query;
  const heldOut = used.some((gene) => gene.held_out_rank != null);
  const poor = used.filter((gene) => gene.fits_poorly).length;
  // Those that call for a decision are never among the ones folded away.
  const urgent = (gene) => used.length > SHOWN && Boolean(gene.added);
  const ordered = used.toSorted((a, b) => urgent(b) - urgent(a));
  return card(
    {
      title: `Your ${count(used.length, "gene")}`,
      about: heldOut && "The number is the gene's rank in a search that left it out.",
    },
    firstFew(h("ul.chips"), ordered, SHOWN, (gene) => chip(search, gene)),
    poor > 0 &&
      hint(`${count(poor, "gene fits", "genes fit")} poorly, marked with a question mark.`),
    used.some((gene) => gene.added) &&
      hint("Genes that you added from the hits vote, but are never tested."),
    nameProblems(result.query, source.live && ((input, name) => replace(search, input, name))),
    source.live && addForm(search),
  );
}

function chip(search, gene) {
  const { source, result } = search;
  const remove = () => replace(search, entryFor(gene));
  const removable = gene.added || result.query.used.filter((other) => !other.added).length > 1;
  return h(
    gene.fits_poorly ? "li.chip.poor" : "li.chip",
    geneButton(gene, result.species),
    gene.side === "down" && h("span.rank", "down"),
    gene.added && h("span.rank", "added"),
    gene.held_out_rank != null &&
      h("span.rank", integer(gene.held_out_rank), gene.fits_poorly && " ?"),
    source.live &&
      removable &&
      button("×", remove, {
        class: "remove",
        "aria-label": `Remove ${geneName(gene)} and search again`,
      }),
  );
}

/** Searches again with `name`, or nothing, in place of `entry`. */
function replace({ editGenes }, entry, name) {
  editGenes((lists) =>
    Object.fromEntries(
      Object.entries(lists)
        .filter(([, names]) => names.includes(entry))
        .map(([list, names]) => [list, replaced(names, entry, name)]),
    ),
  );
}

function addForm({ editGenes }) {
  const input = h("input", {
    "aria-label": "Genes to add",
    placeholder: "Add genes",
    autocapitalize: "off",
    spellcheck: "false",
    required: true,
    "data-key": "add",
    value: typed,
    oninput: () => (typed = input.value),
  });
  function add(event) {
    event.preventDefault();
    typed = "";
    editGenes(({ genes }) => ({ genes: [...genes, input.value] }));
  }
  return h("form.inline", { onsubmit: add }, input, h("button.button", "Add and search"));
}
