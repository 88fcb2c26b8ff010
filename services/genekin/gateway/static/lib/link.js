// Permanent links. The address holds the whole search, so it needs nothing stored on the server.
// It is all after the "#", where a long gene list meets no server's limit on a URL.

const LISTS = ["genes", "down", "ranking", "study", "tag"];
const WORDS = ["species", "method", "node"];
const SWITCHES = [
  "all_hits",
  "anticorrelated",
  "coding_only",
  "hide_paralogs",
  "include_query",
  "own_genes",
  "refine",
  "split",
];

/**
 * @typedef {object} Place
 * @property {string} view search, edit, corpus, or empty for a new search.
 * @property {object} request A SearchRequest.
 * @property {string} [corpus] The corpus version that first answered it.
 * @property {string} [tab]
 */

/** @param {Place} place */
export function linkTo({ view, request, corpus, tab }) {
  const pairs = Object.entries({ ...request, corpus, tab })
    .filter(([, value]) => (Array.isArray(value) ? value.length : value))
    .map(([key, value]) => `${key}=${[value].flat().map(encodeURIComponent).join(",")}`);
  return `#/${view}?${pairs.join("&")}`;
}

/** @returns {Place} */
export function currentPlace() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  // Commas part the names of a list, and are split before a name's own commas are decoded.
  const given = new URLSearchParams(query.replaceAll(",", "%00"));
  const request = {};
  for (const [key, value] of given) {
    if (LISTS.includes(key)) request[key] = value.split("\0");
    if (WORDS.includes(key)) request[key] = value;
    if (SWITCHES.includes(key)) request[key] = value === "true";
    if (key === "top") request.top = Number(value);
  }
  return { view, request, corpus: given.get("corpus"), tab: given.get("tab") };
}

/** Corrects the address without a new entry in the history, and without drawing again. */
export function amendLink(changes) {
  history.replaceState(null, "", linkTo({ ...currentPlace(), ...changes }));
}

/** Shows a place, and draws it again if it is the current one. */
export function go(place) {
  const link = linkTo(place);
  if (link !== location.hash) history.pushState(null, "", link);
  dispatchEvent(new HashChangeEvent("hashchange"));
}
