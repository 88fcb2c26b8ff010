// Is there a signal, and how far down the list is worth reading?

import { h } from "../lib/dom.js";
import { button, keyFigures, notice } from "../lib/widgets.js";
import { integer, percent, probability } from "../lib/words.js";

const SIGNIFICANT = 0.05;

export const hasSignal = (confidence) => confidence?.p_value < SIGNIFICANT;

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
  const { suggested_length, average_precision, chance_precision, p_value } = confidence;
  const figures = [
    hasSignal(confidence) &&
      suggested_length && [`Top ${integer(suggested_length)}`, "worth reading"],
    average_precision != null && [
      percent(average_precision),
      `precision, against ${percent(chance_precision)} by chance`,
    ],
    p_value != null && [probability(p_value), "p-value"],
  ];
  return keyFigures(figures.filter(Boolean));
}

function splitOffer({ source, request, result, change }) {
  if (!source.live || !result.looks_mixed || request.split) return null;
  return notice(
    h("span", "Your genes look like more than one group."),
    button("Split into groups", () => change({ split: true })),
  );
}
