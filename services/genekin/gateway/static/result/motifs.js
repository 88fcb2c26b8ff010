// Binding motifs that the hits' promoters share.

import { fill, h } from "../lib/dom.js";
import { svgButton } from "../lib/files.js";
import { table } from "../lib/table.js";
import { badge, card, checkbox, hint, notice } from "../lib/widgets.js";
import { count, decimal, integer, probability } from "../lib/words.js";
import { tableButtons } from "./downloads.js";
import { logo } from "./logo.js";
import { siteMap } from "./sites.js";

/** @param {import("./page.js").Search} search */
export function motifCards(search, answer, { node }) {
  const { motifs, promoters, species } = answer;
  const significant = motifs.filter((motif) => motif.significant);
  const mapped = new Set(significant.length ? significant.slice(0, 2) : motifs.slice(0, 1));
  const request = { species, genes: promoters.map((promoter) => promoter.gene_id), all_hits: true };
  const map = h("div");
  function drawMap() {
    const sites = { ...request, sites: true, motif: [...mapped].map(({ id }) => id) };
    const buttons = tableButtons(search, "binding-sites", {
      method: "motifs",
      table: "sites",
      request: sites,
    });
    return fill(map, siteMap(answer, mapped, buttons));
  }
  function toggle(motif) {
    if (!mapped.delete(motif)) mapped.add(motif);
    drawMap();
  }

  const columns = [
    {
      title: "Motif",
      value: (motif) => motif.name,
      cell: (motif) => [
        h("div.gene-line", h("b", motif.name), motif.significant && badge("significant")),
        h("div.hint", motif.id),
      ],
    },
    { title: "Logo", cell: logo },
    {
      title: "q-value",
      kind: "number",
      help: "The p-value, corrected for the number of motifs",
      value: (motif) => motif.q_value,
      cell: (motif) => probability(motif.q_value),
    },
    {
      title: "Hits with a site",
      kind: "number",
      highFirst: true,
      value: (motif) => motif.list_count,
      cell: (motif) => `${integer(motif.list_count)} of ${integer(promoters.length)}`,
    },
    {
      title: "By chance",
      kind: "number",
      value: (motif) => motif.expected_count,
      cell: (motif) => decimal(motif.expected_count, 1),
    },
    {
      title: "On the map",
      kind: "action",
      cell: (motif) =>
        checkbox("", {
          role: "switch",
          "aria-label": `Map ${motif.name}`,
          checked: mapped.has(motif),
          onchange: () => toggle(motif),
        }),
    },
    {
      title: "Save logo",
      kind: "action",
      cell: (motif) => svgButton(`logo-${motif.id}`, logo(motif)),
    },
  ];

  return h(
    "div.stack",
    card(
      {
        title: "Factors that may regulate the hits",
        about: `Binding motifs in the promoters of the top ${count(promoters.length, "hit")} of the ${node} list.`,
        tools: tableButtons(search, "motifs", { method: "motifs", table: "motifs", request }),
      },
      !significant.length &&
        notice("No motif is more common than chance would explain. These came closest."),
      table("Motifs", columns, motifs, { pageSize: 6 }),
      hint(
        `${count(answer.motifs_tested, "motif")} tested against ${count(answer.background_size, "promoter")}.`,
        answer.conservation_weighted && " Conserved sites count for more.",
        answer.without_promoter.length > 0 &&
          ` ${count(answer.without_promoter.length, "hit")} had no promoter.`,
      ),
    ),
    drawMap(),
  );
}
