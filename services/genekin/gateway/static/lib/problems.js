// The names that were not taken as typed, each with the names that could replace it.

import { fill, h } from "./dom.js";
import { button, hint, textButton } from "./widgets.js";
import { count, geneName, integer, listed } from "./words.js";

const SHOWN = 5;
const REASONS = {
  unknown: "is not a known name.",
  ambiguous: "could be more than one gene.",
  spreadsheet_date: "looks like a name that a spreadsheet turned into a date.",
  no_evidence: "is known, but no study measures it or an ortholog.",
};

/**
 * @param {{used: object[], unused: object[]}} query
 * @param {false | ((input: string, name?: string) => void)} replace Without a name, it removes.
 */
export function nameProblems({ used, unused }, replace) {
  const repeats = unused.filter(({ reason }) => reason === "duplicate");
  const problems = unused.filter(({ reason }) => reason !== "duplicate");
  const aliases = used.filter((gene) => gene.matched_by === "alias");
  const noted = used.filter((gene) => gene.note);

  const list = h("ul.problems");
  const draw = (most) =>
    fill(
      list,
      problems.slice(0, most).map((name) => problem(name, replace)),
      problems.length > most &&
        h(
          "li",
          textButton(`Show all ${integer(problems.length)}`, () => draw(Infinity)),
        ),
    );
  draw(SHOWN);

  return [
    problems.length > 0 && list,
    aliases.length > 0 &&
      hint(
        "Read ",
        listed(
          aliases.map((gene) => `${gene.input} as ${geneName(gene)}`),
          8,
        ),
        ".",
      ),
    noted.slice(0, SHOWN).map((gene) => hint(gene.note)),
    noted.length > SHOWN &&
      hint(
        `Other genes also go by ${listed(
          noted.slice(SHOWN).map((gene) => gene.input),
          30,
        )}.`,
      ),
    repeats.length > 0 &&
      hint(
        `${count(repeats.length, "repeat")} counted once: ${listed(
          repeats.map(({ input }) => input),
          8,
        )}.`,
      ),
  ];
}

/**
 * A query's names, with `name` or nothing in place of `input`. They are taken from the server's
 * answer, where a line of several names has been split and repeats are known.
 */
export const namesWith = ({ used, unused }, input, name, keep = () => true) =>
  [...used, ...unused.filter(({ reason }) => reason !== "duplicate")]
    .filter(keep)
    .flatMap((gene) => (gene.input === input ? (name ?? []) : gene.input));

function problem({ input, reason, candidates }, replace) {
  const use = (name) =>
    button(name, () => replace(input, name), { "aria-label": `Use ${name} for ${input}` });
  return h(
    "li",
    h("span", h("b", input), " ", REASONS[reason] ?? reason),
    replace
      ? h(
          "span.tools",
          candidates.map(use),
          textButton("Remove", () => replace(input), { "aria-label": `Remove ${input}` }),
        )
      : h("span", "It was left out."),
  );
}
