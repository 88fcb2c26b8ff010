// The offline report: the result view, on answers that were saved into the file.

import { bytesOf, unpack } from "./lib/packing.js";
import { route } from "./lib/router.js";
import { refusal } from "./lib/widgets.js";
import { resultPage } from "./result/page.js";

const packed = document.getElementById("answers").textContent;
const { report, files } = JSON.parse(await unpack(packed, "gzip"));

const reportAt = (node) => report.other_nodes.find(({ search }) => search.node === node) ?? report;
const saved = ({ part, table, format }, { result }) =>
  files[result.node][`${part}.${table}.${format}`];

/** @type {import("./result/search.js").Source} */
const file = {
  live: false,
  nodes: [report, ...report.other_nodes].map(({ search }) => search.node),
  corpus: async () => report.corpus,
  search: async ({ node }) => ({ request: reportAt(node).request, result: reportAt(node).search }),
  async analysis(part, { result }) {
    const { [part]: answer, problems } = part === "query_enrich" ? report : reportAt(result.node);
    if (answer) return answer;
    throw refusal(
      problems[part]?.cause || problems[part]?.detail || "The report does not hold it.",
    );
  },
  async aboutGene(part, species, geneId) {
    const view = report.genes.find((gene) => gene.species === species && gene.gene_id === geneId);
    if (view?.[part]) return view[part];
    throw refusal("The report holds none for this gene. It has them for the leading hits.");
  },
  hasFile: (wanted, search) => Boolean(saved(wanted, search)),
  async file(wanted, search) {
    const content = saved(wanted, search);
    return wanted.format === "xlsx" ? bytesOf(content) : content;
  },
};

route((place, signal) => resultPage(file, place, signal));
