// Binding motifs that the hits' promoters share, and a map of their sites.

import { chart, labelledAxis, plain } from "../lib/chart.js";
import { GRID, SERIES } from "../lib/colours.js";
import { fill, h } from "../lib/dom.js";
import { svgButton } from "../lib/files.js";
import { table } from "../lib/table.js";
import { badge, card, checkbox, hint, notice, nothing } from "../lib/widgets.js";
import { count, decimal, geneName, integer, probability } from "../lib/words.js";
import { tableButtons } from "./downloads.js";
import { logo } from "./logo.js";

const PROMOTERS = 50;
// Shape as well as colour tells motifs apart.
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross"];

/** @param {import("./page.js").Search} search */
export function motifCards(search, answer, { node }) {
  const { motifs, promoters, species } = answer;
  const significant = motifs.filter((motif) => motif.significant);
  const mapped = new Set(significant.length ? significant.slice(0, 2) : motifs.slice(0, 1));
  const map = h("div");
  const drawMap = () => fill(map, siteMap(answer, mapped));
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
  const request = { species, genes: promoters.map((promoter) => promoter.gene_id), all_hits: true };
  return h(
    "div.stack",
    card(
      {
        title: "Factors that may regulate the hits",
        about: `Binding motifs in the promoters of the ${node} list's hits.`,
        tools: tableButtons(search, "motifs", "motifs", request),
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

function siteMap({ motifs, promoters, sites: allSites }, mapped) {
  const sitesOf = (motif) => allSites.filter((site) => site.motif_id === motif.id);
  const title = "Sites along the promoters";
  const withSite = new Set([...mapped].flatMap(sitesOf).map((site) => site.gene_id));
  const shown = promoters.filter((promoter) => withSite.has(promoter.gene_id)).slice(0, PROMOTERS);
  if (!shown.length)
    return card({ title }, nothing("Switch on a motif that has sites to see them here."));

  const rows = new Map(shown.map((promoter, row) => [promoter.gene_id, row]));
  const lines = {
    x: shown.flatMap(({ length }) => [-length, 0, null]),
    y: shown.flatMap((_, row) => [row, row, null]),
    mode: "lines",
    line: { color: GRID, width: 4 },
    hoverinfo: "skip",
    showlegend: false,
  };
  function marks(motif) {
    const sites = sitesOf(motif).filter((site) => rows.has(site.gene_id));
    const index = motifs.indexOf(motif);
    return {
      name: plain(motif.name),
      x: sites.map(
        ({ gene_id, start, end }) => (start + end) / 2 - shown[rows.get(gene_id)].length,
      ),
      y: sites.map(({ gene_id }) => rows.get(gene_id)),
      text: sites.map((site) => siteLabel(motif, site)),
      mode: "markers",
      marker: {
        size: 9,
        color: SERIES[index % SERIES.length],
        symbol: SYMBOLS[index % SYMBOLS.length],
        opacity: 0.85,
      },
      hoverinfo: "text",
    };
  }
  const { element, download } = chart({
    name: "binding-sites",
    description: `Where the chosen motifs match in ${count(shown.length, "promoter")}.`,
    traces: [lines, ...[...mapped].map(marks)],
    layout: {
      height: 100 + 16 * shown.length,
      showlegend: true,
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
      xaxis: { title: { text: "Bases from the start of the gene" } },
      yaxis: {
        ...labelledAxis(shown.map((promoter) => plain(geneName(promoter)))),
        range: [shown.length - 0.5, -1],
      },
    },
  });
  return card(
    {
      title,
      about: `The top ${shown.length} of the ${count(withSite.size, "hit")} with a site.`,
      tools: download,
    },
    element,
  );
}

const siteLabel = (motif, site) =>
  [
    `${motif.name} in ${geneName(site)}`,
    `${site.sequence}, ${site.strand} strand`,
    `score ${decimal(site.score)}${site.conservation == null ? "" : `, conservation ${decimal(site.conservation)}`}`,
  ]
    .map(plain)
    .join("<br>");
