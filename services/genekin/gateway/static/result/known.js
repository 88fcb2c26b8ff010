// The genes that networks and shared papers put first. They lead when the data says little.

import { fill, h } from "../lib/dom.js";
import { card, firstFew, hint } from "../lib/widgets.js";
import { listed } from "../lib/words.js";
import { tableButtons } from "./downloads.js";
import { geneButton } from "./gene.js";
import { hitTable } from "./hit-table.js";
import { confidenceFigures } from "./verdict.js";

const SHOWN = 10;

/** @param {import("./search.js").Search} search */
export function knownCard(search) {
  const { known_hits: hits, known_confidence: confidence, assessment } = search.result;
  if (!hits.length) return null;
  const heading = {
    title: "What is already known",
    tools: tableButtons(search, "known-hits", "search", "known_hits"),
  };
  const whole = () => [
    confidence && [confidenceFigures(confidence), hint("From data and prior knowledge.")],
    hitTable(search, "Known hits", hits, { ties: true, pageSize: 13 }),
  ];
  if (assessment.lead_with_known) {
    const kinds = assessment.known_by.length ? ` (${listed(assessment.known_by)})` : "";
    const about = `Prior knowledge${kinds} says far more about your genes than the data does.`;
    return card({ ...heading, about }, whole());
  }
  const chip = (hit) => h("li.chip", geneButton(hit, search.hitSpecies.name));
  const inside = h("div.stack");
  const details = h(
    "details",
    { ontoggle: () => inside.hasChildNodes() || fill(inside, whole()) },
    h("summary", "Interactions and papers"),
    inside,
  );
  return card(
    { ...heading, about: "The leading genes once interaction networks and papers count too." },
    firstFew(h("ul.chips"), hits, SHOWN, chip),
    details,
  );
}
