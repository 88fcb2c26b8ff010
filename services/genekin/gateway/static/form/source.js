// The file or table behind a list, which can be read again after its names were corrected.

import { refusal } from "../lib/widgets.js";

// A request holds 16 MB, and base64 makes a file a third longer.
const LARGEST_FILE = 12e6;

const words = (names) =>
  new Set(
    names
      .join(" ")
      .toUpperCase()
      .match(/[^\s,;]+/g),
  );
const without = (names, others) => {
  const taken = new Set(others);
  return names.filter((name) => !taken.has(name));
};

/** Whether one list is an edit of the other, and not a list of its own. */
export function resembles(before, after) {
  const [old, now] = [words(before), words(after)];
  const shared = [...now].filter((word) => old.has(word)).length;
  return shared > 0 && 2 * shared >= Math.min(old.size, now.size);
}

export class Corrections {
  /** By name: the one that took its place, or null. */
  #replacements = new Map();
  #additions = [];

  note(before, after) {
    const [gone, come] = [without(before, after), without(after, before)];
    const renamed = gone.length === come.length;
    for (const name of come) this.#replacements.delete(name);
    gone.forEach((name, index) => this.#replacements.set(name, renamed ? come[index] : null));
    if (!renamed) this.#additions.push(...come);
  }

  /** A GeneList with the corrections made, each on the side of the name that it replaces. */
  applyTo(list) {
    const correct = (name) =>
      this.#replacements.has(name) ? correct(this.#replacements.get(name)) : name;
    const corrected = (names) => [...new Set(names.map(correct))].filter(Boolean);
    const down = corrected(list.down);
    const genes = without(corrected([...list.genes, ...this.#additions]), down);
    return { ...list, genes, down, falling: corrected(list.falling) };
  }
}

export function base64(file) {
  if (file.size > LARGEST_FILE)
    throw refusal(`${file.name} is past the limit of 12 MB. Compress it with gzip.`);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = () => reject(refusal(`${file.name} could not be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
}
