// The literature network, drawn sparsely enough to read. The Cytoscape file has every link.

import { chart, plain } from "../lib/chart.js";
import { BLUE, LINE, ORANGE } from "../lib/colours.js";
import { cytoscapeButton } from "../lib/files.js";
import { springLayout } from "../lib/springs.js";
import { card, nothing } from "../lib/widgets.js";
import { count, geneName } from "../lib/words.js";

const GENES = 60;
const LINKS_PER_GENE = 3;

export function networkCard({ genes, edges }) {
  const title = "Hits that are written about alike";
  const drawn = genes.filter((gene) => gene.links).slice(0, GENES);
  if (!drawn.length) return card({ title }, nothing("No two hits are linked."));
  const links = strongestLinks(drawn, edges);
  const points = springLayout(drawn.length, links);
  const along = (axis) => links.flatMap(([a, b]) => [points[a][axis], points[b][axis], null]);

  function markers(name, isNew, marker) {
    const members = [...drawn.keys()].filter((index) => drawn[index].new_candidate === isNew);
    return {
      name,
      x: members.map((index) => points[index].x),
      y: members.map((index) => points[index].y),
      text: members.map((index) => plain(geneName(drawn[index]))),
      mode: "markers+text",
      textposition: "top center",
      textfont: { size: 11 },
      marker: { size: 10, line: { color: "#fff", width: 1 }, ...marker },
      cliponaxis: false,
      hoverinfo: "text",
    };
  }
  const { element, download } = chart({
    name: "literature-network",
    description: `A network of ${count(drawn.length, "hit")}, linked where their literature is similar.`,
    minWidth: 600,
    traces: [
      {
        x: along("x"),
        y: along("y"),
        mode: "lines",
        line: { color: LINE, width: 1 },
        hoverinfo: "skip",
        showlegend: false,
      },
      markers("already tied to your genes", false, { color: BLUE }),
      markers("new candidate", true, { color: ORANGE, symbol: "diamond", size: 11 }),
    ],
    layout: {
      height: 540,
      showlegend: true,
      legend: { orientation: "h", y: 0, yanchor: "top" },
      xaxis: { visible: false },
      yaxis: { visible: false },
    },
  });
  const everyLink = () => ({
    nodes: genes.map((gene) => ({
      id: gene.gene_id,
      name: geneName(gene),
      new_candidate: gene.new_candidate,
    })),
    edges: edges.map(({ source, target, similarity }) => ({
      source,
      target,
      interaction: "literature",
      similarity,
    })),
  });
  return card(
    {
      title,
      about: `The top ${drawn.length} linked hits, each with its ${LINKS_PER_GENE} closest links.`,
      tools: [download, cytoscapeButton("literature-network", everyLink)],
    },
    element,
  );
}

/** Pairs of places in `genes`. The edges come most similar first. */
function strongestLinks(genes, edges) {
  const places = new Map(genes.map((gene, index) => [gene.gene_id, index]));
  const seen = genes.map(() => 0);
  return edges
    .map(({ source, target }) => [places.get(source), places.get(target)])
    .filter((ends) => !ends.includes(undefined))
    .filter(([a, b]) => Math.min(seen[a]++, seen[b]++) < LINKS_PER_GENE);
}
