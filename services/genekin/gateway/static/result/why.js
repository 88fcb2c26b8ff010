// The evidence behind a search: in each species, a heatmap and the studies that say most.

import { fill, h } from "../lib/dom.js";
import { table } from "../lib/table.js";
import { card, field, hint, nothing, select } from "../lib/widgets.js";
import { decimal, integer } from "../lib/words.js";
import { tableButtons } from "./downloads.js";
import { heatmapCard } from "./heatmap.js";

const HITS = 20;

const STUDY_COLUMNS = [
  {
    title: "Study",
    kind: "prose",
    value: (study) => study.name,
    cell: (study) => [h("b", study.name), h("div.hint", study.title)],
  },
  {
    title: "Samples",
    kind: "number",
    highFirst: true,
    value: (study) => study.samples,
    cell: (study) => integer(study.samples),
  },
  { title: "Query genes", kind: "number", highFirst: true, value: (study) => study.query_genes },
  ...[
    ["Correlation", "coherence", "The mean correlation between your genes"],
    ["By chance", "chance_coherence", "The same for arbitrary genes"],
    ["Score", "score", "Standard deviations above chance"],
  ].map(([title, key, help]) => ({
    title,
    help,
    kind: "number",
    highFirst: true,
    value: (study) => study[key],
    cell: (study) => decimal(study[key]),
  })),
];

/** @param {import("./page.js").Search} search */
export async function whyCards(search) {
  const { species, genes, down } = search.request;
  const own = search.hitSpecies.name === species;
  const hits = search.result.hits.filter((hit) => own && !hit.in_query).slice(0, HITS);
  const request = { species, genes, down, hits: hits.map((hit) => hit.gene_id) };
  const { explanations, units, notes } = await search.source.explain(request);

  const buttons = (table) => tableButtons(search, table, { method: "explain", table, request });
  const names = explanations.map((explanation) => explanation.species);
  const cards = h("div.stack");
  function draw(name) {
    const explanation = explanations[names.indexOf(name)];
    if (explanation.skipped) return fill(cards, nothing(explanation.skipped));
    const studies = card(
      {
        title: `Studies of ${name}`,
        about: "Best first, by how closely your genes move together.",
        tools: buttons("studies"),
      },
      table("Studies", STUDY_COLUMNS, explanation.studies, { pageSize: 10 }),
    );
    return fill(cards, heatmapCard(explanation, units, buttons("heatmap")), studies);
  }
  const first = names.includes(search.result.node) ? search.result.node : names[0];
  const choice = select(
    names.map((name) => [name, name]),
    first,
    { onchange: (event) => draw(event.target.value) },
  );
  return h(
    "div.stack",
    h(
      "div.controls",
      field("Evidence from", choice),
      notes.map((note) => hint(note)),
    ),
    draw(first),
  );
}
