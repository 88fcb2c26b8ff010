// Binding motifs that the hits' promoters share.

import { fill, h } from "../lib/dom.js";
import { numbers, table } from "../lib/table.js";
import { badge, card, caution, hint, notice, toggle } from "../lib/widgets.js";
import { count, integer, probability, tenths } from "../lib/words.js";
import { svgButton, tableButtons } from "./downloads.js";
import { logo } from "./logo.js";
import { siteMap } from "./sites.js";
import { testedHits } from "./terms.js";

/** @param {import("./search.js").Search} search */
export function motifCards(search, answer) {
  const { motifs, promoters, sites } = answer;
  const leading = motifs.filter((motif) => motif.significant && !motif.folded_under);
  const mapped = new Set(leading.length ? leading.slice(0, 2) : motifs.slice(0, 1));
  const map = h("div");
  const drawMap = () =>
    fill(
      map,
      siteMap(
        search,
        answer,
        motifs.filter((motif) => mapped.has(motif)),
      ),
    );
  function setMapped(motif, on) {
    mapped[on ? "add" : "delete"](motif);
    drawMap();
  }
  const nameOf = (id) => motifs.find((motif) => motif.id === id)?.name ?? id;

  const columns = [
    {
      title: "Motif",
      value: (motif) => motif.name,
      cell: ({ name, id, significant, folded_under: better }) => [
        h(
          "div.gene-line",
          h("b", name),
          better
            ? caution(`echoes ${nameOf(better)}`, "A better motif matches at much the same places")
            : significant && badge("significant"),
        ),
        h("div.hint", id),
      ],
    },
    numbers("q-value", (motif) => motif.q_value, probability, {
      highFirst: false,
      help: "The p-value, corrected for the number of motifs",
    }),
    sites.length > 0 && {
      title: "Map",
      kind: "action",
      cell: (motif) =>
        toggle("", mapped.has(motif), (on) => setMapped(motif, on), {
          "aria-label": `Map ${motif.name}`,
        }),
    },
    { title: "Logo", spare: true, cell: logo },
    numbers("Hits with a site", (motif) => motif.list_count, integer, {
      spare: true,
      cell: (motif) => `${integer(motif.list_count)} of ${integer(promoters.length)}`,
    }),
    numbers("By chance", (motif) => motif.expected_count, tenths, { spare: true }),
    {
      title: "Save logo",
      kind: "action",
      spare: true,
      cell: (motif) => svgButton(search, `logo-${motif.id}`, logo(motif)),
    },
  ];

  return h(
    "div.stack",
    card(
      {
        title: "Factors that may regulate the hits",
        about: `Binding motifs in the promoters of ${testedHits(search, answer)}.`,
        tools: tableButtons(search, "motifs", "motifs", "motifs"),
      },
      !leading.length &&
        notice("No motif is more common than chance would explain. These came closest."),
      table("Motifs", columns, motifs, { pageSize: 6 }),
      hint(
        `${count(answer.motifs_tested, "motif")} tested against ${count(answer.background_size, "promoter")}.`,
        answer.conservation_weighted && " Conserved sites count for more.",
        answer.without_promoter.length > 0 &&
          ` ${count(answer.without_promoter.length, "hit")} had no promoter.`,
      ),
      answer.notes.map((note) => hint(note)),
    ),
    sites.length > 0
      ? drawMap()
      : !search.source.live &&
          hint("The report has the sites only for the list that it was made of."),
  );
}
