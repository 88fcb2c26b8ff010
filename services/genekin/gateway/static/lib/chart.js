// Plotly charts in the page's own style. A chart is drawn when it comes into view.

import { FONT, GRID, INK, LINE, MUTED } from "./colours.js";
import { fill, h, painted } from "./dom.js";
import { saveButton } from "./files.js";
import { loadPlotly } from "./plotly.js";
import { failure } from "./widgets.js";

const AXIS = {
  automargin: true,
  fixedrange: true,
  gridcolor: GRID,
  linecolor: LINE,
  zeroline: false,
  ticks: "",
  ticklabelstandoff: 4,
  tickfont: { size: 11, color: MUTED },
  title: { font: { size: 12, color: MUTED }, standoff: 8 },
};

const TEMPLATE = {
  layout: {
    font: { family: FONT, size: 12, color: INK },
    margin: { l: 8, r: 20, t: 8, b: 8 },
    hovermode: "closest",
    hoverlabel: { bgcolor: "#fff", bordercolor: LINE, font: { family: FONT, color: INK } },
    showlegend: false,
    xaxis: AXIS,
    yaxis: AXIS,
  },
};

/** Plotly reads tags and entities in any label, so every name in a chart goes through this. */
export const plain = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** An axis with a label at each of 0, 1, 2...; unlike categories, labels may repeat. */
export const labelledAxis = (labels) => ({
  tickvals: labels.map((_, index) => index),
  ticktext: labels,
  showgrid: false,
});

/**
 * @param {object} figure
 * @param {string} figure.name Names the downloaded file.
 * @param {string} figure.description Stands in for the picture in a screen reader.
 * @param {object[]} figure.traces
 * @param {{height: number}} figure.layout
 * @param {number} [figure.minWidth] In a narrower window, the chart scrolls sideways.
 * @returns {{element: HTMLElement, download: HTMLElement}}
 */
export function chart({ name, description, traces, layout, minWidth = 0 }) {
  const canvas = h("div.chart", {
    role: "img",
    "aria-label": description,
    style: { height: `${layout.height}px`, minWidth: `${minWidth}px` },
  });

  async function draw() {
    const Plotly = await loadPlotly();
    const sized = { ...layout, template: TEMPLATE, width: canvas.clientWidth || undefined };
    await Plotly.react(canvas, traces, sized, { displayModeBar: false });
    return Plotly;
  }

  const redraw = () => canvas.clientWidth && draw().catch(fail);
  const fail = () => fill(element, failure("The chart could not be drawn. Reload the page."));
  const sight = new IntersectionObserver(async (entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    sight.disconnect();
    await painted();
    new ResizeObserver(redraw).observe(canvas);
  });
  sight.observe(canvas);

  const element = h("div.scroller", { tabindex: minWidth ? 0 : null }, canvas);
  const download = saveButton("SVG", `${name}.svg`, async () => {
    const options = { format: "svg", imageDataOnly: true, width: null, height: null };
    return (await draw()).toImage(canvas, options);
  });
  return { element, download };
}
