// What the server searches: species, studies, samples, and what the build did to them.

import { h } from "./lib/dom.js";
import { table } from "./lib/table.js";
import { badge, card, hint, keyFigures } from "./lib/widgets.js";
import { count, integer, spaced } from "./lib/words.js";

const ANALYSES = {
  identify: "by sequence",
  enrich: "GO terms",
  predict: "predictions",
  cohesion: "literature",
};

const numeric = (title, value) => ({
  title,
  kind: "number",
  highFirst: true,
  value,
  cell: (row) => integer(value(row)),
});

const SPECIES_COLUMNS = [
  {
    title: "Species",
    value: (species) => species.name,
    cell: ({ name, taxon }) => [h("b", name), taxon && h("div.hint", `NCBI taxon ${taxon}`)],
  },
  numeric("Genes", (species) => species.genes),
  numeric("Measured", (species) => species.measured_genes),
  numeric("With orthologs", (species) => species.genes_with_orthologs),
  numeric("Studies", (species) => species.studies.length),
  numeric("Samples", (species) => species.samples),
  {
    title: "Analyses",
    kind: "prose",
    cell: ({ analyses }) =>
      h(
        "div.tools",
        analyses.map((name) => badge(ANALYSES[name] ?? name)),
      ),
  },
];

const STUDY_COLUMNS = [
  {
    title: "Study and source",
    kind: "prose",
    value: (study) => study.name,
    cell: ({ name, title, tags }) => [
      h(
        "div.gene-line",
        h("b", name),
        tags.map((tag) => badge(tag)),
      ),
      h("div.hint", title),
    ],
  },
  { title: "Species", value: (study) => study.species },
  numeric("Samples", (study) => study.samples),
  numeric("Genes", (study) => study.genes),
  {
    title: "Values",
    kind: "prose",
    value: (study) => study.values,
    cell: (study) => [spaced(study.values), h("div.hint", study.transform)],
  },
];

const SOURCE_COLUMNS = [
  { title: "File", kind: "prose", value: (source) => source.path },
  { title: "SHA-256, first 16 digits", value: (source) => source.sha256.slice(0, 16) },
];

export function corpusPage(corpus) {
  const { species } = corpus;
  const studies = species.flatMap(({ name, studies }) =>
    studies.map((study) => ({ ...study, species: name })),
  );
  const notes = [
    ...corpus.notes,
    ...species.flatMap(({ name, notes }) => notes.map((note) => `${name}: ${note}`)),
  ];
  return h(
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
        [integer(species.reduce((sum, { samples }) => sum + samples, 0)), "samples"],
      ]),
    ),
    card({ title: "Species" }, table("Species", SPECIES_COLUMNS, species)),
    card({ title: "Studies" }, table("Studies", STUDY_COLUMNS, studies)),
    card({ title: "Source files" }, table("Source files", SOURCE_COLUMNS, corpus.sources)),
    notes.length > 0 &&
      card(
        { title: "What the build merged, inferred or left out" },
        h(
          "details",
          { open: notes.length <= 10 },
          h("summary", count(notes.length, "note")),
          h(
            "ul.notes",
            notes.map((note) => h("li", note)),
          ),
        ),
      ),
  );
}
