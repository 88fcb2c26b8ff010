// A box for a list of genes, pasted or uploaded. The server reads it, as it does for every client.

import { call } from "../api.js";
import { fill, h } from "../lib/dom.js";
import { button, failure, hint, notice, textButton } from "../lib/widgets.js";

const PAUSE_MS = 250;
// A request holds 16 MB, and base64 makes a file a third longer.
const LARGEST_FILE = 12e6;

/**
 * @param {object} options
 * @param {string} options.id
 * @param {string} options.label
 * @param {string[]} [options.names] What the box starts with.
 * @param {() => string} options.species Whose names to expect; may be empty.
 * @param {(names: string[], setNames: Function) => Promise<Node[]>} options.review Describes a list.
 * @param {(names: string[]) => void} [options.onDown] Takes the falling genes of a signed table.
 */
export function geneListField({
  id,
  label,
  placeholder,
  rows,
  names = [],
  species,
  review,
  onDown,
}) {
  const box = h("textarea", {
    id,
    rows,
    placeholder,
    spellcheck: "false",
    autocapitalize: "off",
    oninput: typed,
  });
  const picker = h("input", {
    type: "file",
    hidden: true,
    onchange: () => upload(picker.files[0]),
  });
  const status = h("div.reading", { "aria-live": "polite" });
  /** The box's text when it was last read, the server's answer, and what was sent to get it. */
  let known;
  let timer;
  let turn = 0;

  function set(genes, answer = { notes: [] }) {
    box.value = genes.join("\n");
    known = { ...answer, genes, text: box.value };
    refresh();
  }

  /** Sends text or a file. A table whose columns name different genes comes back as a question. */
  async function send(sent) {
    const answer = await call("read_gene_list", { ...sent, species: species() });
    if (!answer.columns.length) return { ...answer, sent };
    const question = "Several columns name different genes. Which is your list?";
    throw Object.assign(new Error(question), { columns: answer.columns, sent });
  }

  /** Reads a file, or a table in another way, and puts its names in the box. */
  async function load(sent) {
    const answer = await send(sent);
    if (sent.signed) onDown(answer.down);
    set(answer.genes, answer);
  }

  async function read() {
    const text = box.value;
    if (text === known.text) return known;
    if (!text.trim()) return { genes: [] };
    const answer = await send({ text });
    if (text === box.value) known = { ...answer, text };
    return read();
  }

  /** Shows what `work` gives, unless the user has moved on by then. */
  async function show(work) {
    clearTimeout(timer);
    const mine = ++turn;
    const content = await work().catch(problem);
    if (mine === turn) fill(status, content);
  }

  function refresh() {
    return show(async () => {
      const answer = await read();
      if (!answer.genes.length) return null;
      function setNames(genes) {
        set(genes);
        box.focus();
      }
      return [
        await review(answer.genes, setNames),
        answer.notes.map((note) => hint(note)),
        directionOffer(answer),
      ];
    });
  }

  const choices = (question, columns, choose) =>
    notice(
      h("span", question),
      h(
        "span.tools",
        columns.map((column) =>
          button(columnLabel(column), () => show(() => load(choose(column)))),
        ),
      ),
    );

  function directionOffer({ signed_columns, sent }) {
    if (!onDown || !signed_columns?.length || sent.signed) return null;
    return choices(
      "To tell up from down, take each gene's direction from",
      signed_columns,
      (signed) => ({ ...sent, signed }),
    );
  }

  function problem({ message, columns, sent }) {
    if (!columns) return failure(message);
    return choices(message, [...columns, "all"], (column) => ({ ...sent, column }));
  }

  function typed() {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  }

  function upload(file) {
    if (file) show(async () => load({ content: await base64(file) }));
    picker.value = "";
  }

  box.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    upload(event.dataTransfer.files[0]);
  });
  set(names);
  const element = h(
    "div.gene-list",
    h(
      "header",
      h("label.label", { for: id }, label),
      textButton("Upload a file", () => picker.click(), {
        "aria-label": `Upload a file: ${label}`,
      }),
    ),
    box,
    picker,
    status,
  );
  return { element, set, refresh, names: async () => (await read()).genes };
}

const columnLabel = (column) =>
  column === "all" ? "All of them" : column.replace(/^\d+$/, "Column $&");

function base64(file) {
  if (file.size > LARGEST_FILE) {
    throw new Error(`${file.name} is past the limit of 12 MB. Save the gene column alone.`);
  }
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1]);
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
}
