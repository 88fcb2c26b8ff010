// The evidence behind a search: in each species, a heatmap and the studies that say most.

import { chart, labelledAxis, plain } from "../lib/chart.js";
import { DIVERGING, INK, MUTED } from "../lib/colours.js";
import { fill, h } from "../lib/dom.js";
import { table } from "../lib/table.js";
import { card, field, hint, nothing, select } from "../lib/widgets.js";
import { decimal, geneName, integer, shortened } from "../lib/words.js";
import { tableButtons } from "./downloads.js";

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

  const names = explanations.map((explanation) => explanation.species);
  const cards = h("div.stack");
  function draw(name) {
    const explanation = explanations[names.indexOf(name)];
    if (explanation.skipped) return fill(cards, nothing(explanation.skipped));
    const studies = card(
      {
        title: `Studies of ${name}`,
        about: "Best first, by how closely your genes move together.",
        tools: tableButtons(search, "studies", "explain", request),
      },
      table("Studies", STUDY_COLUMNS, explanation.studies, { pageSize: 10 }),
    );
    return fill(cards, heatmapCard(explanation, units), studies);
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

function heatmapCard({ species, samples: ranked, heatmap: rows }, units) {
  // Each study's samples stand together, and the study with the best sample comes first.
  const studies = Map.groupBy(ranked, ({ study }) => study);
  const samples = [...studies.values()].flat();
  const places = ranked.map((sample) => samples.indexOf(sample));
  const values = rows.map((row) => {
    const dense = samples.map(() => null);
    row.columns.forEach((column, index) => (dense[places[column]] = row.values[index]));
    return dense;
  });
  // A few extreme values would wash the rest out.
  const sizes = Float32Array.from(
    rows.flatMap((row) => row.values),
    Math.abs,
  ).sort();
  const limit = sizes[Math.floor(0.98 * sizes.length)] || 1;
  const labels = rows.map(rowLabel);
  const divide = rows.findIndex((row) => row.role === "hit") - 0.5;
  const blocks = [...studies].map(([study, own]) => ({
    study,
    start: samples.indexOf(own[0]),
    size: own.length,
  }));
  const { element, download } = chart({
    name: `heatmap-${species}`,
    description: `Expression of ${rows.length} genes in ${samples.length} samples of ${species}, as ${units}.`,
    minWidth: 260 + 15 * samples.length,
    traces: [
      {
        type: "heatmap",
        z: values,
        text: labels.map((gene) =>
          samples.map(({ study, sample }) => `${gene}<br>${plain(sample)}<br>${plain(study)}`),
        ),
        hovertemplate: "%{text}<br>%{z:.2f}<extra></extra>",
        hoverongaps: false,
        zmin: -limit,
        zmax: limit,
        xgap: 1,
        ygap: 1,
        colorscale: DIVERGING,
        colorbar: {
          thickness: 10,
          lenmode: "pixels",
          len: 140,
          y: 1,
          yanchor: "top",
          outlinewidth: 0,
        },
      },
    ],
    layout: {
      margin: { b: 52 },
      annotations: [...blocks.map(studyLabel), unitsLabel(units)],
      height: 210 + 15 * rows.length,
      plot_bgcolor: "#d5dadf",
      xaxis: {
        ...labelledAxis(samples.map(({ sample }) => plain(shortened(sample, 30)))),
        tickangle: -50,
        side: "top",
      },
      yaxis: { ...labelledAxis(labels), autorange: "reversed" },
      shapes: [
        ...blocks
          .slice(1)
          .map(({ start }) =>
            rule({ x0: start - 0.5, x1: start - 0.5, yref: "paper", y0: 0, y1: 1 }, MUTED),
          ),
        ...(divide > 0 ? [rule({ xref: "paper", x0: 0, x1: 1, y0: divide, y1: divide }, INK)] : []),
      ],
    },
  });
  return card(
    {
      title: "The samples where your genes move most",
      about:
        "Your genes are in bold, above the line; the top hits are below it. Grey was not measured.",
      tools: download,
    },
    element,

    transforms(samples),
  );
}

const rule = (ends, color) => ({ type: "line", ...ends, line: { color, width: 2 } });

const BELOW = {
  yref: "paper",
  y: 0,
  yanchor: "top",
  showarrow: false,
  font: { size: 11, color: MUTED },
};

const studyLabel = ({ study, start, size }) => ({
  ...BELOW,
  x: start + (size - 1) / 2,
  text: plain(shortened(study, Math.floor(2.4 * size))),
  hovertext: plain(study),
});

// In the figure itself, so that a downloaded copy says what its values are.
const unitsLabel = (units) => ({
  ...BELOW,
  xref: "paper",
  x: 0,
  yshift: -28,
  text: plain(`Colour: ${units}.`),
});

function rowLabel(row) {
  const ortholog =
    row.measured_id === row.gene_id ? "" : ` (${row.measured_symbol || row.measured_id})`;
  const label = plain(geneName(row) + ortholog) + (row.role === "down" ? " ↓" : "");
  return row.role === "hit" ? label : `<b>${label}</b>`;
}

function transforms(samples) {
  const byStudy = new Map(samples.map(({ study, transform }) => [study, transform]));
  return h(
    "details",
    h("summary", "How each study's values were prepared"),
    h(
      "ul.notes",
      [...byStudy].map(([study, transform]) => h("li", h("b", study), `: ${transform}`)),
    ),
  );
}
