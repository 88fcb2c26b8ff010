// The public HTTP API, which is all that the page uses.

import { askForToken, authorization } from "./token.js";

async function send(path, options) {
  let response;
  try {
    response = await fetch(path, {
      ...options,
      headers: { ...options.headers, ...authorization() },
    });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server could not be reached. Check your connection and try again.");
  }
  if (response.ok) return response;
  if (response.status === 401 && (await askForToken())) return send(path, options);
  // A proxy in front of the server does not answer in JSON.
  const problem = await response.json().catch(() => ({}));
  const error = new Error(problem.detail ?? `The server failed (${response.status}). Try again.`);
  throw Object.assign(error, { missingData: problem.kind === "missing_data" });
}

const post = (path, request, signal) =>
  send(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
    signal,
  });

export async function call(method, request, signal) {
  return (await post(`v1/${method}`, request, signal)).json();
}

const get = async (path, signal) => (await send(path, { signal })).json();

let described;

/** The corpus; asked for again only when an answer names another version. */
async function corpus(version) {
  if (!described || (version && version !== described.version)) described = await get("v1/corpus");
  return described;
}

/** Yields a report job's results each time a part finishes. Cancels the job if no one waits. */
async function* report(request, signal) {
  let job = await call("jobs", { report: request });
  const running = () => job.state === "queued" || job.state === "running";
  try {
    while (running()) {
      job = await get(`v1/jobs/${job.id}?wait=10&after=${job.progress.done}`, signal);
      if (job.report) yield job.report;
    }
  } finally {
    if (running()) send(`v1/jobs/${job.id}`, { method: "DELETE" }).catch(() => {});
  }
  if (job.state !== "succeeded") throw new Error(job.error?.detail || "The job was cancelled.");
  yield job.report;
}

/** @type {import("./result/page.js").Source} */
export const server = {
  live: true,
  corpus,
  report,
  call,
  search: (request, signal) => call("search", request, signal),
  explain: (request) => call("explain", request),
  hasTable: () => true,
  table: async ({ method, table, request }, format) =>
    (await post(`v1/${method}?table=${table}&format=${format}`, request)).blob(),
};
