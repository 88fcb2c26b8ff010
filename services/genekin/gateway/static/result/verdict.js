// Is there a signal, how far down is the list worth reading, and what can be tried next?

import { searchWith } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { stepFor } from "../lib/options.js";
import { button, keyFigures, noteList, notice } from "../lib/widgets.js";
import { integer, percent, probability } from "../lib/words.js";

export const SIGNIFICANT = 0.05;

/** @param {import("./search.js").Search} search */
export function verdictCard(search) {
  const { assessment, confidence, notes } = search.result;
  const { signal, headline, detail } = assessment;
  return h(
    "section.card.verdict",
    { "data-signal": signal },
    h("h2", headline),
    detail && h("p", detail),
    confidence && confidenceFigures(confidence, assessment.hits_to_read),
    nextSteps(search),
    notes.length > 0 && noteList(notes),
  );
}

export function confidenceFigures(confidence, depth) {
  const { precision_at_half_recall: precision, chance_precision, p_value } = confidence;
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

const nextSteps = ({ source, result }) =>
  result.assessment.next_steps.map(({ text, advice }) => {
    const step = source.live && stepFor(advice ?? undefined);
    return notice(h("span", text), step && button(step.label, () => searchWith(step.changes)));
  });
