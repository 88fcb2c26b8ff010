// One gene's own view: why it is a hit, its orthologs, its partners and its likely functions.

import { geneEntry } from "../lib/databases.js";
import { fill, h } from "../lib/dom.js";
import { table } from "../lib/table.js";
import {
  badge,
  bar,
  button,
  eventually,
  field,
  hint,
  nothing,
  outsideLink,
  select,
} from "../lib/widgets.js";
import { decimal, geneName, integer, listed, percent } from "../lib/words.js";
import { termCell } from "./terms.js";

const SHORT = { pageSize: 8 };

/** A gene's name, which opens its view. @param {import("./page.js").Search} search */
export const geneButton = (search, gene, species) =>
  button(geneName(gene), () => openGene(search, gene, species), {
    class: "link gene",
    "aria-haspopup": "dialog",
  });

function openGene(search, gene, species) {
  const { source, corpus, result } = search;
  const { taxon, analyses } = corpus.species.find(({ name }) => name === species);
  const entry = geneEntry(gene.gene_id, taxon);
  const hit = gene.evidence ? gene : result.hits.find(({ gene_id }) => gene_id === gene.gene_id);
  const request = { species, genes: [gene.gene_id] };
  const found = source.live && source.call("orthologs", request);
  const section = (title, content) => h("section", h("h3", title), content);
  const dialog = h(
    "dialog.drawer",
    {
      "aria-labelledby": "gene-name",
      onclose: () => dialog.remove(),
      // Only the backdrop is the dialog itself: its content covers the rest.
      onclick: (event) => event.target === dialog && dialog.close(),
    },
    h(
      "div.stack",
      h(
        "div.title",
        h(
          "div",
          h("h2", { id: "gene-name" }, geneName(gene)),
          hit && h("p", hit.description),
          hint(`${species} · ${gene.gene_id} · `, outsideLink(entry.name, entry.url)),
        ),
        button("Close", () => dialog.close(), { autofocus: true }),
      ),
      hit && section(`Rank ${integer(hit.rank)} in this search`, evidence(search, hit)),
      source.live && [
        analyses.includes("predict") &&
          section("Likely functions", eventually(predictions(source, request), "Predicting")),
        section("Orthologs", eventually(found.then(orthologsTable), "Looking up")),
        section(
          "Conserved partners",
          eventually(
            found.then(({ orthologs }) =>
              orthologs.length
                ? partners(source, request)
                : nothing("Finding partners takes an ortholog."),
            ),
            "Looking up",
          ),
        ),
      ],
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}

function evidence({ nameOf }, hit) {
  const supporters = hit.supported_by.map(
    ({ gene_id, share }) => `${nameOf(gene_id)} (${percent(share)})`,
  );
  const columns = [
    { title: "Species", value: (row) => row.species },
    { title: "Gene there", value: geneName },
    { title: "Rank", kind: "number", value: (row) => row.rank, cell: (row) => integer(row.rank) },
    {
      title: "Percentile",
      kind: "number",
      highFirst: true,
      value: (row) => row.percentile,
      cell: (row) => decimal(row.percentile, 1),
    },
  ];
  return [
    supporters.length > 0 && hint(`Its main support comes from ${listed(supporters)}.`),
    hit.paralog_of.length > 0 &&
      hint(`It is a paralog of ${listed(hit.paralog_of.map(nameOf), 12)}.`),
    hit.evidence.length > 0 && table("Rank in each species", columns, hit.evidence),
  ];
}

async function predictions(source, request) {
  const { predictions } = await source.call("predict", request);
  if (!predictions.length) return nothing("Its neighbours suggest no function.");
  const columns = [
    { title: "GO term", kind: "prose", value: (term) => term.name, cell: termCell },
    {
      title: "Status",
      value: (term) => (term.known ? "known" : "new"),
      cell: (term) => (term.known ? "known" : badge("new")),
    },
    {
      title: "How often right",
      help: "For genes whose annotations were withheld",
      highFirst: true,
      value: (term) => term.precision,
      cell: (term) => [bar(term.precision), percent(term.precision)],
    },
  ];
  return table("Likely functions", columns, predictions, { pageSize: 5 });
}

function orthologsTable({ orthologs }) {
  if (!orthologs.length) return nothing("It has no ortholog in this corpus.");
  const name = (row) => row.ortholog_symbol || row.ortholog_id;
  const columns = [
    { title: "Species", value: (row) => row.species },
    {
      title: "Ortholog",
      kind: "prose",
      value: name,
      cell: (row) => [
        h("div.gene-line", h("b", name(row)), row.best && badge("best")),
        h("div.hint", row.description),
      ],
    },
  ];
  return table("Orthologs", columns, orthologs, SHORT);
}

function partners(source, request) {
  const place = h("div");
  const correlate = (gene) => [h("b", geneName(gene)), h("div.hint", `r = ${decimal(gene.r)}`)];

  async function draw(other) {
    const answer = await source.call("partners", { ...request, with_species: other });
    const columns = [
      { title: "Rank", kind: "number", value: (row) => row.rank },
      {
        title: answer.species,
        value: (row) => geneName(row.gene),
        cell: (row) => correlate(row.gene),
      },
      {
        title: answer.with_species,
        value: (row) => geneName(row.ortholog),
        cell: (row) => correlate(row.ortholog),
      },
      { title: "Description", kind: "prose", cell: (row) => h("span.hint", row.gene.description) },
    ];
    const choice = select(
      answer.possible_species.map((name) => [name, name]),
      answer.with_species,
      {
        onchange: async (event) => {
          await show(event.target.value);
          place.querySelector("select")?.focus();
        },
      },
    );
    return h(
      "div.partners",
      h("div.controls", field("Genes that follow it here and in", choice)),
      answer.partners.length
        ? table("Conserved partners", columns, answer.partners, SHORT)
        : nothing("No gene follows it in both species."),
      answer.notes.map((note) => hint(note)),
    );
  }
  function show(other) {
    const drawn = draw(other);
    fill(place, eventually(drawn, "Comparing species"));
    return drawn.catch(() => {});
  }
  show();
  return place;
}
