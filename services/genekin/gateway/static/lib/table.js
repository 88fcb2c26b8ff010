// A sortable table. It draws one page at a time, so its speed does not depend on its length.

import { fill, h, keepingFocus } from "./dom.js";
import { button } from "./widgets.js";
import { integer } from "./words.js";

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: object) => string | number | undefined} [value] What it sorts by, if it does.
 * @property {(row: object) => import("./dom.js").Child} [cell] What it shows; default: the value.
 * @property {string} [kind] A class: number, prose or action.
 * @property {boolean} [highFirst] The first click sorts high values to the top.
 * @property {string} [help]
 */

const alphabet = new Intl.Collator("en", { numeric: true });

/**
 * @param {string} label What the table holds, for screen readers.
 * @param {Column[]} columns
 * @param {object[]} rows
 * @param {{pageSize?: number, rowClass?: (row: object) => string | undefined}} options
 */
export function table(label, columns, rows, { pageSize = 25, rowClass } = {}) {
  const scroller = h("div.scroller", { role: "region", "aria-label": label, tabindex: 0 });
  const pager = h("div.pager");
  let sorted = rows;
  let order = {};
  let start = 0;

  function sortBy(column) {
    const descending = order.column === column ? !order.descending : Boolean(column.highFirst);
    order = { column, descending };
    sorted = sortRows(rows, column.value, descending);
    turnTo(0);
  }

  function turnTo(first) {
    if (first < 0 || first >= rows.length) return;
    start = first;
    keepingFocus(draw);
    if (scroller.getBoundingClientRect().top < 0) scroller.scrollIntoView();
  }

  function heading(column) {
    const direction = order.descending ? "descending" : "ascending";
    return h(
      "th",
      { scope: "col", class: column.kind, "aria-sort": order.column === column ? direction : null },
      column.value
        ? button(column.title, () => sortBy(column), {
            class: "sort",
            title: column.help,
            "data-key": `${label} sort ${columns.indexOf(column)}`,
          })
        : column.title,
    );
  }

  function line(row) {
    const cells = columns.map(({ kind, value, cell = value }) =>
      h("td", { class: kind }, cell(row)),
    );
    return h("tr", { class: rowClass?.(row) }, cells);
  }

  function pageButton(text, first) {
    return button(text, () => turnTo(first), {
      "aria-disabled": first < 0 || first >= rows.length,
      "data-key": `${label} ${text}`,
    });
  }

  function draw() {
    const shown = sorted.slice(start, start + pageSize);
    fill(
      scroller,
      h("table", h("thead", h("tr", columns.map(heading))), h("tbody", shown.map(line))),
    );
    pager.hidden = rows.length <= pageSize;
    fill(
      pager,
      h(
        "span.hint",
        `${integer(start + 1)}–${integer(start + shown.length)} of ${integer(rows.length)}`,
      ),
      pageButton("Previous", start - pageSize),
      pageButton("Next", start + pageSize),
    );
  }

  draw();
  return h("div", scroller, pager);
}

/** Rows without a value come last, whichever way the rest are sorted. */
function sortRows(rows, value, descending) {
  const keyed = rows.map((row) => [value(row), row]);
  keyed.sort(([a], [b]) => {
    if (a == null || b == null) return (a == null) - (b == null);
    return (descending ? -1 : 1) * (typeof a === "string" ? alphabet.compare(a, b) : a - b);
  });
  return keyed.map(([, row]) => row);
}
