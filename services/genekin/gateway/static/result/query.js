// The query as the search understood it. Genes can be added and removed here.

import { fill, h } from "../lib/dom.js";
import { nameProblems } from "../lib/problems.js";
import { button, card, textButton, toast } from "../lib/widgets.js";
import { count, geneName, integer } from "../lib/words.js";
import { geneButton } from "./gene.js";

const SHOWN = 24;

/** @param {import("./page.js").Search} search */
export function queryCard(search) {
  const { source, result } = search;
  const { used } = result.query;
  const chips = h("ul.chips");
  const drawChips = (most) =>
    fill(
      chips,
      used.slice(0, most).map((gene) => chip(search, gene)),
      used.length > most &&
        h(
          "li.more",
          textButton(`Show all ${integer(used.length)}`, () => drawChips(Infinity)),
        ),
    );
  drawChips(SHOWN);

  const heldOut = used.some((gene) => gene.held_out_rank != null);
  return card(
    {
      title: `Your ${count(used.length, "gene")}`,
      about:
        heldOut &&
        "The number is the gene's rank in a search that left it out. A large one is a poor fit.",
    },
    chips,
    nameProblems(result.query, source.live && ((input, name) => replace(search, [input], name))),
    source.live && addForm(search),
  );
}

function chip(search, gene) {
  const { source, result } = search;
  const name = geneName(gene);
  const remove = () => replace(search, [gene.input, ...repeats(search)]);
  return h(
    "li.chip",
    geneButton(search, gene, result.species),
    gene.side === "down" && h("span.rank", "down"),
    gene.held_out_rank != null && h("span.rank", integer(gene.held_out_rank)),
    source.live &&
      result.query.used.length > 1 &&
      button("×", remove, { class: "remove", "aria-label": `Remove ${name} and search again` }),
  );
}

/** Repeats go with a removed gene, or one of them would bring it back. */
const repeats = ({ result }) =>
  result.query.unused
    .filter(
      ({ reason, input }) =>
        reason === "duplicate" && !result.query.used.some((gene) => gene.input === input),
    )
    .map(({ input }) => input);

/** Searches again with `name`, or nothing, in place of `inputs`. */
function replace({ request, change }, inputs, name) {
  const edited = (names = []) =>
    names.flatMap((old) => (inputs.includes(old) ? (name ?? []) : old));
  change({ genes: edited(request.genes), down: edited(request.down) });
}

function addForm({ source, request, change }) {
  const input = h("input", {
    "aria-label": "Genes to add",
    placeholder: "Add genes",
    autocapitalize: "off",
    spellcheck: "false",
    required: true,
    "data-key": "add",
  });
  async function add(event) {
    event.preventDefault();
    try {
      const { genes } = await source.call("read_gene_list", {
        species: request.species,
        text: input.value,
      });
      change({ genes: [...request.genes, ...genes] });
    } catch (error) {
      toast(error.message);
    }
  }
  return h("form.inline", { onsubmit: add }, input, h("button.button", "Add and search"));
}
