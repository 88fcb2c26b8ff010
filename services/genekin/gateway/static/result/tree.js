// The merge tree: one list for each species and ancestor, with its precision against chance.

import { BLUE, FONT, GRID, INK, LINE, MUTED, PALE_BLUE, VERMILION } from "../lib/colours.js";
import { svg } from "../lib/dom.js";
import { svgButton } from "../lib/files.js";
import { card } from "../lib/widgets.js";
import { count, integer, percent, shortened } from "../lib/words.js";

const WIDTH = 320;
const ROW = 30;
const BAR = { left: 184, width: 84 };
// The bars are logarithmic, from this precision up to 1, so that chance can be seen too.
const LOWEST = 1e-4;

/** @param {import("./page.js").Search} search */
export function treeCard({ result, change }) {
  const rows = depthFirst(result.nodes, "", null);
  const indent = Math.min(14, 84 / Math.max(...rows.map(({ depth }) => depth)));
  for (const [index, row] of rows.entries()) {
    Object.assign(row, {
      x: 12 + indent * row.depth,
      y: ROW * (index + 0.5),
      chosen: row.node.name === result.node,
    });
  }
  const bottom = ROW * rows.length;
  const drawing = svg(
    "svg",
    {
      class: "tree",
      viewBox: `0 0 ${WIDTH} ${bottom + 24}`,
      role: "group",
      "aria-label": "Merge tree",
      "font-family": FONT,
      "font-size": 13,
      fill: INK,
    },
    rows
      .filter((row) => row.chosen)
      .map(({ y }) =>
        svg("rect", { y: y - ROW / 2, width: WIDTH, height: ROW, rx: 6, fill: PALE_BLUE }),
      ),
    rows.filter((row) => row.parent).map(branch),
    rows.map((row) => nodeRow(row, () => change({ node: row.node.name, own_genes: false }))),
    legend(bottom + 17),
  );
  return card(
    {
      title: "Where the signal is",
      about: "Choose a species or an ancestor to see the list from its evidence alone.",
      tools: svgButton("merge-tree", drawing),
    },
    drawing,
  );
}

function depthFirst(nodes, name, parent) {
  return nodes
    .filter((node) => node.parent === name)
    .flatMap((node) => {
      const row = { node, parent, depth: parent ? parent.depth + 1 : 0 };
      return [row, ...depthFirst(nodes, node.name, row)];
    });
}

const branch = ({ x, y, parent }) =>
  svg("path", {
    d: `M${parent.x} ${parent.y}V${y}H${x}`,
    fill: "none",
    stroke: LINE,
    "stroke-width": 1.5,
  });

function nodeRow({ node, x, y, chosen }, choose) {
  const hasList = node.ranked_genes > 0;
  const tested = node.average_precision != null;
  const summary = tested
    ? `precision ${percent(node.average_precision)}, against ${percent(node.chance_precision)} by chance. ` +
      `${count(node.query_genes, "query gene")}, ${integer(node.ranked_genes)} genes ranked.`
    : node.skipped;
  function press(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose();
  }
  const control = {
    role: "button",
    tabindex: 0,
    "aria-pressed": chosen,
    "data-key": `node ${node.name}`,
    onclick: choose,
    onkeydown: press,
  };
  return svg(
    "g",
    hasList ? control : { role: "img", fill: MUTED },
    svg("title", `${node.name}: ${summary}`),
    svg("rect", {
      class: "target",
      x: 1,
      y: y - ROW / 2 + 1,
      width: WIDTH - 2,
      height: ROW - 2,
      rx: 6,
      fill: "none",
      "pointer-events": "all",
    }),
    svg("circle", {
      cx: x,
      cy: y,
      r: 4,
      fill: chosen ? BLUE : "#fff",
      stroke: hasList ? BLUE : LINE,
      "stroke-width": 1.5,
    }),
    svg(
      "text",
      { x: x + 10, y: y + 4.5, "font-weight": chosen ? 600 : 400 },
      shortened(node.name, Math.floor((BAR.left - x - 10) / 7)),
    ),
    tested
      ? precisionBar(node, y)
      : svg(
          "text",
          { x: BAR.left, y: y + 4, "font-size": 12, fill: MUTED },
          hasList ? "not tested" : "no list",
        ),
  );
}

function precisionBar({ average_precision, chance_precision }, y) {
  const length = (share) => BAR.width * Math.max(0, 1 - Math.log(share) / Math.log(LOWEST));
  const box = { x: BAR.left, y: y - 4, height: 8, rx: 2 };
  return [
    svg("rect", { ...box, width: BAR.width, fill: GRID }),
    svg("rect", { ...box, width: length(average_precision), fill: BLUE }),
    chanceMark(BAR.left + length(chance_precision ?? 0), y),
    svg(
      "text",
      { x: WIDTH - 6, y: y + 4.5, "text-anchor": "end", "font-size": 12 },
      percent(average_precision),
    ),
  ];
}

const chanceMark = (x, y) =>
  svg("rect", {
    x: x - 1.5,
    y: y - 7,
    width: 3,
    height: 14,
    rx: 1,
    fill: VERMILION,
    stroke: "#fff",
    "stroke-width": 0.75,
  });

const legend = (y) =>
  svg(
    "g",
    { "font-size": 11, fill: MUTED },
    svg("rect", { x: 8, y: y - 8, width: 16, height: 8, rx: 2, fill: BLUE }),
    svg("text", { x: 30, y }, "average precision (log scale)"),
    chanceMark(205, y - 4),
    svg("text", { x: 213, y }, "chance"),
  );
