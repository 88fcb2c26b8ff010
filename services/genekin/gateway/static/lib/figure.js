// The parts that figures are drawn from. Each figure is plain SVG, so it is saved as it is seen.

import { FONT, GRID, INK, MUTED } from "./colours.js";
import { h, svg } from "./dom.js";

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

/** The width of the widest text, with room for bold type and for another machine's fonts. */
export function widest(texts, size = 11) {
  ruler.font = `600 ${size}px ${FONT}`;
  return Math.ceil(Math.max(0, ...texts.map((text) => 1.05 * ruler.measureText(text).width)));
}

/** @param {string} description Stands in for the picture in a screen reader. */
export const figure = (width, height, description, ...marks) =>
  svg(
    "svg",
    {
      class: "figure",
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": description,
      "font-family": FONT,
      "font-size": 11,
      fill: INK,
    },
    marks,
  );

/** Lets a figure shrink by a quarter at most. In a narrower window, it scrolls sideways. */
export function scrolling(drawing) {
  drawing.style.minWidth = `${0.75 * drawing.getAttribute("width")}px`;
  return h("div.scroller", { tabindex: 0 }, drawing);
}

/** Text whose middle is at the height `y`. */
export const label = (x, y, text, attributes = {}) =>
  svg("text", { x, y, dy: "0.35em", ...attributes }, text);

export const faint = (x, y, text, anchor = "start", attributes = {}) =>
  label(x, y, text, { fill: MUTED, "text-anchor": anchor, ...attributes });

export const turned = (degrees, x, y) => ({ transform: `rotate(${degrees} ${x} ${y})` });

export const line = (x1, y1, x2, y2, stroke = GRID, attributes = {}) =>
  svg("line", { x1, y1, x2, y2, stroke, ...attributes });

export const box = (x, y, width, height, fill, attributes = {}, ...children) =>
  svg("rect", { x, y, width, height, fill, ...attributes }, children);

/** A line along the path `d`. */
export const trace = (d, stroke, width) =>
  svg("path", { d, fill: "none", stroke, "stroke-width": width });

/** What shows when the pointer rests on the mark that holds this. */
export const tip = (...lines) => svg("title", lines.join("\n"));

const SHAPES = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M0-5 5 0 0 5-5 0z",
  "M-3.5-3.5h7v7h-7z",
  "M0-4.5 4.5 4h-9z",
];

/** Shape as well as colour tells marks apart. */
export const mark = (x, y, { shape, colour }, ...children) =>
  svg(
    "path",
    { d: SHAPES[shape % SHAPES.length], fill: colour, transform: `translate(${x} ${y})` },
    children,
  );

/**
 * A key in as many rows as `width` makes it.
 * @param {{name: string, shape: number, colour: string}[]} series
 */
export function legend(series, width) {
  let x = 8;
  let y = 10;
  const entries = series.map((entry) => {
    const length = 26 + widest([entry.name]);
    if (x > 8 && x + length > width) [x, y] = [8, y + 18];
    x += length;
    return [mark(x - length, y, entry), label(x - length + 9, y, entry.name)];
  });
  return { key: svg("g", { class: "legend" }, entries), height: y + 14 };
}

/** Round values from 0 to at least `most`, in about four steps. */
export function ticks(most) {
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const step = power * [1, 2, 2.5, 5, 10].find((size) => 5 * size * power >= most);
  return Array.from({ length: Math.ceil(most / step - 1e-6) + 1 }, (_, index) => index * step);
}
