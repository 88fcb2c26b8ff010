// One gene's own view: why it is a hit, its orthologs, its partners and its likely functions.
// It has its own entry in the history, so that Back closes it.

import { amend, currentPlace, go } from "../lib/address.js";
import { geneEntry, termUrl } from "../lib/databases.js";
import { fill, h } from "../lib/dom.js";
import { numbers, table } from "../lib/table.js";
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
import { decimal, geneName, integer, listed, percent, spaced, tenths } from "../lib/words.js";
import { tieLine } from "./ties.js";

const SHORT = { pageSize: 8 };
const OPENED_HERE = "gene";

/** A gene's name, which opens its view. */
export const geneButton = (gene, species) =>
  button(geneName(gene), () => open(gene.gene_id, species), {
    class: "link gene",
    "aria-haspopup": "dialog",
  });

const open = (gene, of) => go({ ...currentPlace(), gene, of }, OPENED_HERE);

/** Adds a hit to the query by its id, since two genes can share a symbol. */
export function addButton({ source, request, result, hitSpecies, editGenes }, hit) {
  const fits = hitSpecies.name === result.species && !request.anticorrelated && !hit.in_query;
  const plus = (names) => [...new Set([...names, hit.gene_id])];
  const add = () =>
    editGenes(({ added, down }) => ({
      added: plus(added),
      ...(hit.side === "down" && { down: plus(down) }),
    }));
  return (
    source.live &&
    fits &&
    button("+", add, {
      class: "button round",
      title: "Add to the query and search again",
      "aria-label": `Add ${geneName(hit)} and search again`,
    })
  );
}

/** Opens the view that a place names, and closes any other. */
export function showGene(search, { gene: geneId, of }) {
  const species = search.corpus.species.find(({ name }) => name === of);
  const shown = document.querySelector("dialog.drawer[open]");
  if (shown && shown.dataset.gene === geneId) return;
  shown?.close();
  if (!geneId || !species) return;

  const dialog = h(
    "dialog.drawer",
    {
      "aria-labelledby": "gene-name",
      "data-gene": geneId,
      onclose() {
        dialog.remove();
        if (currentPlace().gene !== geneId) return;
        if (history.state === OPENED_HERE) history.back();
        else amend({ gene: null, of: null });
      },
      // Only the backdrop is the dialog itself: its content covers the rest.
      onclick: (event) => event.target === dialog && dialog.close(),
    },
    geneView(search, species, geneId, () => dialog.close()),
  );
  document.body.append(dialog);
  dialog.showModal();
}

function geneView(search, species, geneId, close) {
  const gene = search.gene(species.name, geneId) ?? { gene_id: geneId };
  const entry = geneEntry(geneId, species.taxon);
  const ask = (part, other) => search.source.aboutGene(part, species.name, geneId, other);
  const section = (title, content) => h("section", h("h3", title), content);
  const later = (title, draw) => section(title, eventually(draw, "Looking up"));
  return h(
    "div.stack",
    h(
      "div.title",
      h(
        "div",
        h("h2", { id: "gene-name" }, geneName(gene)),
        gene.description && h("p", gene.description),
        hint(`${species.name} · ${geneId} · `, outsideLink(entry.name, entry.url)),
      ),
      button("Close", close, { autofocus: true }),
    ),
    gene.rank &&
      section(`Rank ${integer(gene.rank)} ${listOf(search, gene)}`, evidence(search, gene)),
    gene.ties?.length > 0 &&
      section(
        "Already known",
        gene.ties.map((tie) => tieLine(search, tie)),
      ),
    species.analyses.includes("predict") &&
      later("Likely functions", async () => predictionsTable(await ask("predictions"))),
    later("Orthologs", async () => orthologsTable(await ask("orthologs"))),
    species.studies.length > 0 &&
      later("Conserved partners", async () =>
        (await ask("orthologs")).length
          ? partners(await ask("partners"), search.source.live && ask)
          : nothing("Finding partners takes an ortholog."),
      ),
  );
}

