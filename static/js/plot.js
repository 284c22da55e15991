// Draws a figure with Plotly in the page's colours. It imports nothing, so a report can inline it.

const CONFIG = { responsive: true, displayModeBar: false, showSendToCloud: false };
const TOKEN = /^var\((--[\w-]+)\)(?:\/([\d.]+))?$/;
const POINTS = new Set(["x", "y", "z", "customdata"]); // long, and never colours
const FONT_SIZE = 0.82 * parseFloat(getComputedStyle(document.documentElement).fontSize);
const AXIS = {
  gridcolor: "var(--line)",
  linecolor: "var(--line-strong)",
  zerolinecolor: "var(--line-strong)",
  zeroline: false,
  automargin: true,
  ticklabelstandoff: 5,
  exponentformat: "SI",
  title: { standoff: 10, font: { size: FONT_SIZE } },
};
const HOUSE_STYLE = {
  paper_bgcolor: "var(--surface)",
  plot_bgcolor: "var(--surface)",
  colorway: [1, 2, 3, 4, 5, 6, 7, 8].map((index) => `var(--series-${index})`),
  // Room for the usual labels: Plotly draws a chart again whenever it must widen a margin.
  margin: { l: 72, r: 12, t: 8, b: 56 },
  legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "normal" },
  hoverlabel: {
    bgcolor: "var(--surface)",
    bordercolor: "var(--line-strong)",
    font: { color: "var(--text)" },
    namelength: -1,
  },
  // On a touch screen, dragging must scroll the page.
  dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
  xaxis: { ...AXIS, showline: true },
  yaxis: AXIS,
};

/** The red, green and blue that a token of tokens.css has in the current theme. */
function channels(token) {
  const probe = document.head.appendChild(document.createElement("meta"));
  probe.style.color = `var(${token})`;
  const rgb = getComputedStyle(probe).color.match(/[\d.]+/g).slice(0, 3);
  probe.remove();
  return rgb;
}

/** A token's colour in a form that a canvas or Plotly can read. */
export function colour(token, opacity = 1) {
  return `rgba(${channels(token)},${opacity})`;
}

/** A copy of `value` with each "var(--token)" or "var(--token)/opacity" turned into a colour. */
function themed(value, known = {}, key = "") {
  if (POINTS.has(key) && Array.isArray(value)) return value;
  if (Array.isArray(value)) return value.map((item) => themed(item, known, key));
  if (value?.constructor === Object) {
    const entries = Object.entries(value).map(([name, item]) => [name, themed(item, known, name)]);
    return Object.fromEntries(entries);
  }
  const match = typeof value === "string" && key.includes("color") && value.match(TOKEN);
  if (!match) return value;
  return (known[value] ??= colour(match[1], match[2]));
}

/** Draw or update `figure` in `element`, keeping the reader's zoom and hidden traces. */
export function plot(element, figure) {
  const font = { family: getComputedStyle(element).fontFamily, size: FONT_SIZE, color: "var(--muted)" };
  const template = { layout: { ...HOUSE_STYLE, font } };
  const layout = { uirevision: "kept", ...figure.layout, template };
  return Plotly.react(element, themed({ data: figure.data, layout, config: CONFIG }));
}
