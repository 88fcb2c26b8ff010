// The chosen node's precision-recall curve.

import { chart } from "../lib/chart.js";
import { BLUE, VERMILION } from "../lib/colours.js";
import { card } from "../lib/widgets.js";
import { percent } from "../lib/words.js";

/** @param {import("./page.js").Search} search */
export function curveCard({ result }) {
  if (!result.confidence?.recall.length) return null;
  const { recall, precision, chance_precision, average_precision } = result.confidence;
  const { element, download } = chart({
    name: "precision-recall",
    description: `Precision against recall at ${result.node}. On average it is ${percent(average_precision)}.`,
    traces: [
      {
        name: "this search",
        x: [0, ...recall],
        y: [precision[0], ...precision],
        mode: "lines",
        line: { color: BLUE, width: 2, shape: "vh" },
        fill: "tozeroy",
        fillcolor: `${BLUE}1a`,
        hovertemplate: "%{y:.1%} precision at %{x:.0%} recall<extra></extra>",
      },
      {
        name: "chance",
        x: [0, 1],
        y: [chance_precision, chance_precision],
        mode: "lines",
        line: { color: VERMILION, width: 2, dash: "dot" },
        hoverinfo: "skip",
      },
    ],
    layout: {
      height: 230,
      showlegend: true,
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", font: { size: 11 } },
      xaxis: { title: { text: "Withheld genes found (recall)" }, tickformat: ".0%", range: [0, 1] },
      yaxis: { title: { text: "Precision" }, tickformat: "~%", rangemode: "tozero" },
    },
  });
  return card(
    {
      title: `Test of the ${result.node} list`,
      about: "Your genes were withheld in turn. How near the top did they come back?",
      tools: download,
    },
    element,
  );
}
