// Draws the view for the current address. The last view stays until the next is ready.

import { fill, h, keepingFocus } from "./dom.js";
import { currentPlace } from "./link.js";
import { button, failure, waiting } from "./widgets.js";

/** @param {(place: import("./link.js").Place, signal: AbortSignal) => Promise<HTMLElement>} view */
export function route(view) {
  const main = document.querySelector("main");
  let visit;

  async function show(event) {
    visit?.abort();
    const { signal } = (visit = new AbortController());
    main.setAttribute("aria-busy", "true");
    const page = await view(currentPlace(), signal).catch(errorPage);
    if (signal.aborted) return;

    const sameView = main.firstElementChild.className === page.className;
    document.querySelector("dialog")?.close();
    keepingFocus(() => fill(main, page));
    main.removeAttribute("aria-busy");
    const heading = page.querySelector("h1");
    document.title = `${heading.textContent} · genekin`;
    if (!event || (sameView && document.activeElement !== document.body)) return;
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  const errorPage = (error) =>
    h(
      "div.narrow",
      h("h1", "Something went wrong"),
      failure(error.message),
      button("Try again", show),
    );

  fill(main, waiting("Loading"));
  addEventListener("hashchange", show);
  show();
}
