// Queries to try. Each is offered only if the corpus has its species.

const HUMAN = [9606];
const YEAST = [4932, 559292];
const FLY = [7227];
const WORM = [6239];

const EXAMPLES = [
  ["Proteasome", HUMAN, "PSMA1 PSMA2 PSMA3 PSMA5 PSMB1 PSMB2 PSMB3 PSMC1 PSMC2 PSMD1"],
  ["DNA replication", HUMAN, "MCM2 MCM3 MCM4 MCM6 PCNA POLA1 PRIM1 RFC4 FEN1 GINS2 CDC45"],
  ["Ribosome assembly", YEAST, "NOP1 NOP56 NOP58 UTP4 UTP13 RRP5 ERB1 NOP7 BRX1 DBP2 ENP1"],
  ["Citric acid cycle", FLY, "kdn mAcon1 Idh3a Idh3b SdhA SdhB Fum1 Mdh2"],
  ["Cilia", WORM, "osm-1 osm-5 osm-6 che-2 che-11 che-13 bbs-1 bbs-8"],
];

/** @returns {{title: string, species: string, genes: string[]}[]} */
export const examples = (corpus) =>
  EXAMPLES.flatMap(([title, taxa, genes]) => {
    const species = corpus.species.find(({ taxon }) => taxa.includes(taxon));
    return species ? { title, species: species.name, genes: genes.split(" ") } : [];
  });
