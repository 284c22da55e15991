// The run page: appends what the feed brings to the curves, and joins the page's parts.
import { draw } from "../charts.js";
import { breathe, follow } from "../feed.js";
import { Champions } from "./champions.js";
import { Playback } from "./playback.js";
import { SpeciesPicture } from "./species.js";

const FIRST_PAUSE = 40; // ms; a run that was just launched has its first generations about now
const root = document.getElementById("run");
const champions = new Champions(root);
const playback = new Playback(root, (generation) => champions.showAt(generation));
const species = new SpeciesPicture(root);
const curves = {};

/** `figure`, with the points of `earlier` before its own. */
function appended(earlier, figure) {
  const data = figure.data.map((trace, index) => {
    const [x, y] = ["x", "y"].map((axis) => earlier.data[index][axis].concat(trace[axis]));
    return { ...trace, x, y, mode: x.length > 1 ? "lines" : trace.mode };
  });
  return { ...figure, data };
}

function prepare(answer) {
  document.getElementById("history").hidden = !answer.generations;
}

async function update(answer) {
  for (const [name, figure] of Object.entries(answer.curves ?? {})) {
    curves[name] = answer.after ? appended(curves[name], figure) : figure;
    await draw(root.querySelector(`[data-chart="${name}"]`), curves[name]);
    await breathe();
  }
  if (answer.species) await species.update(answer.species);
  champions.append(answer.after ?? Infinity, answer.champions ?? [], answer.active);
  playback.offer(answer.active ? 0 : answer.generations);
}

root.dataset.feed = root.dataset.source;
follow(root, { before: prepare, after: update, firstPause: FIRST_PAUSE });
