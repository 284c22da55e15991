// The chart cards of components/chart.html: drawing, following the theme, and downloads.
import { colour, plot } from "./plot.js";

const shown = new WeakMap();
let plotly;

/** Start fetching Plotly, which only pages with charts pay for. */
export function loadPlotly() {
  return (plotly ??= new Promise((resolve, reject) => {
    const src = document.body.dataset.plotly;
    const script = Object.assign(document.createElement("script"), { src });
    script.onload = resolve;
    script.onerror = reject;
    document.head.append(script);
  }));
}

/** Show `figure` in a card; with no traces, the card says that there is nothing to show. */
export async function draw(card, figure) {
  const element = card.querySelector(".plot");
  shown.set(card, figure);
  await loadPlotly();
  if (!figure?.data.length) {
    Plotly.purge(element);
    element.dataset.empty = card.dataset.empty;
    return;
  }
  if (figure.layout?.height) element.style.height = `${figure.layout.height}px`;
  await plot(element, figure);
}

/** Hide what a card's chart shows between two values of an axis; with `from` null, nothing. */
export function veil(card, axis, from, to) {
  const element = card.querySelector(".plot");
  if (!element.data || (from === null && !element.layout.shapes?.length)) return;
  const other = axis === "x" ? "y" : "x";
  const cover = {
    [`${axis}0`]: from,
    [`${axis}1`]: to,
    [`${other}ref`]: "paper",
    [`${other}0`]: 0,
    [`${other}1`]: 1,
    fillcolor: colour("--surface", 0.93),
    line: { width: 0 },
  };
  Plotly.relayout(element, { shapes: from === null ? [] : [cover] });
}

function redrawAll() {
  for (const card of document.querySelectorAll("[data-chart]")) {
    if (shown.has(card)) draw(card, shown.get(card));
  }
}

function cell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = new DOMParser().parseFromString(value, "text/html").body.textContent;
  // A leading apostrophe keeps a spreadsheet from reading the text as a formula.
  return `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

/** One row for each point of a trace. */
function points({ name = "", x, y, z, error_x, error_y }) {
  if (z) {
    return z.flatMap((row, j) =>
      row.map((value, i) => ({ series: name, x: x?.[i] ?? i, y: y?.[j] ?? j, value })),
    );
  }
  const error = error_y ?? error_x;
  return (x ?? y ?? []).map((_, i) => ({
    series: name,
    x: x?.[i],
    y: y?.[i],
    ...(error && { minus: (error.arrayminus ?? error.array)[i], plus: error.array[i] }),
  }));
}

function csv({ data, layout }) {
  const rows = data.flatMap(points);
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const header = columns.map((column) => layout?.[`${column}axis`]?.title?.text || column);
  const lines = [header, ...rows.map((row) => columns.map((column) => row[column]))];
  return lines.map((line) => `${line.map(cell).join(",")}\r\n`).join("");
}

async function download(card, format) {
  const href =
    format === "csv"
      ? `data:text/csv;charset=utf-8,${encodeURIComponent(csv(shown.get(card)))}`
      : await Plotly.toImage(card.querySelector(".plot"), {
          format,
          width: null,
          height: null,
          scale: format === "png" ? 3 : 1,
        });
  const link = document.createElement("a");
  Object.assign(link, { href, download: `${card.dataset.chart}.${format}` }).click();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-chart] [data-download]");
  if (button) download(button.closest("[data-chart]"), button.dataset.download);
});
document.addEventListener("themechange", redrawAll);
// A chart drawn while folded away had no size.
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target.open) target.querySelectorAll(".js-plotly-plot").forEach((element) => Plotly.Plots.resize(element));
  },
  true,
);
