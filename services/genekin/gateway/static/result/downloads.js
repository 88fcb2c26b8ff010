// Tables are written by the server, which keeps a name such as "=1+1" from becoming a formula.

import { saveButton } from "../lib/files.js";

const FORMATS = { tsv: "TSV", csv: "CSV", xlsx: "Excel" };

/** Buttons that save what the API's `method` answers to `request`. */
export const tableButtons = ({ source }, name, method, request) =>
  source.hasTable(method, request) &&
  Object.entries(FORMATS).map(([format, label]) =>
    saveButton(label, `${name}.${format}`, () => source.table(method, request, format)),
  );
