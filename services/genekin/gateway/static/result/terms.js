// GO terms that the hits share.

import { termUrl } from "../lib/databases.js";
import { fill, h } from "../lib/dom.js";
import { table } from "../lib/table.js";
import { bar, card, checkbox, hint, notice, nothing, outsideLink } from "../lib/widgets.js";
import { count, decimal, integer, listed, probability, spaced } from "../lib/words.js";
import { tableButtons } from "./downloads.js";
import { SIGNIFICANT } from "./verdict.js";

export const termCell = ({ id, name, namespace }) => [
  outsideLink(name, termUrl(id)),
  h("div.hint", `${id} · ${spaced(namespace)}`),
];

/** @param {import("./page.js").Search} search */
export function termsCard(search, { terms, terms_tested, background, notes }, { node, hits }) {
  const evidence = (term) => -Math.log10(Math.max(term.q_value, 1e-300));
  const strongest = Math.max(10, ...terms.map(evidence));
  const columns = [
    { title: "Term", kind: "prose", value: (term) => term.name, cell: termCell },
    {
      title: "q-value",
      help: "The p-value, corrected for the number of terms",
      value: (term) => term.q_value,
      cell: (term) => [bar(evidence(term) / strongest), probability(term.q_value)],
    },
    {
      title: "Hits",
      kind: "number",
      highFirst: true,
      value: (term) => term.list_count,
      cell: (term) => `${integer(term.list_count)} of ${integer(term.list_size)}`,
    },
    {
      title: "Over chance",
      kind: "number",
      highFirst: true,
      value: (term) => term.fold_enrichment,
      cell: (term) => `${decimal(term.fold_enrichment, 1)}×`,
    },
    { title: "Genes", kind: "prose", cell: (term) => h("span.hint", listed(term.genes, 5)) },
  ];
  const list = h("div");
  function draw(similar) {
    const shown = terms.filter((term) => similar || !term.folded_under);
    return fill(
      list,
      shown.length ? table("GO terms", columns, shown) : nothing("No hit has a GO term."),
    );
  }
  const folded = terms.filter((term) => term.folded_under).length;
  return card(
    {
      title: "What the hits have in common",
      about: `Gene Ontology terms among the top ${count(hits.length, "hit")} of the ${node} list. Your own genes are not counted.`,
      tools: tableButtons(search, "go-terms", {
        method: "enrich",
        table: "terms",
        request: { hits_of: { ...search.request, top: hits.length, all_hits: false } },
      }),
    },
    terms[0]?.q_value > SIGNIFICANT &&
      notice("No term is more common than chance would explain. These came closest."),
    folded > 0 &&
      checkbox(`Show ${count(folded, "term")} with nearly the same genes as a better one`, {
        role: "switch",
        onchange: (event) => draw(event.target.checked),
      }),
    draw(false),
    hint(`${count(terms_tested, "term")} tested. Background: ${background}.`),
    notes.map((note) => hint(note)),
  );
}
