// The chosen node's precision-recall curve.

import { BLUE, VERMILION } from "../lib/colours.js";
import { box, faint, figure, line, ticks, tip, trace, turned } from "../lib/figure.js";
import { evidenceWords } from "../lib/options.js";
import { card } from "../lib/widgets.js";
import { percent } from "../lib/words.js";
import { svgButton } from "./downloads.js";

const [WIDTH, HEIGHT] = [300, 220];
const [LEFT, RIGHT, TOP, BOTTOM] = [56, 282, 10, 178];

/** @param {import("./search.js").Search} search */
export function curveCard(search) {
  const { confidence, node, evidence } = search.result;
  if (!confidence?.recall.length) return null;
  const { recall, precision, chance_precision: chance, average_precision } = confidence;
  const levels = ticks(Math.max(...precision, chance, 1e-4));
  const x = (share) => LEFT + (RIGHT - LEFT) * share;
  const y = (share) => BOTTOM - ((BOTTOM - TOP) * share) / levels.at(-1);
  const steps = recall.map((share, index) => `V${y(precision[index])}H${x(share)}`).join("");
  const drawing = figure(
    WIDTH,
    HEIGHT,
    `Precision against recall at ${node}. On average it is ${percent(average_precision)}.`,
    levels.map((share) => [
      line(LEFT, y(share), RIGHT, y(share)),
      faint(LEFT - 6, y(share), percent(share), "end"),
    ]),
    [0, 0.25, 0.5, 0.75, 1].map((share) => faint(x(share), BOTTOM + 12, percent(share), "middle")),
    trace(`M${LEFT} ${y(precision[0])}${steps}`, BLUE, 2),
    recall.map((share, index) => {
      const [start, top] = [x(recall[index - 1] ?? 0), y(precision[index])];
      const about = tip(`${percent(precision[index])} precision at ${percent(share)} recall`);
      return box(start, top, x(share) - start, BOTTOM - top, BLUE, { opacity: 0.1 }, about);
    }),
    line(LEFT, y(chance), RIGHT, y(chance), VERMILION, {
      "stroke-width": 2,
      "stroke-dasharray": 3,
    }),
    faint(LEFT + 4, y(chance) - 9, "chance"),
    faint((LEFT + RIGHT) / 2, HEIGHT - 10, "Withheld genes found (recall)", "middle"),
    faint(7, BOTTOM / 2, "Precision", "middle", turned(-90, 7, BOTTOM / 2)),
  );
  return card(
    {
      title: `Test of the ${node} list`,
      about: `Your genes were withheld in turn. How near the top did ${evidenceWords(confidence.evidence || evidence)} bring them back?`,
      tools: svgButton(search, "precision-recall", drawing),
    },
    drawing,
  );
}
