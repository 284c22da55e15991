// Plays a champion's episode: the scene, a playhead on its traces, and its network's activity.
import { colour } from "../plot.js";
import * as cartPoles from "../scenes/cart-poles.js";
import * as film from "../scenes/film.js";
import * as gauges from "../scenes/gauges.js";
import { Player } from "./player.js";

// By Replay.scene. A scene exports draw(context, replay, step, colours, width, height), and may
// export a `key` that explains it.
const SCENES = { "cart-poles": cartPoles, film };
const TOKENS = ["text", "muted", "line-strong", "accent", "bad", "series-1", "series-2", "series-3"];

const palette = () => Object.fromEntries(TOKENS.map((name) => [name, colour(`--${name}`)]));
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Replay {
  constructor(root) {
    this.canvas = root.querySelector(".scene");
    this.diagram = root.querySelector(".diagram");
    this.playhead = root.querySelector(".playhead");
    this.key = root.querySelector("#scene-key");
    this.colours = palette();
    this.font = `12px ${getComputedStyle(this.canvas).fontFamily}`;
    this.player = new Player(root.querySelector("#episode-player"), (step) => this.draw(step));
    this.player.loops = true;
    const redraw = () => this.replay && this.draw(this.player.position);
    new ResizeObserver(redraw).observe(this.canvas);
    document.addEventListener("themechange", () => {
      this.colours = palette();
      redraw();
    });
  }

  load({ replay, problem }) {
    const playing = this.replay ? this.player.playing : !calm.matches;
    this.player.pause();
    this.replay = replay;
    this.canvas.hidden = this.player.slider.parentElement.hidden = !replay;
    this.canvas.dataset.scene = replay?.scene ?? "";
    this.scene = SCENES[replay?.scene] ?? gauges;
    this.key.textContent = replay ? this.scene.key : (problem ?? "There is no episode to show.");
    if (!replay) return;
    // Each node glows in proportion to the most that it reaches in this episode.
    this.peaks = replay.nodes.map((_, node) => gauges.peak(replay.activity, node));
    this.player.slider.max = replay.states.length - 1;
    this.player.speed = 1 / replay.seconds_per_step;
    this.player.go(0);
    if (playing) this.player.play();
  }

  draw(step) {
    const { canvas, replay } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = this.font;
    this.scene.draw(context, replay, step, this.colours, width, height);
    this.lightUp(replay.activity[step]);
    const last = replay.states.length - 1;
    this.playhead.style.setProperty("--at", `${(100 * step) / (last || 1)}%`);
    return `Step ${step} · ${(step * replay.seconds_per_step).toFixed(1)} s`;
  }

  lightUp(values) {
    this.diagram.classList.add("active");
    for (const node of this.diagram.querySelectorAll("[data-node-id]")) {
      const index = this.replay.nodes.indexOf(Number(node.dataset.nodeId));
      const value = values[index] / this.peaks[index] || 0;
      node.style.setProperty("--activity", `${Math.round(70 * Math.sqrt(Math.abs(value)))}%`);
      node.style.setProperty("--glow", value < 0 ? "var(--negative)" : "var(--positive)");
    }
  }
}
