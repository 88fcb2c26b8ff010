// What the server searches: species, studies, networks, and what the build did to them.

import { studyUrl } from "./lib/databases.js";
import { fill, h } from "./lib/dom.js";
import { allStudies, assayOf, holdings, lacks, samplesIn } from "./lib/holdings.js";
import { newMemory, numbers, table } from "./lib/table.js";
import {
  badge,
  card,
  filterBox,
  hint,
  keyFigures,
  noteList,
  nothing,
  outsideLink,
} from "./lib/widgets.js";
import { count, integer, matches, spaced } from "./lib/words.js";

const SPARE = { spare: true };

const SPECIES_COLUMNS = [
  {
    title: "Species",
    value: (species) => species.name,
    cell: ({ name, taxon }) => [h("b", name), taxon && h("div.hint", `NCBI taxon ${taxon}`)],
  },
  {
    title: "Evidence, and what it lacks",
    kind: "prose",
    cell: (species) => [
      h(
        "div.tools",
        species.kinds.map((kind) => badge(kind)),
      ),
      lacks(species).length > 0 && h("div.hint", `Lacks ${lacks(species).join("; ")}.`),
    ],
  },
  numbers("Genes", (species) => species.genes, integer, SPARE),
  numbers("Studies", (species) => species.studies.length, integer, SPARE),
  numbers("Samples", (species) => species.samples, integer, SPARE),
  numbers("Measured", (species) => species.measured_genes, integer, SPARE),
  numbers("With orthologs", (species) => species.genes_with_orthologs, integer, SPARE),
  numbers("Papers", (species) => species.papers, integer, SPARE),
];

/** A study's or a network's name, which links to where it came from. */
export function sourceCell(entry) {
  const url = studyUrl(entry);
  return [
    h(
      "div.gene-line",
      h("b", url ? outsideLink(entry.name, url) : entry.name),
      entry.tags?.map((tag) => badge(tag)),
    ),
    h("div.hint", [entry.title, entry.source].filter(Boolean).join(" · ")),
  ];
}

const SPECIES = { title: "Species", value: (entry) => entry.species };

const STUDY_COLUMNS = [
  { title: "Study and source", kind: "prose", value: (study) => study.name, cell: sourceCell },
  SPECIES,
  { title: "Assay", value: assayOf, spare: true },
  numbers("Samples", (study) => study.samples, integer, SPARE),
  numbers("Genes", (study) => study.genes, integer, SPARE),
  {
    title: "Values",
    kind: "prose",
    spare: true,
    value: (study) => study.values,
    cell: (study) => [spaced(study.values), h("div.hint", study.transform)],
  },
];

const NETWORK_COLUMNS = [
  { title: "Network and source", kind: "prose", value: ({ name }) => name, cell: sourceCell },
  SPECIES,
  numbers("Interactions", (network) => network.interactions, integer, SPARE),
  numbers("Genes", (network) => network.genes, integer, SPARE),
];

const FILE_COLUMNS = [
  { title: "File", kind: "prose", value: (source) => source.path },
  { title: "SHA-256, first 16 digits", value: (source) => source.sha256.slice(0, 16) },
];

/** @returns {import("./lib/router.js").View} */
export function corpusPage(corpus) {
  const { species } = corpus;
  const studies = allStudies(corpus);
  const networks = species.flatMap(({ name, networks }) =>
    networks.map((network) => ({ ...network, species: name })),
  );
  const element = h(
    "div.corpus.stack",
    h(
      "header.title",
      h(
        "div",
        h("h1", `The ${corpus.name} corpus`),
        hint(`Version ${corpus.version}. Every result and link names the version that answered.`),
      ),
      keyFigures([
        [integer(species.length), "species"],
        [integer(studies.length), "studies"],
        [integer(samplesIn(studies)), "samples"],
      ]),
    ),
    h("p.readable", holdings(corpus)),
    card({ title: "Species" }, table("Species", SPECIES_COLUMNS, species)),
    studiesCard(studies),
    networks.length > 0 &&
      card({ title: "Interaction networks" }, table("Networks", NETWORK_COLUMNS, networks)),
    card(
      { title: "Source files" },
      table("Source files", FILE_COLUMNS, corpus.sources, { pageSize: 10 }),
    ),
    notesCard(corpus),
  );
  return { element };
}

export const studyMatches = (typed, study) =>
  matches(typed, study.name, study.title, study.source, study.species, assayOf(study), study.tags);

function studiesCard(studies) {
  const list = h("div");
  const memory = newMemory();
  function draw(typed) {
    const shown = studies.filter((study) => studyMatches(typed, study));
    memory.write({ page: 1 });
    return fill(
      list,
      shown.length
        ? table("Studies", STUDY_COLUMNS, shown, { memory })
        : nothing("No study matches."),
    );
  }
  const tools = filterBox("Filter the studies", "Tissue, species, assay or source", draw);
  return card({ title: "Studies" }, h("div.controls", tools), draw(""));
}

function notesCard({ notes: general, species }) {
  const notes = [
    ...general,
    ...species.flatMap(({ name, notes }) => notes.map((note) => `${name}: ${note}`)),
  ];
  if (!notes.length) return null;
  return card(
    { title: "What the build merged, inferred or left out" },
    h(
      "details",
      { open: notes.length <= 10 },
      h("summary", count(notes.length, "note")),
      noteList(notes),
    ),
  );
}
