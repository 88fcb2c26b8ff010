// A methods paragraph for a paper, and the request that repeats the search.

import { inUse } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { allStudies, assayOf, studyWords } from "../lib/holdings.js";
import { evidenceWords } from "../lib/options.js";
import { button, card, copy } from "../lib/widgets.js";
import { count, geneName, listed, percent, probability } from "../lib/words.js";
import { textFileButton } from "./downloads.js";

const METHODS = {
  network:
    "the network method, which scores each gene's similarity to the query in whitened profiles",
  msgr: "the MSGR method, which ranks genes by co-expression with the query in each species and merges the rankings along the species tree",
};
const NAMED = 20;

/** @param {import("./search.js").Search} search */
export function methodsCards(search) {
  const text = [querySentences, evidenceSentences, listSentences]
    .flatMap((sentences) => sentences(search))
    .filter(Boolean)
    .join(" ");
  const request = JSON.stringify(Object.fromEntries(inUse(search.request)));
  return h(
    "div.stack.readable",
    card(
      {
        title: "For your paper",
        tools: [
          button("Copy", () => copy(text, "Paragraph"), { class: "button small" }),
          textFileButton(search, "Text", "methods.txt", () => text),
        ],
      },
      h("p.methods", text),
    ),
    card(
      {
        title: "To repeat this search",
        about: "Send this request to a genekin server at POST /v1/search.",
        tools: textFileButton(search, "JSON", "request.json", () => request),
      },
      h("pre", { tabindex: 0 }, request),
    ),
  );
}

const named = (genes) => listed(genes.map(geneName), NAMED);

function querySentences({ request, result, cutoffs, nameOf }) {
  const { query, refinement, species, method } = result;
  const software = document.querySelector("meta[name=generator]").content;
  const down = query.used.filter((gene) => gene.side === "down");
  const added = query.used.filter(
    (gene) => gene.added && !refinement?.added.includes(gene.gene_id),
  );
  const unused = query.unused.filter(({ reason }) => reason !== "duplicate");
  const passed = [
    cutoffs.max_padj && `an adjusted P below ${cutoffs.max_padj}`,
    cutoffs.min_fold && `a fold change of at least ${cutoffs.min_fold}`,
  ].filter(Boolean);
  const refined = (geneIds) => (geneIds.length ? listed(geneIds.map(nameOf), NAMED) : "no gene");
  return [
    `Genes that ${request.anticorrelated ? "move against" : "go with"} a query of ${count(query.used.length, `${species} gene`)} (${named(query.used)}) were ranked with ${software}, using ${METHODS[method]}.`,
    query.terms.length &&
      `The query was drawn from the genes annotated to ${listed(query.terms.map(({ id, name }) => `${name} (${id})`))}.`,
    passed.length &&
      `The query was drawn from the ${cutoffs.passed ? `strongest of the ${count(Number(cutoffs.passed), "row")}` : "rows"} of a table with ${listed(passed)}.`,
    down.length && `${named(down)} entered as going down.`,
    added.length && `${named(added)} came from earlier hits, and voted without being tested.`,
    unused.length && `${count(unused.length, "further name")} could not be used.`,
    refinement &&
      `Refinement dropped ${refined(refinement.dropped)}, and added ${refined(refinement.added)}.`,
  ];
}

/** The species whose evidence reaches the node. */
function speciesUnder({ nodes, node, missing_species }) {
  const under = (name) => [
    name,
    ...nodes.filter(({ parent }) => parent === name).flatMap((child) => under(child.name)),
  ];
  return under(node).filter((name) => !missing_species.includes(name));
}

function studiesUsed({ request: { study = [], tag = [] }, result, corpus }) {
  const isAmong = (names, name) =>
    names.some((other) => other.toLowerCase() === name.toLowerCase());
  const isChosen = ({ name, tags }) =>
    !(study.length + tag.length) || isAmong(study, name) || tags.some((own) => isAmong(tag, own));
  const species = speciesUnder(result);
  const expressionOnly = result.evidence === "expression" || result.method === "msgr";
  return allStudies(corpus).filter(
    (one) =>
      species.includes(one.species) &&
      isChosen(one) &&
      (!expressionOnly || assayOf(one) === "expression"),
  );
}

function evidenceSentences(search) {
  const { request, result, corpus } = search;
  const studies = studiesUsed(search);
  const chosen = request.study?.length || request.tag?.length;
  const borrows = studies.some(({ species }) => species !== result.species);
  const prior = result.kinds.filter((kind) => kind.prior_knowledge).map(({ kind }) => kind);
  const words = { networks: "interaction networks", papers: "shared papers" };
  return [
    `The evidence was ${studyWords(studies)} from the ${corpus.name} corpus, version ${corpus.version}${borrows ? ", carried between species by orthologs" : ""}.`,
    chosen &&
      `The search was kept to ${listed(
        studies.map(({ name }) => name),
        NAMED,
      )}.`,
    result.node !== "combined" &&
      `The list is that of the ${result.node} node of the species tree.`,
    result.evidence === "all"
      ? `Prior knowledge (${listed(prior.map((kind) => words[kind] ?? kind))}) entered the ranking too.`
      : "No interaction network, paper or annotation entered the ranking.",
    request.ranking?.length &&
      `It was merged with an external ranking of ${count(request.ranking.length, "name")}.`,
  ];
}

/** What the hits were kept to, each as a noun. @param {import("./search.js").Search} search */
export const filtersOf = ({ request }) =>
  [
    request.candidates?.length && `genes among ${count(request.candidates.length, "candidate")}`,
    request.coding_only && "protein-coding genes",
    request.gene_type?.length && `genes of type ${request.gene_type.join(" or ")}`,
    request.region && `genes in ${request.region}`,
    request.expressed_in && `genes expressed in ${request.expressed_in}`,
    request.hide_paralogs && "genes that are no paralogs of the query",
  ].filter(Boolean);

function listSentences(search) {
  const { request, result, hitSpecies } = search;
  const { confidence, groups, outliers } = result;
  const filters = filtersOf(search);
  return [
    filters.length && `Hits were kept to ${listed(filters)}.`,
    `The list has ${count(result.hits.length, `${hitSpecies.name} gene`)}, query genes ${request.include_query ? "included" : "excluded"}.`,
    request.split &&
      `The query was split into ${count(groups.length, "coherent group")}, with ${count(outliers.length, "outlier")}.`,
    request.background?.length &&
      `GO terms of the query were tested against a background of ${count(request.background.length, "name")}.`,
    confidence?.average_precision != null &&
      `In cross-validation over ${count(confidence.families, "gene family", "gene families")}, ${evidenceWords(confidence.evidence || result.evidence)} recovered withheld query genes with an average precision of ${percent(confidence.average_precision)} (${percent(confidence.chance_precision)} by chance${confidence.p_value == null ? "" : `; P = ${probability(confidence.p_value)}`}).`,
  ];
}
