// The ranked genes.

import { fill, h } from "../lib/dom.js";
import { geneEntry } from "../lib/databases.js";
import { cytoscapeButton } from "../lib/files.js";
import { table } from "../lib/table.js";
import {
  badge,
  button,
  card,
  caution,
  checkbox,
  nothing,
  outsideLink,
  select,
} from "../lib/widgets.js";
import { count, geneName, integer, listed, percent } from "../lib/words.js";
import { tableButtons } from "./downloads.js";
import { geneButton } from "./gene.js";
import { readingDepth } from "./verdict.js";

const LENGTHS = [100, 500, 2000];
// A rank at or above this percentile of its species is marked.
const NEAR_TOP = 99;

/** @param {import("./page.js").Search} search */
export function hitsCard(search) {
  const { source, request, result, change } = search;
  const options = {
    confidence: result.confidence,
    querySize: result.query.used.length,
    // In a narrow window the tree comes after the table.
    pageSize: innerWidth < 700 ? 20 : 50,
  };
  const list = h("div");
  function draw(text) {
    const words = (hit) => `${hit.symbol} ${hit.gene_id} ${hit.description}`.toLowerCase();
    const hits = result.hits.filter((hit) => words(hit).includes(text.trim().toLowerCase()));
    fill(list, hits.length ? hitsTable(search, "Hits", hits, options) : nothing("No hit matches."));
  }
  draw("");

  const otherSpecies =
    result.node !== result.species &&
    search.corpus.species.some(({ name }) => name === result.node);
  const toggle = (label, name) =>
    checkbox(label, {
      role: "switch",
      checked: Boolean(request[name]),
      "data-key": name,
      onchange: (event) => change({ [name]: event.target.checked }),
    });
  return card(
    {
      title: `${count(result.hits.length, "hit")}${result.node === "combined" ? "" : ` at ${result.node}`}`,
      about: "Under each species: the gene's or its ortholog's rank there, tinted in the top 1%.",
      tools: [
        tableButtons(search, "hits", { method: "search", table: "hits", request }),
        cytoscapeButton("hits", () => supportNetwork(search)),
      ],
    },
    h(
      "div.controls",
      h("input", {
        type: "search",
        "aria-label": "Filter the hits",
        placeholder: "Filter by name or description",
        oninput: (event) => draw(event.target.value),
      }),
      source.live && lengthChoice(search),
      !source.lacksParalogs && toggle("Hide paralogs", "hide_paralogs"),
      source.live &&
        otherSpecies &&
        !request.split &&
        toggle(`List ${result.node} genes`, "own_genes"),
    ),
    list,
  );
}

function lengthChoice({ request, change }) {
  const lengths = [...new Set([...LENGTHS, request.top ?? LENGTHS[0]])].sort((a, b) => a - b);
  const options = [...lengths.map((n) => [`${n}`, `Top ${integer(n)}`]), ["all", "All genes"]];
  return select(options, request.all_hits ? "all" : `${request.top}`, {
    "aria-label": "How many hits",
    "data-key": "top",
    onchange: ({ target: { value } }) =>
      change({ all_hits: value === "all", top: Number(value) || undefined }),
  });
}

export function hitsTable(search, label, hits, { confidence, querySize, pageSize }) {
  const { source, corpus, hitSpecies, result } = search;
  const inSpecies = (hit, name) => hit.evidence.find(({ species }) => species === name);
  const columns = [
    { title: "Rank", kind: "number", value: (hit) => hit.rank },
    { title: "Gene", kind: "prose", value: geneName, cell: (hit) => geneCell(search, hit) },
    source.live &&
      hitSpecies.name === result.species && {
        title: "Add",
        kind: "action",
        cell: (hit) => addButton(search, hit),
      },
    hits.some((hit) => hit.side) && { title: "Follows", value: (hit) => hit.side },
    hits.some((hit) => hit.supporters) && {
      title: "Supported by",
      help: "The query genes that put this hit here. Many is a better sign than one.",
      highFirst: true,
      value: (hit) => hit.supporters,
      cell: (hit) => supportCell(search, hit, querySize),
    },
    hits.some((hit) => hit.precision != null) && {
      title: "Precision",
      kind: "number",
      help: "The share of the list down to here that was your own genes, when they were withheld.",
      highFirst: true,
      value: (hit) => hit.precision,
      cell: (hit) => percent(hit.precision),
    },
    ...corpus.species
      .filter(({ name }) => hits.some((hit) => inSpecies(hit, name)))
      .map(({ name }) => ({
        title: name,
        kind: "number tight",
        help: `Rank among the genes of ${name}`,
        value: (hit) => inSpecies(hit, name)?.rank,
        cell: (hit) => rankCell(inSpecies(hit, name)),
      })),
  ];
  const depth = readingDepth(confidence);
  const rowClass = (hit) => (hit.rank <= depth ? "worth-reading" : undefined);
  return table(label, columns.filter(Boolean), hits, { pageSize, rowClass });
}

function geneCell(search, hit) {
  const entry = geneEntry(hit.gene_id, search.hitSpecies.taxon);
  const paralogs = listed(hit.paralog_of.map(search.nameOf), 5);
  return [
    h(
      "div.gene-line",
      geneButton(search, hit, search.hitSpecies.name),
      outsideLink("↗", entry.url, {
        class: "entry",
        title: entry.name,
        "aria-label": `${geneName(hit)} in ${entry.name}`,
      }),
      hit.in_query && badge("query"),
      paralogs && caution("paralog", `Paralog of ${paralogs}`),
      hit.studies_measured === 0 &&
        caution("orthologs only", "No study of its own species measures it"),
    ),
    h("div.hint", hit.description),
  ];
}

const supportCell = ({ nameOf }, hit, querySize) =>
  hit.supporters > 0 && [
    h("div", `${integer(hit.supporters)} of ${integer(querySize)}`),
    h(
      "div.hint",
      hit.supported_by
        .slice(0, 2)
        .map(({ gene_id }) => nameOf(gene_id))
        .join(", "),
      hit.supporters > 2 && "…",
    ),
  ];

const rankCell = (evidence) =>
  evidence
    ? h(
        "span",
        {
          class: evidence.percentile >= NEAR_TOP ? "place near-top" : "place",
          title: geneName(evidence),
        },
        integer(evidence.rank),
      )
    : h("span.place.absent", { title: "No measured ortholog" }, "–");

const addButton = ({ request, change }, hit) =>
  !hit.in_query &&
  button("+", () => change(withGene(request, hit)), {
    class: "button round",
    title: "Add to the query and search again",
    "aria-label": `Add ${geneName(hit)} and search again`,
  });

function withGene(request, hit) {
  const list = hit.side === "down" ? "down" : "genes";
  return { [list]: [...(request[list] ?? []), geneName(hit)] };
}

/** The query and the hits, with an edge from each hit's main supporters. */
function supportNetwork({ result }) {
  const node = (gene, more) => [gene.gene_id, { id: gene.gene_id, name: geneName(gene), ...more }];
  const nodes = new Map([
    ...result.hits.map((hit) =>
      node(hit, { role: "hit", rank: hit.rank, description: hit.description }),
    ),
    ...result.query.used.map((gene) => node(gene, { role: "query" })),
  ]);
  const edges = result.hits.flatMap((hit) =>
    hit.supported_by
      .filter(({ gene_id }) => nodes.has(gene_id))
      .map(({ gene_id, share }) => ({
        source: gene_id,
        target: hit.gene_id,
        interaction: "supports",
        share,
      })),
  );
  return { nodes: [...nodes.values()], edges };
}
