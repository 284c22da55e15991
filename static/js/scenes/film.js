// A Gymnasium episode, in the pictures that the environment drew of it.
import * as gauges from "./gauges.js";

export const key = "An episode that evolution never saw. Below: what the network senses, and its action.";

const pictures = new WeakMap();
let wanted = null;

function load(source) {
  return Object.assign(new Image(), { src: source });
}

export function draw(context, replay, step, colours, width, height) {
  const { frames, stride } = replay.details;
  wanted = null;
  if (!frames.length) return gauges.draw(context, replay, step, colours, width, height);
  if (!pictures.has(replay)) pictures.set(replay, frames.map(load));
  // The last picture shows how the episode ended.
  const ended = step === replay.states.length - 1;
  const picture = (wanted = pictures.get(replay).at(ended ? -1 : Math.floor(step / stride)));

  function paint() {
    if (picture !== wanted) return;
    const scale = Math.min(width / picture.width, height / picture.height);
    const [wide, high] = [scale * picture.width, scale * picture.height];
    context.drawImage(picture, (width - wide) / 2, (height - high) / 2, wide, high);
  }
  if (picture.complete) paint();
  else picture.onload = paint;
}
