// The offline report: the result view, on answers that were saved into the file.

import { route } from "./lib/router.js";
import { resultPage } from "./result/page.js";

const saved = JSON.parse(document.getElementById("answers").textContent);

const isSavedNode = (node) => !saved.nodes.some((other) => other.node === node);

/** @type {import("./result/page.js").Source} */
const file = {
  live: false,
  lacksParalogs: saved.request.hide_paralogs,
  corpus: async () => saved.corpus,
  async search({ node, hide_paralogs }) {
    const result = saved.nodes.find((other) => other.node === node) ?? saved.report.search;
    return {
      ...result,
      hits: result.hits.filter((hit) => !(hide_paralogs && hit.paralog_of.length)),
    };
  },
  async *report() {
    yield saved.report;
  },
  async explain() {
    if (saved.explain) return saved.explain;
    throw Object.assign(new Error(saved.report.problems.explain.detail), { missingData: true });
  },
  // Of the searches, only the one that was asked for is saved as a table.
  hasTable: ({ method, table, request: { node, hide_paralogs } }) =>
    `${method} ${table}` in saved.tables &&
    (method !== "search" || (isSavedNode(node) && hide_paralogs === saved.request.hide_paralogs)),
  table: async ({ method, table }, format) =>
    Uint8Array.from(atob(saved.tables[`${method} ${table}`][format]), (byte) => byte.charCodeAt(0)),
};

route((place, signal) => {
  const { node = saved.request.node, hide_paralogs = saved.request.hide_paralogs } = place.request;
  const own_genes = saved.request.own_genes && isSavedNode(node);
  const request = { ...saved.request, node, hide_paralogs, own_genes };
  return resultPage(file, { ...place, request }, signal);
});
