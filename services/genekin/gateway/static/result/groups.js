// A split query: each coherent group with its own hits, and the genes that fit none.

import { button, card } from "../lib/widgets.js";
import { count, listed } from "../lib/words.js";
import { tableButtons } from "./downloads.js";
import { hitsTable } from "./hits.js";
import { confidenceFigures } from "./verdict.js";

/** @param {import("./page.js").Search} search */
export function groupCards(search) {
  const { request, result, nameOf } = search;
  const { groups, outliers } = result;
  if (!groups.length) return null;
  const whole = groups.length === 1 && !outliers.length;
  if (whole) return card({ title: "Your genes are one coherent group" });
  return [
    card({
      title: `Your genes hold ${count(groups.length, "coherent group")}`,
      about: outliers.length > 0 && `Set aside: ${listed(outliers.map(nameOf), 40)}.`,
      tools: tableButtons(search, "groups", { method: "search", table: "groups", request }),
    }),
    groups.map((group, index) => groupCard(search, group, `Group ${index + 1}`)),
  ];
}

function groupCard(search, { genes, hits, confidence }, name) {
  const { source, result, nameOf, change } = search;
  function searchAlone() {
    const members = result.query.used.filter((gene) => genes.includes(gene.gene_id));
    const inputs = (down) =>
      members.filter((gene) => (gene.side === "down") === down).map((gene) => gene.input);
    change({ genes: inputs(false), down: inputs(true), split: false });
  }
  return card(
    {
      title: `${name}: ${count(genes.length, "gene")}`,
      about: listed(genes.map(nameOf), 30),
      tools:
        source.live &&
        button("Search this group", searchAlone, { "aria-label": `Search this group: ${name}` }),
    },
    confidence && confidenceFigures(confidence),
    hitsTable(search, `Hits of ${name}`, hits, {
      confidence,
      querySize: genes.length,
      pageSize: 5,
    }),
  );
}
