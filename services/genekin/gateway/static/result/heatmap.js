// The query and the top hits over one species' most telling samples.

import { chart, labelledAxis, plain } from "../lib/chart.js";
import { DIVERGING, INK, MUTED } from "../lib/colours.js";
import { h } from "../lib/dom.js";
import { card } from "../lib/widgets.js";
import { geneName, shortened } from "../lib/words.js";

export function heatmapCard({ species, samples: ranked, heatmap: rows }, units, buttons) {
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
      margin: { b: 112 },
      annotations: [...blocks.map(studyLabel), unitsLabel(units)],
      height: 270 + 15 * rows.length,
      plot_bgcolor: "#d5dadf",
      xaxis: {
        ...labelledAxis(samples.map(({ sample }) => plain(shortened(sample, 30)))),
        range: [-0.5, samples.length - 0.5],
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
      tools: [download, buttons],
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
  xanchor: "left",
  xshift: -8,
  textangle: 35,
  text: plain(shortened(study, 20)),
  hovertext: plain(study),
});

// In the figure itself, so that a downloaded copy says what its values are.
const unitsLabel = (units) => ({
  ...BELOW,
  xref: "paper",
  x: 0,
  yshift: -88,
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
