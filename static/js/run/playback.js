// Plays a run back generation by generation, by drawing a veil back from its charts.
import { veil } from "../charts.js";
import { Player } from "./player.js";

const SLOWEST = 4; // generations a second
const LONGEST = 15; // seconds
const TIME_AXES = { fitness: "x", size: "x", species: "y" };

export class Playback {
  last = 0;

  constructor(root, onGeneration) {
    this.root = root;
    this.bar = root.querySelector("#playback");
    this.player = new Player(this.bar, (generation) => {
      this.veil(generation < this.last ? generation : null);
      onGeneration(generation);
      const [now, last] = [generation, this.last].map((number) => number.toLocaleString("en-GB"));
      return `Generation ${now} of ${last}`;
    });
  }

  /** Make `last` generations playable; with fewer than two, put the bar away. */
  offer(last) {
    if (last === this.last) return;
    this.last = last;
    this.bar.hidden = last < 2;
    this.player.pause();
    this.player.slider.max = last;
    this.player.speed = Math.max(SLOWEST, last / LONGEST);
    if (last) this.player.go(last);
    else this.veil(null);
  }

  veil(generation) {
    for (const [name, axis] of Object.entries(TIME_AXES)) {
      veil(this.root.querySelector(`[data-chart="${name}"]`), axis, generation, this.last);
    }
  }
}
