// Numbers and lists as people read them.

const ABSENT = "–";
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const wholeNumbers = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const twoDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const lists = new Intl.ListFormat("en-GB");

export const integer = (value) => (value == null ? ABSENT : wholeNumbers.format(value));

export const decimal = (value, places = 2) => (value == null ? ABSENT : value.toFixed(places));

export const tenths = (value) => decimal(value, 1);

export function percent(share) {
  if (share == null) return ABSENT;
  return `${(share >= 0.1 ? wholeNumbers : twoDigits).format(100 * share)}%`;
}

/** 0.031, or 2.4 × 10⁻⁹. */
export function probability(p) {
  if (p == null) return ABSENT;
  if (p === 0) return "< 10⁻³⁰⁰";
  if (p >= 0.001) return twoDigits.format(p);
  const [digits, exponent] = p.toExponential(1).split("e-");
  return `${digits} × 10⁻${exponent.replace(/\d/g, (digit) => SUPERSCRIPTS[digit])}`;
}

/** "1 gene", "2,000 genes". */
export const count = (n, one, many = `${one}s`) => `${integer(n)} ${n === 1 ? one : many}`;

/** "A, B and C", or past `most` names "A, B and 7 more". */
export function listed(names, most = Infinity) {
  if (names.length <= most + 1) return lists.format(names);
  return lists.format([...names.slice(0, most), `${integer(names.length - most)} more`]);
}

export const shortened = (text, most) =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

/** What to call a gene: not every gene has a symbol. */
export const geneName = (gene) => gene.symbol || gene.gene_id;

export const ids = (genes) => genes.map((gene) => gene.gene_id);

/** Whether any of the texts has what was typed into a filter. */
export const matches = (typed, ...texts) =>
  texts.join(" ").toLowerCase().includes(typed.trim().toLowerCase());

/** A field value such as "log_ratio", as words. */
export const spaced = (name) => name.replaceAll("_", " ");