function listOf({ result }, hit) {
  if (result.known_hits.includes(hit)) return "with prior knowledge";
  const group = result.groups.findIndex(({ hits }) => hits.includes(hit));
  if (group >= 0) return `in group ${group + 1}`;
  return result.hits.includes(hit) ? "in this search" : "of all genes";
}

const PLACE_COLUMNS = [
  numbers("Rank", (row) => row.rank, integer, { highFirst: false }),
  numbers("Percentile", (row) => row.percentile, tenths),
];

function evidence({ nameOf }, hit) {
  const supporters = hit.supported_by.map(
    ({ gene_id, share }) => `${nameOf(gene_id)} (${percent(share)})`,
  );
  const kind = {
    title: "Kind of evidence",
    value: (row) => row.kind,
    cell: (row) => h("div.gene-line", row.kind, row.supports && badge("supports it")),
  };
  const there = [
    { title: "Species", value: (row) => row.species },
    { title: "Gene there", value: geneName },
  ];
  const names = (geneIds) => listed(geneIds.map(nameOf), 12);
  return [
    supporters.length > 0 && hint(`Its main support comes from ${listed(supporters)}.`),
    hit.paralog_of.length > 0 && hint(`It is a paralog of ${names(hit.paralog_of)}.`),
    hit.near.length > 0 && hint(`It lies close to ${names(hit.near)} in the genome.`),
    hit.most_expressed_in && hint(`It is most expressed in ${hit.most_expressed_in}.`),
    hit.kinds.length > 0 && table("Rank by each kind", [kind, ...PLACE_COLUMNS], hit.kinds),
    hit.evidence.length > 0 &&
      table("Rank in each species", [...there, ...PLACE_COLUMNS], hit.evidence),
  ];
}

export const termCell = ({ id, name, namespace }) => [
  outsideLink(name, termUrl(id)),
  h("div.hint", `${id} · ${spaced(namespace)}`),
];

function predictionsTable(predictions) {
  if (!predictions.length) return nothing("Its neighbours suggest no function.");
  const columns = [
    {
      title: "GO term",
      kind: "prose",
      value: (term) => term.name,
      cell: (term) => [termCell(term), term.known ? "already annotated" : badge("new")],
    },
    {
      title: "How often right",
      help: "Among such predictions for genes whose annotations were withheld",
      highFirst: true,
      value: (term) => term.precision,
      cell: (term) => [bar(term.precision), percent(term.precision)],
    },
    numbers("Voters", (term) => term.voters, integer, {
      spare: true,
      help: "The gene's neighbours that have the term",
    }),
  ];
  return table("Likely functions", columns, predictions, { pageSize: 5 });
}

function orthologsTable(orthologs) {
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

/** With `ask`, another second species can be chosen. */
function partners(first, ask) {
  const list = h("div", partnersTable(first));
  const show = (other) =>
    fill(
      list,
      eventually(async () => partnersTable(await ask("partners", other)), "Comparing species"),
    );
  const choice = select(first.possible_species, first.with_species, {
    disabled: !ask,
    onchange: (event) => show(event.target.value),
  });
  return h(
    "div.partners",
    h("div.controls", field("Genes that follow it here and in", choice)),
    list,
  );
}

function partnersTable({ species, with_species, partners, notes }) {
  const side = (title, key) => ({
    title,
    value: (row) => geneName(row[key]),
    cell: (row) => [h("b", geneName(row[key])), h("div.hint", `r = ${decimal(row[key].r)}`)],
  });
  const columns = [
    { title: "Rank", kind: "number", value: (row) => row.rank },
    side(species, "gene"),
    side(with_species, "ortholog"),
    {
      title: "Description",
      kind: "prose",
      spare: true,
      cell: (row) => h("span.hint", row.gene.description),
    },
  ];
  return [
    partners.length
      ? table("Conserved partners", columns, partners, SHORT)
      : nothing("No gene follows it in both species."),
    notes.map((note) => hint(note)),
  ];
}
