// Is there a signal, and how far down the list is worth reading?

import { h } from "../lib/dom.js";
import { button, keyFigures, notice } from "../lib/widgets.js";
import { integer, percent, probability } from "../lib/words.js";

export const SIGNIFICANT = 0.05;
// Below this precision, half of the query comes back too far down for anyone to read that far.
const WEAK = 0.02;

const hasSignal = (confidence) => confidence?.p_value < SIGNIFICANT;

/** How many hits are worth reading; 0 when the test gives no such advice. */
export const readingDepth = (confidence) =>
  hasSignal(confidence) && confidence.precision_at_half_recall >= WEAK
    ? confidence.suggested_length
    : 0;

/** @param {import("./page.js").Search} search */
export function verdictCard(search) {
  const { verdict, confidence, notes } = search.result;
  const [, headline, rest] = verdict.match(/^(.*?)(?:[.:](?:\s+|$)(.*))?$/s);
  return h(
    "section.card.verdict",
    { "data-signal": hasSignal(confidence) ? "found" : "none" },
    h("h2", headline),
    rest && h("p", rest[0].toUpperCase() + rest.slice(1)),
    confidence && confidenceFigures(confidence),
    splitOffer(search),

    notes.length > 0 &&
      h(
        "ul.notes",
        notes.map((note) => h("li", note)),
      ),
  );
}

export function confidenceFigures(confidence) {
  const { precision_at_half_recall: precision, chance_precision, p_value } = confidence;
  const depth = readingDepth(confidence);
  const figures = [
    depth && [`Top ${integer(depth)}`, "worth reading"],
    precision != null && [
      percent(precision),
      `precision, against ${percent(chance_precision)} by chance`,
    ],
    p_value != null && [probability(p_value), "p-value"],
  ];
  return keyFigures(figures.filter(Boolean));
}

function splitOffer({ source, request, result, change }) {
  const directed = request.down?.length || request.anticorrelated;
  if (!source.live || !result.looks_mixed || request.split || directed) return null;
  return notice(
    h("span", "Your genes look like more than one group."),
    button("Split into groups", () => change({ split: true, refine: false, own_genes: false })),
  );
}
