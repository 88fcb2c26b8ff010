// The options that most searches do without.

import { h } from "../lib/dom.js";
import { checkbox, field, hint, select } from "../lib/widgets.js";

const METHODS = [
  ["", "Network (recommended)"],
  ["msgr", "MSGR, the published method"],
];

const SWITCHES = [
  ["split", "Split a mixed list", "Find its coherent groups, and search with each."],
  ["refine", "Refine the list", "Drop genes that do not fit, add top hits, and search again."],
  ["anticorrelated", "Find the opposite", "List genes that go down when yours go up."],
  ["coding_only", "Protein-coding hits only"],
  ["hide_paralogs", "Hide paralogs of my genes"],
  ["include_query", "List my own genes too"],
];

/** @returns {{element: HTMLElement, values: () => object}} */
export function optionFields(corpus, request, lists) {
  const studies = corpus.species.flatMap(({ name, studies }) =>
    studies.map((study) => ({ ...study, species: name })),
  );
  const tags = [...new Set(studies.flatMap((study) => study.tags))].sort();
  const tick = (name, value, label, help) =>
    checkbox(label, { name, value, checked: Boolean(request[name]?.includes(value)) }, help);
  const used = ["method", "down", "ranking", "study", "tag", ...SWITCHES.map(([name]) => name)];

  const method = select(METHODS, request.method);
  const element = h(
    "details.options",
    { open: used.some((name) => request[name]) },
    h("summary", "More options"),
    h(
      "div.stack",
      h(
        "div.pair",
        SWITCHES.map(([name, label, help]) =>
          checkbox(label, { name, checked: Boolean(request[name]) }, help),
        ),
      ),
      h("div.pair", lists),
      field("Method", method),
      h(
        "fieldset",
        h("legend.label", "Use only some studies"),
        hint("With none ticked, all are used. A search of chosen studies runs the MSGR method."),
        tags.length > 0 &&
          h(
            "div.tags",
            tags.map((tag) => tick("tag", tag, `tagged ${tag}`)),
          ),
        h(
          "div.studies",
          studies.map((study) =>
            tick("study", study.name, study.name, `${study.species} · ${study.title}`),
          ),
        ),
      ),
    ),
  );

  const ticked = (name) =>
    [...element.querySelectorAll(`[name=${name}]:checked`)].map((box) => box.value);
  const values = () => ({
    method: method.value,
    study: ticked("study"),
    tag: ticked("tag"),
    ...Object.fromEntries(SWITCHES.map(([name]) => [name, ticked(name).length > 0])),
  });
  return { element, values };
}
