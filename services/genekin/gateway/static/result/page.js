// A search's result: the verdict first, then the hits, then a tab for each analysis.

import { h, painted } from "../lib/dom.js";
import { amendLink, currentPlace, go, linkTo } from "../lib/link.js";
import { tabs } from "../lib/tabs.js";
import { button, copy, eventually, notice } from "../lib/widgets.js";
import { geneName, listed } from "../lib/words.js";
import { curveCard } from "./curve.js";
import { groupCards } from "./groups.js";
import { hitsCard } from "./hits.js";
import { literatureCards } from "./literature.js";
import { methodsCards } from "./methods.js";
import { motifCards } from "./motifs.js";
import { queryCard } from "./query.js";
import { termsCard } from "./terms.js";
import { treeCard } from "./tree.js";
import { verdictCard } from "./verdict.js";
import { whyCards } from "./why.js";

/** @typedef {import("./downloads.js").Table} Table */

/**
 * Where answers come from: the server, or a saved report.
 * @typedef {object} Source
 * @property {boolean} live It can answer new questions, through `call`.
 * @property {(version?: string) => Promise<object>} corpus
 * @property {(request: object, signal: AbortSignal) => Promise<object>} search
 * @property {(request: object, signal: AbortSignal) => AsyncIterable<object>} report
 * @property {(request: object) => Promise<object>} explain
 * @property {boolean} [lacksParalogs] They were hidden before it was saved.
 * @property {(table: Table) => boolean} hasTable
 * @property {(table: Table, format: string) => Promise<BlobPart>} table
 * @property {(method: string, request: object) => Promise<object>} [call]
 */

/**
 * What every part of the view is given.
 * @typedef {object} Search
 * @property {Source} source
 * @property {object} request The SearchRequest.
 * @property {object} result The SearchResponse.
 * @property {object} corpus The CorpusInfo.
 * @property {object} hitSpecies The SpeciesInfo of the species whose genes the hits are.
 * @property {(geneId: string) => string} nameOf
 * @property {(changes: object) => void} change Searches again with a changed request.
 */

// Further down, a list is mostly noise, which would dilute what the top hits share.
const ANALYSED_HITS = 200;

const ANALYSES = [
  { name: "enrich", title: "GO terms", cards: termsCard },
  { name: "cohesion", title: "Literature", cards: literatureCards },
  { name: "motifs", title: "Motifs", cards: motifCards },
];

/** @param {Source} source @param {import("../lib/link.js").Place} place */
export async function resultPage(source, place, signal) {
  const [result] = await Promise.all([source.search(place.request, signal), source.corpus()]);
  const corpus = await source.corpus(result.corpus.version);
  signal.throwIfAborted();
  const search = describe(source, { ...place.request, species: result.species }, result, corpus);
  if (source.live) amendLink({ request: search.request, corpus: place.corpus ?? corpus.version });

  const parts = followReport(search, signal);
  const pages = [
    { name: "hits", title: "Hits", draw: () => hitsPanel(search) },
    { name: "why", title: "Why", draw: () => eventually(whyCards(search), "Ranking the studies") },
    ...ANALYSES.map(({ name, title, cards }) => ({
      name,
      title,
      ready: parts.get(name).promise,
      draw: () =>
        eventually(
          parts.get(name).promise.then((report) => cards(search, report[name], report.search)),
          "Still working on this part",
        ),
    })),
    { name: "methods", title: "Methods", draw: () => methodsCards(search) },
  ];
  return h(
    "div.result",
    heading(search),
    place.corpus && place.corpus !== corpus.version && otherVersion(place.corpus, corpus.version),
    h("div.summary", verdictCard(search), queryCard(search)),
    tabs(pages, place.tab, (tab) => amendLink({ view: "search", tab })),
  );
}

/** @returns {Search} */
function describe(source, request, result, corpus) {
  const species = (name) => corpus.species.find((other) => other.name === name);
  const genes = [result.query.used, result.hits, result.groups.map((group) => group.hits)].flat(2);
  const names = new Map(genes.map((gene) => [gene.gene_id, geneName(gene)]));
  return {
    source,
    request,
    result,
    corpus,
    hitSpecies: (request.own_genes && species(result.node)) || species(result.species),
    nameOf: (geneId) => names.get(geneId) ?? geneId,
    change(changes) {
      const place = currentPlace();
      go({ view: "search", tab: place.tab, request: { ...place.request, ...changes } });
    },
  };
}

/** For each analysis, a promise of the report once it holds that part. */
function followReport({ source, request }, signal) {
  const parts = new Map(ANALYSES.map(({ name }) => [name, Promise.withResolvers()]));

  const top = request.all_hits ? ANALYSED_HITS : Math.min(request.top ?? 100, ANALYSED_HITS);
  const analysed = { ...request, top, all_hits: false };

  async function follow() {
    await painted();
    signal.throwIfAborted();
    for await (const report of source.report(analysed, signal)) {
      for (const [name, part] of parts) {
        const { detail, kind } = report.problems[name] ?? {};
        if (report[name]) part.resolve(report);
        if (kind)
          part.reject(Object.assign(new Error(detail), { missingData: kind === "missing_data" }));
      }
    }
    throw new Error("The report ended without this part. Search again.");
  }
  follow().catch((error) => parts.forEach((part) => part.reject(error)));
  return parts;
}

function heading({ source, request, result }) {
  const query = listed(result.query.used.map(geneName), 3);
  const { name, version } = result.corpus;
  return h(
    "header.title",
    h(
      "div",
      h("h1", `Genes that ${request.anticorrelated ? "move against" : "go with"} ${query}`),
      h(
        "p.hint",
        `${result.species} · ${result.method} method · corpus ${name}, version ${version}`,
      ),
    ),
    source.live &&
      h(
        "div.tools",
        h("a.button", { href: linkTo({ view: "edit", request }) }, "Edit search"),
        button("Copy link", () => copy(location.href, "Link")),
      ),
  );
}

const otherVersion = (then, now) =>
  notice(
    `This link was made on corpus version ${then}. The server now has version ${now}, ` +
      "so the result may differ from the one that was shared.",
  );

const hitsPanel = (search) =>
  h(
    "div.columns",
    h("div.stack", groupCards(search), hitsCard(search)),
    h("div.stack.beside", treeCard(search), curveCard(search)),
  );
