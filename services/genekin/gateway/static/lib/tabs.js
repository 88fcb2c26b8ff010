// Tabs as the ARIA authoring practices describe them. A panel is drawn when it is first opened.

import { fill, h } from "./dom.js";

/**
 * @param {{name: string, title: string, draw: Function, ready?: Promise}[]} pages A tab shows
 *   a dot until it is `ready`.
 * @param {string | undefined} first The name of the tab to open.
 * @param {(name: string) => void} onOpen Called when the user opens a tab.
 */
export function tabs(pages, first, onOpen) {
  const panels = pages.map(({ name }) =>
    h("div.panel", { role: "tabpanel", id: `panel-${name}`, "aria-labelledby": `tab-${name}` }),
  );
  const buttons = pages.map(({ name, title, ready }, index) =>
    h(
      "button",
      {
        type: "button",
        role: "tab",
        id: `tab-${name}`,
        "aria-controls": `panel-${name}`,
        "data-pending": Boolean(ready),
        onclick: () => choose(index),
        onkeydown: (event) => step(event, index),
      },
      title,
    ),
  );

  for (const [index, { ready }] of pages.entries()) {
    const settle = () => buttons[index].removeAttribute("data-pending");
    ready?.then(settle, settle);
  }

  function open(chosen) {
    for (const [index, tab] of buttons.entries()) {
      tab.setAttribute("aria-selected", index === chosen);
      tab.tabIndex = index === chosen ? 0 : -1;
      panels[index].hidden = index !== chosen;
    }
    if (!panels[chosen].hasChildNodes()) fill(panels[chosen], pages[chosen].draw());
  }

  function choose(index) {
    open(index);
    buttons[index].focus();
    onOpen(pages[index].name);
  }

  function step(event, index) {
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    choose((target + pages.length) % pages.length);
  }

  open(
    Math.max(
      0,
      pages.findIndex(({ name }) => name === first),
    ),
  );
  return h("div", h("div.tabs", { role: "tablist", "aria-label": "Result" }, buttons), panels);
}
