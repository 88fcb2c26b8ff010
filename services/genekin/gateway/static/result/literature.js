// What has been written about the hits: how they hang together, and which are new to the query.

import { paperUrl } from "../lib/databases.js";
import { h } from "../lib/dom.js";
import { table } from "../lib/table.js";
import { badge, bar, card, hint, keyFigures, outsideLink } from "../lib/widgets.js";
import { geneName, integer, listed, probability } from "../lib/words.js";
import { tableButtons } from "./downloads.js";
import { geneButton } from "./gene.js";
import { networkCard } from "./network.js";
import { SIGNIFICANT } from "./verdict.js";

const paperLink = ({ pmid, title }) => outsideLink(title || `PubMed ${pmid}`, paperUrl(pmid));

const PAPER_COLUMNS = [
  { title: "Paper", kind: "prose", value: (paper) => paper.title, cell: paperLink },
  {
    title: "Hits",
    kind: "prose",
    highFirst: true,
    value: (paper) => paper.genes.length,
    cell: (paper) => listed(paper.genes, 8),
  },
];

/** @param {import("./page.js").Search} search */
export function literatureCards(search, cohesion) {
  const { papers } = cohesion;
  return h(
    "div.stack",
    h("div.columns", networkCard(cohesion), summaryCard(cohesion)),
    genesCard(search, cohesion),
    papers.length > 0 &&
      card(
        { title: "Papers about several hits" },
        table("Papers", PAPER_COLUMNS, papers, { pageSize: 10 }),
      ),
  );
}

function summaryCard({ p_value, lists: [list], terms, notes }) {
  const title =
    p_value == null
      ? "Too little is written to test"
      : p_value < SIGNIFICANT
        ? "The literature ties the hits together"
        : "No more tied than random genes";
  return card(
    { title },
    p_value != null &&
      keyFigures([
        [integer(list.links), `links, against ${integer(list.expected_links)} by chance`],
        [probability(p_value), "p-value"],
      ]),
    terms.length > 0 && [
      h("h3", "Words they share"),
      h(
        "ul.chips",
        terms.map(({ term, genes }) =>
          h("li.chip", term, h("span.rank", { title: "Hits with this word" }, genes)),
        ),
      ),
    ],
    notes.map((note) => hint(note)),
  );
}

function genesCard(search, { genes, species }) {
  const columns = [
    {
      title: "Gene",
      value: geneName,
      cell: (gene) =>
        h(
          "div.gene-line",
          geneButton(search, gene, species),
          gene.new_candidate && badge("new candidate"),
        ),
    },
    { title: "Closest query gene", value: (gene) => gene.closest || undefined },
    {
      title: "Closeness",
      kind: "number",
      help: "The percentage of all genes that the literature puts further from your query",
      highFirst: true,
      value: (gene) => gene.closeness,
      cell: (gene) =>
        gene.closeness != null && [`${integer(gene.closeness)} `, bar(gene.closeness / 100)],
    },
    { title: "Links", kind: "number", highFirst: true, value: (gene) => gene.links },
    { title: "Texts", kind: "number", highFirst: true, value: (gene) => gene.texts },
    genes.some((gene) => gene.papers.length) && {
      title: "Newest paper",
      kind: "prose",
      cell: (gene) => gene.papers.slice(0, 1).map(paperLink),
    },
  ];
  const ids = (list) => list.map((gene) => gene.gene_id);
  const { result } = search;
  const near = species === result.species ? ids(result.query.used) : [];
  const request = { species, genes: ids(genes), near };
  return card(
    {
      title: "Known and new",
      about: "A new candidate is a hit that the literature does not yet tie to your genes.",
      tools: tableButtons(search, "literature", { method: "cohesion", table: "genes", request }),
    },
    table("Literature by gene", columns.filter(Boolean), genes, { pageSize: 15 }),
  );
}
