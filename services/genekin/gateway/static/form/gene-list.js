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
 * @param {(names: string[], replace: Function) => Promise<Node[]>} options.review Describes a list.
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
  /** The last text that was read, and what was made of it. */
  let known;
  let timer;
  let turn = 0;

  function set(genes, notes = []) {
    box.value = genes.join("\n");
    known = { text: box.value, genes, notes };
    refresh();
  }

  /** Sends text or a file. A table that leaves a choice of columns comes back as a question. */
  async function send(input) {
    const answer = await call("read_gene_list", { ...input, species: species() });
    if (answer.question) {
      throw Object.assign(new Error(answer.question), { columns: answer.columns, input });
    }
    if (answer.down.length && !onDown) throw new Error("This list has two directions. Give one.");
    return answer;
  }

  function accept({ genes, down, notes }) {
    if (down.length) onDown(down);
    set(genes, notes);
  }

  async function read() {
    const text = box.value;
    if (text === known.text) return known;
    if (!text.trim()) return { genes: [], notes: [] };
    const answer = await send({ text });
    if (text !== box.value) return read();
    if (answer.down.length) accept(answer);
    else known = { text, ...answer };
    return known;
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
      const { genes, notes } = await read();
      function replace(input, name) {
        set(
          genes.flatMap((gene) => (gene === input ? (name ?? []) : gene)),
          notes,
        );
        box.focus();
      }
      return genes.length > 0 && [await review(genes, replace), notes.map((note) => hint(note))];
    });
  }

  function problem({ message, columns, input }) {
    if (!columns) return failure(message);
    const choose = (column) => show(async () => accept(await send({ ...input, column })));
    return notice(
      h("span", message),
      h(
        "span.tools",
        columns.map((column) => button(column, () => choose(column))),
      ),
    );
  }

  function typed() {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  }

  function upload(file) {
    if (file) show(async () => accept(await send({ content: await base64(file) })));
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
