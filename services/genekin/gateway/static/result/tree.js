// Where the signal is: the precision of each node of the merge tree, and of each kind of evidence.

import { searchWith } from "../lib/address.js";
import { BLUE, GRID, LINE, MUTED, ORANGE, PALE_BLUE, VERMILION } from "../lib/colours.js";
import { h, svg } from "../lib/dom.js";
import { box, faint, figure, label, tip, trace } from "../lib/figure.js";
import { card, hint, textButton } from "../lib/widgets.js";
import { count, integer, listed, percent, probability, shortened } from "../lib/words.js";
import { svgButton } from "./downloads.js";
import { SIGNIFICANT } from "./verdict.js";

const WIDTH = 300;
const ROW = 28;
const BAR = { left: 142, width: 54 };
// The bars are logarithmic, from this precision up to 1, so that chance can be seen too.
const LOWEST = 1e-4;

const isTested = (entry) => entry.average_precision != null;
const middle = (row) => 18 + ROW * (row + 0.5);

/** @param {import("./search.js").Search} search */
export function treeCard(search) {
  const { source, result } = search;
  const canShow = ({ name, ranked_genes }) =>
    ranked_genes > 0 && (source.nodes?.includes(name) ?? true);
  const choose = ({ name }) => searchWith({ node: name, own_genes: false });
  // Rows without a figure would be most of the tree for genes that few species have.
  const anyTested = result.nodes.some(isTested);
  const isDrawn = (node) =>
    node.name === result.node || !node.parent || (anyTested ? isTested(node) : canShow(node));
  const rows = depthFirst(result.nodes, isDrawn, "", null);
  const indent = Math.min(11, 55 / Math.max(...rows.map(({ depth }) => depth)));
  for (const [index, row] of rows.entries())
    Object.assign(row, { x: 10 + indent * row.depth, y: middle(index) });

  const drawing = bars(
    rows.length,
    "Merge tree",
    faint(WIDTH - 4, 8, "p-value", "end"),
    rows.filter(({ node }) => node.name === result.node).map(({ y }) => rowBox(y, PALE_BLUE)),
    rows.filter((row) => row.parent).map(branch),
    rows.map((row) => nodeRow(row, result.node, canShow(row.node) && choose)),
  );
  drawing.setAttribute("role", "group");
  const rest = result.nodes.filter((node) => !isDrawn(node));
  const without = search.corpus.species
    .filter(
      ({ name, studies }) =>
        studies.length && rest.some((node) => node.name === name && !canShow(node)),
    )
    .map(({ name }) => name);
  return card(
    {
      title: "Where the signal is",
      about: "Choose a node for the list from its evidence alone.",
      tools: svgButton(search, "merge-tree", drawing),
    },
    drawing,
    anyTested && hint("A grey bar may be chance. Each p-value allows for the other nodes."),
    rest.some(canShow) &&
      h(
        "div.tools.hint",
        "Too few of your genes to test:",
        rest.filter(canShow).map((node) => textButton(node.name, () => choose(node))),
      ),
    without.length > 0 && hint(`No list for ${listed(without)}.`),
  );
}

/** @param {import("./search.js").Search} search */
export function kindsCard(search) {
  const { kinds } = search.result;
  const tested = kinds.filter(isTested);
  if (kinds.length < 2 || !tested.length) return null;
  const description = tested.map((kind) => `${kind.kind}: ${percent(kind.average_precision)}`);
  const drawing = bars(
    tested.length,
    `Precision by kind of evidence. ${description.join(", ")}.`,
    faint(WIDTH - 4, 8, "genes", "end"),
    tested.map((kind, row) => [
      label(4, middle(row), shortened(kind.kind, 20), { "font-size": 13 }),
      precisionBar(kind, middle(row), kind.prior_knowledge ? ORANGE : BLUE),
      faint(WIDTH - 4, middle(row), integer(kind.query_genes), "end"),
    ]),
  );
  const untested = kinds.filter((kind) => !isTested(kind)).map(({ kind }) => kind);
  return card(
    {
      title: "By kind of evidence",
      about: `How well each finds your genes.${tested.some((kind) => kind.prior_knowledge) ? " Orange is prior knowledge." : ""}`,
      tools: svgButton(search, "kinds", drawing),
    },
    drawing,
    untested.length > 0 && hint(`Not tested: ${listed(untested)}.`),
  );
}

