// Loads Plotly when a chart first needs it, under a policy that forbids inline styles.

let loading;

export function loadPlotly() {
  loading ??= load();
  return loading;
}

async function load() {
  // The policy refuses a style attribute, but allows the same rules through the object model.
  const { setAttribute } = Element.prototype;
  SVGElement.prototype.setAttribute = function (name, value) {
    if (name === "style") this.style.cssText = value;
    else setAttribute.call(this, name, value);
  };
  // While it loads, Plotly adds a style sheet for geographic maps, which this page never draws.
  document.head.appendChild = (element) => {
    if (!element.textContent) document.head.append(element);
    return element;
  };
  try {
    await import("../plotly.min.js");
  } finally {
    delete document.head.appendChild;
  }
  return window.Plotly;
}
