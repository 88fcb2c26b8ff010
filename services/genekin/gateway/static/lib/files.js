// Hands files to the user.

import { h } from "./dom.js";
import { button, toast } from "./widgets.js";

/**
 * A button that saves a file.
 * @param {() => BlobPart | Promise<BlobPart>} content
 */
export function saveButton(label, filename, content) {
  async function save() {
    try {
      const href = URL.createObjectURL(new Blob([await content()]));
      h("a", { href, download: filename }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      toast(`${filename} could not be saved. ${error.message}`);
    }
  }
  return button(label, save, { class: "button save", "aria-label": `${label}: save ${filename}` });
}

/** Saves an SVG element that is drawn by hand, not by Plotly. */
export const svgButton = (name, drawing) =>
  saveButton("SVG", `${name}.svg`, () => new XMLSerializer().serializeToString(drawing));

/**
 * Saves a network as Cytoscape JSON, which Cytoscape opens with File > Import > Network.
 * @param {() => {nodes: {id: string}[], edges: {source: string, target: string}[]}} network
 */
export function cytoscapeButton(name, network) {
  return saveButton("Cytoscape", `${name}.cyjs`, () => {
    const { nodes, edges } = network();
    const wrap = (elements) => elements.map((data) => ({ data }));
    return JSON.stringify({ data: { name }, elements: { nodes: wrap(nodes), edges: wrap(edges) } });
  });
}
