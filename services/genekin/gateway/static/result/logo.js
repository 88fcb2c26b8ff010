// A sequence logo. The letters are outlines, so they stretch exactly whatever the font.

import { BLUE, GREEN, ORANGE, VERMILION } from "../lib/colours.js";
import { svg } from "../lib/dom.js";

const COLUMN = 14;
const HEIGHT = 40;
// Each outline fills a box of 100 by 100.
const BASES = {
  a: [GREEN, "M0 100 38 0h24l38 100H77l-8-23H31l-8 23zM37 59h26L50 21z"],
  c: [BLUE, "M97 22A52 50 0 1 0 97 78L79 66A30 32 0 1 1 79 34z"],
  g: [ORANGE, "M96 22A52 50 0 1 0 100 72V46H54v17h25A30 32 0 1 1 78 34z"],
  t: [VERMILION, "M0 0h100v18H62v82H38V18H0z"],
};

/** Each stack is as high as its position's information, up to 2 bits. */
export function logo({ name, consensus, matrix }) {
  const width = COLUMN * matrix.bits.length;
  return svg(
    "svg",
    {
      width,
      height: HEIGHT,
      viewBox: `0 0 ${width} ${HEIGHT}`,
      role: "img",
      "aria-label": `Logo of ${name}: ${consensus}`,
    },
    matrix.bits.map((bits, index) => stack(matrix, index, bits)),
  );
}

function stack(matrix, index, bits) {
  let top = HEIGHT;
  return Object.keys(BASES)
    .sort((a, b) => matrix[a][index] - matrix[b][index])
    .map((base) => {
      const [fill, d] = BASES[base];
      const height = (HEIGHT * matrix[base][index] * bits) / 2;
      top -= height;
      const transform = `translate(${index * COLUMN + 1} ${top}) scale(${(COLUMN - 1.5) / 100} ${height / 100})`;
      return height > 0.3 && svg("path", { d, fill, "fill-rule": "evenodd", transform });
    });
}
