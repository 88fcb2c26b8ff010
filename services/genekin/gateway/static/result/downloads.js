// Tables are written by the server, which keeps a name such as "=1+1" from becoming a formula.

import { saveButton } from "../lib/files.js";

const FORMATS = { tsv: "TSV", csv: "CSV", xlsx: "Excel" };

/**
 * @typedef {object} Table One list of what the API answers to a request.
 * @property {string} method
 * @property {string} table
 * @property {object} request
 */

/** @param {string} name Names the file. @param {Table} table */
export const tableButtons = ({ source }, name, table) =>
  source.hasTable(table) &&
  Object.entries(FORMATS).map(([format, label]) =>
    saveButton(label, `${name}.${format}`, () => source.table(table, format)),
  );
