// The address is the page's one state: the search, and how it is being looked at. It is all after
// the "#", so it needs nothing stored on the server and meets no server's limit on a URL.

import { LISTS, SWITCHES, WORDS } from "./options.js";

/**
 * @typedef {object} Place
 * @property {string} view search, edit, corpus, or empty for a new search.
 * @property {object} request A SearchRequest.
 * @property {string} [corpus] The corpus version that first answered it.
 * @property {string} [detect] Set if the species was detected from the names, and not chosen.
 * @property {string} [max_padj] With `min_fold`: the cut-offs that took the genes from a table.
 * @property {string} [passed] How many rows passed them, if only the strongest were taken.
 * @property {string} [tab]
 * @property {string} [gene] With `of`, its species: the gene whose view is open.
 * @property {string} [sort] With `filter`, `only` and `page`: how the hits are shown.
 */
const BESIDE_REQUEST = [
  ...["corpus", "detect", "max_padj", "min_fold", "passed"],
  ...["tab", "gene", "of", "sort", "filter", "only", "page"],
];

/** Those of a request's fields that say something. */
export const inUse = (values) =>
  Object.entries(values).filter(([, value]) => (Array.isArray(value) ? value.length : value));

const spelled = (values) =>
  inUse(values).map(([key, value]) => `${key}=${[value].flat().map(encodeURIComponent).join(",")}`);

/** @param {Place} place */
export const linkTo = ({ view, request, ...rest }) =>
  `#/${view}?${spelled({ ...request, ...rest }).join("&")}`;

export const sameRequest = (a, b) => `${spelled(a).sort()}` === `${spelled(b).sort()}`;

/** @returns {Place} */
function placeAt(link) {
  const [, view, query] = link.match(/^#?\/?([^?]*)\??(.*)$/);
  const place = { view, request: {} };
  // Commas part the names of a list, and are split before a name's own commas are decoded.
  for (const [key, value] of new URLSearchParams(query.replaceAll(",", "%00"))) {
    const text = value.replaceAll("\0", ",");
    if (LISTS.includes(key)) place.request[key] = value.split("\0");
    else if (WORDS.includes(key)) place.request[key] = text;
    else if (Object.hasOwn(SWITCHES, key)) place.request[key] = value === "true";
    else if (key === "top") place.request.top = Number(value);
    else if (BESIDE_REQUEST.includes(key)) place[key] = text;
  }
  return place;
}

export const currentPlace = () => placeAt(location.hash);

/** Corrects the address without a new entry in the history, and without drawing again. */
export function amend(changes) {
  history.replaceState(history.state, "", linkTo({ ...currentPlace(), ...changes }));
}

/** Shows a place. `mark` stays with its entry in the history. */
export function go(place, mark = null) {
  const link = linkTo(place);
  if (link !== location.hash) history.pushState(mark, "", link);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Searches with a changed request. An earlier change that is still under way is kept. */
export function searchWith(changes, place = currentPlace()) {
  const request = { ...place.request, ...changes };
  go({ ...place, view: "search", request, corpus: null, gene: null, of: null });
}

export const cutoffsOf = ({ max_padj, min_fold, passed }) => ({ max_padj, min_fold, passed });

/** The form for a search. Names that chose their species go on doing so. */
export function editLink(place) {
  const species = place.detect ? "" : place.request.species;
  return linkTo({ view: "edit", request: { ...place.request, species }, ...cutoffsOf(place) });
}
