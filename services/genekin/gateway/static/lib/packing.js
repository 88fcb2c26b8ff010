// Compressed text in base64, for long links and for the answers inside a report.

/** Mail programs and chat tools cut a longer link. */
export const LONGEST_LINK = 8000;

const PACKED = "#/packed?";

export const bytesOf = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

export async function unpack(base64, format) {
  const stream = new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream(format));
  return new Response(stream).text();
}

async function pack(text, format) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream(format));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** The whole address for `link`: readable if that is short enough, and otherwise compressed. */
export async function shortAddress(link) {
  const page = location.href.split("#")[0];
  if ((page + link).length < LONGEST_LINK) return page + link;
  const base64 = await pack(link, "deflate");
  return page + PACKED + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Puts the readable address in place of a compressed one. */
export async function unpackAddress() {
  if (!location.hash.startsWith(PACKED)) return;
  const base64 = location.hash.slice(PACKED.length, LONGEST_LINK);
  const link = await unpack(base64.replaceAll("-", "+").replaceAll("_", "/"), "deflate").catch(
    () => "",
  );
  if (!link.startsWith("#/")) throw new Error("This link was cut short or changed on its way.");
  history.replaceState(null, "", link);
}