/** A node that is not drawn hands its children to its parent. */
function depthFirst(nodes, isDrawn, name, parent) {
  return nodes
    .filter((node) => node.parent === name)
    .flatMap((node) => {
      if (!isDrawn(node)) return depthFirst(nodes, isDrawn, node.name, parent);
      const row = { node, parent, depth: parent ? parent.depth + 1 : 0 };
      return [row, ...depthFirst(nodes, isDrawn, node.name, row)];
    });
}

function bars(rows, description, ...marks) {
  const y = middle(rows) - 2;
  return figure(
    WIDTH,
    y + 10,
    description,
    faint(BAR.left, 8, "average precision"),
    marks,
    faint(4, y, "Bars are on a log scale."),
    chanceMark(BAR.left + 4, y),
    faint(BAR.left + 12, y, "chance"),
  );
}

const rowBox = (y, fill, attributes) =>
  box(1, y - ROW / 2, WIDTH - 2, ROW, fill, { rx: 6, ...attributes });

const branch = ({ x, y, parent }) => trace(`M${parent.x} ${parent.y}V${y}H${x}`, LINE, 1.5);

function nodeRow({ node, x, y }, current, choose) {
  const chosen = node.name === current;
  const summary = isTested(node)
    ? `precision ${percent(node.average_precision)}, against ${percent(node.chance_precision)} by chance. ` +
      `${count(node.query_genes, "query gene")}, ${integer(node.ranked_genes)} genes ranked.`
    : node.skipped;
  function press(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose(node);
  }
  const control = {
    role: "button",
    tabindex: 0,
    "aria-pressed": chosen,
    "data-key": `node ${node.name}`,
    onclick: () => choose(node),
    onkeydown: press,
  };
  return svg(
    "g",
    choose ? control : { role: "img", fill: MUTED },
    tip(`${node.name}: ${summary}`),
    rowBox(y, "none", { class: "target", "pointer-events": "all" }),
    svg("circle", {
      cx: x,
      cy: y,
      r: 3.5,
      fill: chosen ? BLUE : "#fff",
      stroke: choose ? BLUE : LINE,
      "stroke-width": 1.5,
    }),
    label(x + 8, y, shortened(node.name, Math.floor((BAR.left - x - 8) / 6.2)), {
      "font-size": 12.5,
      "font-weight": chosen ? 600 : 400,
    }),
    isTested(node)
      ? precisionBar(node, y, node.p_value >= SIGNIFICANT ? LINE : BLUE)
      : faint(BAR.left, y, "not tested"),
    node.p_value != null &&
      faint(WIDTH - 4, y, probability(node.p_value).replaceAll(" ", ""), "end"),
  );
}

function precisionBar({ average_precision, chance_precision }, y, fill) {
  const length = (share) => BAR.width * Math.max(0, 1 - Math.log(share) / Math.log(LOWEST));
  return [
    box(BAR.left, y - 4, BAR.width, 8, GRID, { rx: 2 }),
    box(BAR.left, y - 4, length(average_precision), 8, fill, { rx: 2 }),
    chanceMark(BAR.left + length(chance_precision ?? 0), y),
    label(BAR.left + BAR.width + 42, y, percent(average_precision), { "text-anchor": "end" }),
  ];
}

const chanceMark = (x, y) =>
  box(x - 1.5, y - 7, 3, 14, VERMILION, { rx: 1, stroke: "#fff", "stroke-width": 0.75 });
