// Where the chosen motifs match along the hits' promoters.

import { chart, labelledAxis, plain } from "../lib/chart.js";
import { GRID, SERIES } from "../lib/colours.js";
import { card, nothing } from "../lib/widgets.js";
import { count, decimal, geneName } from "../lib/words.js";

const PROMOTERS = 50;
// Shape as well as colour tells motifs apart.
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross"];

export function siteMap({ motifs, promoters, sites: allSites }, mapped, buttons) {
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
      tools: [download, buttons],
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
