// Figures carry their own colours and font, so that a downloaded SVG looks the same.
// The hues are from Okabe and Ito's palette, which colour-blind readers can tell apart.

export const INK = "#17212b";
export const MUTED = "#55626f";
export const LINE = "#b9c2cb";
export const GRID = "#e8ecef";
export const BLUE = "#0072b2";
export const PALE_BLUE = "#e7f1f8";
export const ORANGE = "#e69f00";
export const VERMILION = "#d55e00";
export const GREEN = "#009e73";
export const SERIES = [BLUE, VERMILION, GREEN, "#cc79a7", ORANGE, "#56b4e9"];
export const DIVERGING = [
  [0, "#08519c"],
  [0.25, "#6baed6"],
  [0.5, "#f7f7f7"],
  [0.75, "#f5a05a"],
  [1, "#a63603"],
];
export const FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif";
