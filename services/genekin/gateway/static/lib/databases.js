// Where a gene's database entry is, judged by the form of its id.

const DATABASES = [
  [/^\d+$/, "NCBI Gene", "https://www.ncbi.nlm.nih.gov/gene/"],
  [/^ENS[A-Z]*G\d+$/, "Ensembl", "https://www.ensembl.org/id/"],
  [/^FBgn\d+$/, "FlyBase", "https://flybase.org/reports/"],
  [/^WBGene\d+$/, "WormBase", "https://wormbase.org/species/c_elegans/gene/"],
  [/^Y[A-P][LR]\d{3}[WC](-[A-Z])?$/, "SGD", "https://www.yeastgenome.org/locus/"],
  [/^AT[1-5CM]G\d{5}$/, "TAIR", "https://www.arabidopsis.org/locus?name="],
];

/** @returns {{name: string, url: string}} For an id of no known form, a search at NCBI. */
export function geneEntry(geneId, taxon) {
  const known = DATABASES.find(([form]) => form.test(geneId));
  if (known) return { name: known[1], url: known[2] + geneId };
  const term = encodeURIComponent(taxon ? `${geneId} AND txid${taxon}[Organism]` : geneId);
  return { name: "NCBI Gene", url: `https://www.ncbi.nlm.nih.gov/gene/?term=${term}` };
}

export const termUrl = (id) => `https://amigo.geneontology.org/amigo/term/${encodeURI(id)}`;

export const paperUrl = (id) => `https://pubmed.ncbi.nlm.nih.gov/${encodeURIComponent(id)}/`;
