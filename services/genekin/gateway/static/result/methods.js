// A methods paragraph for a paper, and the request that repeats the search.

import { h } from "../lib/dom.js";
import { saveButton } from "../lib/files.js";
import { button, card, copy } from "../lib/widgets.js";
import { count, geneName, integer, listed, percent, probability } from "../lib/words.js";

const METHODS = {
  network:
    "the network method, which scores each gene's similarity to the query in whitened expression profiles, joined across species through orthologs",
  msgr: "the MSGR method, which ranks genes by co-expression with the query in each species and merges the rankings along the species tree",
};

/** @param {import("./page.js").Search} search */
export function methodsCards(search) {
  const text = paragraph(search);
  const request = JSON.stringify(search.request);
  return h(
    "div.stack.readable",
    card(
      {
        title: "For your paper",
        tools: [
          button("Copy", () => copy(text, "Paragraph"), { class: "button small" }),
          saveButton("Text", "methods.txt", () => text),
        ],
      },
      h("p.methods", text),
    ),
    card(
      {
        title: "To repeat this search",
        about: "Send this request to a genekin server at POST /v1/search.",
        tools: saveButton("JSON", "request.json", () => request),
      },
      h("pre", { tabindex: 0 }, request),
    ),
  );
}

function paragraph({ request, result, corpus }) {
  const { query, confidence, refinement } = result;
  const measured = corpus.species.filter(({ studies }) => studies.length);
  const total = (size) => measured.reduce((sum, species) => sum + size(species), 0);
  const down = query.used.filter((gene) => gene.side === "down");
  const unused = query.unused.filter(({ reason }) => reason !== "duplicate");
  const sentences = [
    `Genes ${request.anticorrelated ? "anticorrelated" : "co-expressed"} with a query of ${count(query.used.length, `${result.species} gene`)} (${listed(query.used.map(geneName), 20)}) were ranked with genekin, using ${METHODS[result.method]}.`,
    down.length && `${count(down.length, "query gene")} entered with a negative sign.`,
    unused.length && `${count(unused.length, "further name")} could not be used.`,
    `The corpus (${corpus.name}, version ${corpus.version}) held ${count(
      total((species) => species.samples),
      "sample",
    )} in ${count(
      total((species) => species.studies.length),
      "study",
      "studies",
    )} of ${listed(measured.map(({ name }) => name))}.`,
    (request.study?.length || request.tag?.length) &&
      `Only studies named or tagged ${listed([request.study ?? [], request.tag ?? []].flat())} were used.`,
    result.node === "combined"
      ? "Evidence from all species was combined."
      : `The list is that of the ${result.node} node of the species tree.`,
    request.ranking?.length &&
      `It was merged with an external ranking of ${count(request.ranking.length, "gene")}.`,
    refinement &&
      `Refinement dropped ${count(refinement.dropped.length, "query gene")} and added ${integer(refinement.added.length)}.`,
    request.split &&
      `The query was split into ${count(result.groups.length, "coherent group")}, with ${count(result.outliers.length, "outlier")}.`,
    request.hide_paralogs && "Paralogs of query genes were removed from the hits.",
    request.coding_only && "Only protein-coding hits were kept.",
    confidence?.average_precision != null &&
      `In cross-validation over ${count(confidence.families, "gene family", "gene families")}, withheld query genes were recovered with an average precision of ${percent(confidence.average_precision)} (${percent(confidence.chance_precision)} by chance${confidence.p_value == null ? "" : `; P = ${probability(confidence.p_value)}`}).`,
  ];
  return sentences.filter(Boolean).join(" ");
}
