// The query and the top hits over one species' most telling samples.

import { diverging, INK, MUTED } from "../lib/colours.js";
import { h, svg } from "../lib/dom.js";
import { box, faint, figure, label, line, scrolling, tip, turned, widest } from "../lib/figure.js";
import { card, noteList } from "../lib/widgets.js";
import { decimal, geneName, shortened } from "../lib/words.js";
import { svgButton, tableButtons } from "./downloads.js";

const CELL = { width: 20, height: 15 };
const UNMEASURED = "#d5dadf";
// The height and the width that a label takes for each pixel of its length, when it slants.
const SLANT = Math.SQRT1_2;

/** @param {import("./search.js").Search} search */
export function heatmapCard(search, explanation, units) {
  const drawing = heatmap(explanation, units);
  return card(
    {
      title: "The samples where your genes move most",
      about:
        "Your genes are in bold, above the line; the top hits are below it. Grey was not measured.",
      tools: [
        svgButton(search, `heatmap-${explanation.species}`, drawing),
        tableButtons(search, "heatmap", "explain", "heatmap"),
      ],
    },
    scrolling(drawing),
    transforms(explanation.samples),
  );
}

function heatmap({ species, samples: ranked, heatmap: rows }, units) {
  // Each study's samples stand together, and the study with the best sample comes first.
  const studies = [...Map.groupBy(ranked, ({ study }) => study)];
  const samples = studies.flatMap(([, own]) => own);
  const places = new Map(samples.map((sample, place) => [sample, place]));
  // A few extreme values would wash the rest out.
  const sizes = Float32Array.from(
    rows.flatMap((row) => row.values),
    Math.abs,
  ).sort();
  const limit = sizes[Math.floor(0.98 * sizes.length)] || 1;

  const titles = samples.map(({ sample }) => shortened(sample, 32));
  const names = studies.map(([study]) => shortened(study, 28));
  const left = widest(rows.map(rowLabel)) + 8;
  const top = SLANT * widest(titles) + 14;
  const x = (column) => left + CELL.width * column;
  const y = (row) => top + CELL.height * row;
  const [right, bottom] = [x(samples.length), y(rows.length)];
  const foot = bottom + SLANT * widest(names) + 30;
  const firstHit = rows.findIndex((row) => row.role === "hit");
  const caption = `Colour: ${units}.`;

  const cells = (row, index) =>
    row.columns.map((column, at) => {
      const sample = ranked[column];
      const fill = diverging(row.values[at] / limit);
      const about = tip(rowLabel(row), sample.sample, sample.study, decimal(row.values[at]));
      return box(x(places.get(sample)), y(index), CELL.width - 1, CELL.height - 1, fill, {}, about);
    });
  const slanted = (column, height, text, degrees) =>
    faint(x(column), height, text, "start", turned(degrees, x(column), height));

  return figure(
    Math.max(right + SLANT * widest([...titles, ...names]), left + 230 + widest([caption])),
    foot + 12,
    `Values of ${rows.length} genes in ${samples.length} samples of ${species}, as ${units}.`,
    box(left, top, right - left - 1, bottom - top - 1, UNMEASURED),
    svg("g", { class: "cells" }, rows.map(cells)),
    rows.map((row, index) =>
      label(left - 6, y(index + 0.5), rowLabel(row), {
        "text-anchor": "end",
        "font-weight": row.role === "hit" ? 400 : 600,
      }),
    ),
    titles.map((title, column) => slanted(column + 0.5, top - 7, title, -45)),
    studies.map(([, own], index) => {
      const start = places.get(own[0]);
      return [
        start > 0 &&
          line(x(start) - 0.5, top, x(start) - 0.5, bottom + 5, MUTED, { "stroke-width": 2 }),
        slanted(start + own.length / 2, bottom + 9, names[index], 45),
      ];
    }),
    firstHit > 0 &&
      line(left, y(firstHit) - 0.5, right, y(firstHit) - 0.5, INK, { "stroke-width": 2 }),
    // In the figure itself, so that a downloaded copy says what its values are.
    colourKey(left, foot, limit),
    faint(left + 220, foot, caption),
  );
}

const colourKey = (x, y, limit) => [
  faint(x + 30, y, decimal(-limit, 1), "end"),
  Array.from({ length: 21 }, (_, step) =>
    box(x + 36 + 6 * step, y - 5, 6, 10, diverging(step / 10 - 1)),
  ),
  faint(x + 168, y, `+${decimal(limit, 1)}`),
];

function rowLabel(row) {
  const ortholog =
    row.measured_id === row.gene_id ? "" : ` (${row.measured_symbol || row.measured_id})`;
  return geneName(row) + ortholog + (row.role === "down" ? " ↓" : "");
}

function transforms(samples) {
  const byStudy = new Map(samples.map(({ study, transform }) => [study, transform]));
  const notes = [...byStudy].map(([study, transform]) => [h("b", study), `: ${transform}`]);
  return h("details", h("summary", "How each study's values were prepared"), noteList(notes));
}
