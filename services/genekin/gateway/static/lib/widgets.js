// Small pieces that every view uses.

import { fill, h } from "./dom.js";
import { integer } from "./words.js";

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", class: "button", onclick, ...attributes }, label);

/** A button that looks like a link. */
export const textButton = (label, onclick, attributes = {}) =>
  button(label, onclick, { class: "link", ...attributes });

export const outsideLink = (label, href, attributes = {}) =>
  h("a", { href, target: "_blank", rel: "noreferrer", ...attributes }, label);

export const hint = (...text) => h("p.hint", text);

export const notice = (...text) => h("div.notice", text);

export const failure = (...text) => h("div.notice.failure", { role: "alert" }, text);

export const waiting = (text) => h("p.waiting", { role: "status" }, text);

export const nothing = (...text) => h("p.nothing", text);

/** An error that the same request would meet again, so that no "Try again" is offered. */
export const refusal = (text) => Object.assign(new Error(text), { refused: true });

const listItem = (content) => h("li", content);

export const noteList = (notes) => h("ul.notes", notes.map(listItem));

export const badge = (label, title) => h("span.badge", { title }, label);

export const caution = (label, title) => h("span.badge.caution", { title }, label);

export const field = (label, control, help) =>
  h("label.field", h("span.label", label), control, help && h("span.hint", help));

/** @param {(string | [string, string])[]} options Each is a name, or a value and its label. */
export function select(options, chosen, attributes = {}) {
  const option = (entry) => {
    const [value, label = value] = [entry].flat();
    return h("option", { value, selected: value === chosen }, label);
  };
  return h("select", attributes, options.map(option));
}

export const checkbox = (label, attributes, help) =>
  h(
    "label.check",
    h("input", { type: "checkbox", ...attributes }),
    h("span", label, help && h("span.hint", help)),
  );

/** A bar filled to `share`, between 0 and 1. It only illustrates the number beside it. */
export const bar = (share) =>
  h("span.bar", h("span", { style: { width: `${100 * Math.min(1, Math.max(0, share))}%` } }));

/** @param {{title: string, about?: string, tools?: Node | Node[]}} heading */
export const card = ({ title, about, tools }, ...body) =>
  h(
    "section.card",
    h("header", h("div", h("h2", title), about && hint(about)), tools && h("div.tools", tools)),
    body,
  );

/** Large numbers with a few words under each. @param {[string, string][]} figures */
export const keyFigures = (figures) =>
  h(
    "dl.figures",
    figures.map(([value, meaning]) => h("div", h("dt", meaning), h("dd", value))),
  );

export const filterBox = (label, placeholder, filter, value) =>
  h("input", {
    type: "search",
    "aria-label": label,
    "data-key": label,
    placeholder,
    value,
    oninput: (event) => filter(event.target.value),
    // Inside a form, Enter would send it.
    onkeydown: (event) => event.key === "Enter" && event.preventDefault(),
  });

export const toggle = (label, checked, set, attributes = {}) =>
  checkbox(label, {
    role: "switch",
    checked: Boolean(checked),
    "data-key": label,
    onchange: (event) => set(event.target.checked),
    ...attributes,
  });

/** The first `most` of some entries, and a button for the rest. */
export function firstFew(element, entries, most, draw) {
  const showAll = () => fill(element, entries.map(draw));
  if (entries.length <= most + 1) return showAll();
  const more = textButton(`Show all ${integer(entries.length)}`, showAll);
  const last = element.tagName === "UL" ? listItem(more) : more;
  return fill(element, entries.slice(0, most).map(draw), last);
}

/** Holds a place for what `load` gives. After a failure that may pass, it can be tried again. */
export function eventually(load, text) {
  const place = h("div");
  async function attempt() {
    fill(place, waiting(text));
    try {
      fill(place, await load());
    } catch ({ message, refused }) {
      fill(
        place,
        refused ? nothing(message) : failure(h("span", message), button("Try again", attempt)),
      );
    }
  }
  attempt();
  return place;
}

/** A modal question or message, which leaves the document when it closes. */
export function showDialog(title, ...content) {
  const dialog = h(
    "dialog.question",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("form.stack", { method: "dialog" }, h("h2", title), content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Says something for a few seconds, at the foot of the window. */
export function toast(text) {
  document.querySelector(".toast")?.remove();
  const element = document.body.appendChild(h("div.toast", { role: "status" }));
  setTimeout(() => fill(element, text));
  setTimeout(() => element.remove(), 2500 + 40 * text.length);
}

/** Copies `text`. Browsers refuse on a plain HTTP host, where the user is shown it instead. */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`${what} copied`);
  } catch {
    prompt(`${what}: copy it from here`, text);
  }
}
