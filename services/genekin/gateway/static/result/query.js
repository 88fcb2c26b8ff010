// The query as the search understood it. Genes can be added and removed here.

import { fill, h } from "../lib/dom.js";
import { nameProblems, namesWith } from "../lib/problems.js";
import { button, card, textButton } from "../lib/widgets.js";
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
    nameProblems(result.query, source.live && ((input, name) => replace(search, input, name))),
    source.live && addForm(search),
  );
}

function chip(search, gene) {
  const { source, result } = search;
  const name = geneName(gene);
  const remove = () => replace(search, gene.input);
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

/** Searches again with `name`, or nothing, in place of `input`. */
function replace({ request, result, change }, input, name) {
  const isDown = (gene) =>
    gene.side ? gene.side === "down" : request.down?.some((entry) => entry.includes(gene.input));
  const side = (down) => (gene) => Boolean(isDown(gene)) === down;
  const edited = (keep) => namesWith(result.query, input, name, keep);
  change({ genes: edited(side(false)), down: edited(side(true)) });
}

function addForm({ request, change }) {
  const input = h("input", {
    "aria-label": "Genes to add",
    placeholder: "Add genes",
    autocapitalize: "off",
    spellcheck: "false",
    required: true,
    "data-key": "add",
  });
  function add(event) {
    event.preventDefault();
    change({ genes: [...request.genes, input.value] });
  }
  return h("form.inline", { onsubmit: add }, input, h("button.button", "Add and search"));
}
