// The served page: shows the view that the address names.

import { server } from "./api.js";
import { corpusPage } from "./corpus.js";
import { formPage } from "./form/page.js";
import { route } from "./lib/router.js";
import { resultPage } from "./result/page.js";

route(async (place, signal) => {
  if (place.view === "corpus") return corpusPage(await server.corpus());
  if (place.view !== "search") return formPage(await server.corpus(), place.request);
  try {
    return await resultPage(server, place, signal);
  } catch (error) {
    if (signal.aborted) throw error;
    return formPage(await server.corpus(), place.request, error.message);
  }
});
