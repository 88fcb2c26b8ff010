// The names that were not taken as typed, each with the names that could replace it.

import { h } from "./dom.js";
import { button, firstFew, hint, textButton } from "./widgets.js";
import { count, geneName, listed } from "./words.js";

const SHOWN = 5;
const REASONS = {
  unknown: "is not a known name.",
  ambiguous: "could be more than one gene.",
  spreadsheet_date: "looks like a name that a spreadsheet turned into a date.",
  no_evidence: "is known, but no study measures it or an ortholog.",
  ordinary_word: "looks like an ordinary word.",
  empty_term: "is a GO term that no gene of this species has.",
};

const isRepeat = ({ reason }) => reason === "duplicate";

/**
 * @param {{used: object[], unused: object[], terms: object[]}} query
 * @param {false | ((input: string, name?: string) => void)} replace Without a name, it removes.
 */
export function nameProblems({ used, unused, terms }, replace) {
  const repeats = unused.filter(isRepeat).map(({ input }) => input);
  const problems = unused.filter((name) => !isRepeat(name));
  const aliases = used
    .filter((gene) => gene.matched_by === "alias")
    .map((gene) => `${gene.input} as ${geneName(gene)}`);
  const notes = used.map((gene) => gene.note).filter(Boolean);
  return [
    problems.length > 0 &&
      firstFew(h("ul.problems"), problems, SHOWN, (name) => problem(name, replace)),
    terms.map(({ id, name, genes }) => hint(`${id} is ${name}: ${count(genes, "gene")}.`)),
    aliases.length > 0 && hint(`Read ${listed(aliases, 8)}.`),
    notes.length > 0 && firstFew(h("div"), notes, SHOWN, (note) => hint(note)),
    repeats.length > 0 &&
      hint(`${count(repeats.length, "repeat")} counted once: ${listed(repeats, 8)}.`),
  ];
}

/** What the server made of a list: a line of several names is split, and repeats are gone. */
export const namesIn = ({ used, unused }) => [...used, ...unused.filter((name) => !isRepeat(name))];

/** `names`, with `name` or nothing in place of `old`. */
export const replaced = (names, old, name) =>
  names.flatMap((other) => (other === old ? (name ?? []) : other));

function problem({ input, reason, candidates }, replace) {
  const use = (name) =>
    button(name, () => replace(input, name), { "aria-label": `Use ${name} for ${input}` });
  return h(
    "li",
    h("span", h("b", input), " ", REASONS[reason] ?? "could not be used."),
    replace
      ? h(
          "span.tools",
          candidates.map(use),
          textButton("Remove", () => replace(input), { "aria-label": `Remove ${input}` }),
        )
      : h("span", "It was left out."),
  );
}
