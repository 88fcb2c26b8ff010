// Stands in for plotly.min.js in a report, which holds it compressed to stay small enough to mail.

const packed = await fetch(`data:;base64,${document.getElementById("plotly").textContent}`);
const script = await new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).blob();
await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
