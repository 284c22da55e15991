// The slider through a run's champions, and all that shows the chosen one.
import { ask, show, sleep } from "../feed.js";
import { Replay } from "./replay.js";

const LIVE_PAUSE = 2500; // ms that a champion gets to show itself before the next one takes over

/** A function that loads the address last given to it, with one request under way at most. */
function loader(use, unhurried = () => false) {
  let [wanted, loaded, busy] = [null, null, false];
  return async (url) => {
    wanted = url;
    if (busy) return;
    busy = true;
    while (loaded !== wanted) {
      const began = performance.now();
      const answer = await ask((loaded = wanted));
      if (answer) await use(answer);
      else loaded = null;
      // Following a live run must leave the lab's time to the run, even if a replay is slow.
      const until = began + Math.max(LIVE_PAUSE, 5 * (performance.now() - began));
      while (performance.now() < until && (!answer || unhurried())) await sleep(100);
    }
    busy = false;
  };
}

export class Champions {
  generations = [];
  live = false;

  constructor(root) {
    this.url = `${root.dataset.url}/champions`;
    this.chosen = root.querySelector("#champion-slider");
    this.other = root.querySelector("#other-slider");
    const replay = root.querySelector(".scene") && new Replay(root);
    const following = () => this.live && this.atLatest;
    const showAnswer = (answer) => show(root, answer);
    const showBehaviour = async (answer) => {
      root.querySelector("#surface").hidden = !answer.figures?.surface;
      replay?.load(answer);
      await show(root, answer);
    };
    this.loadDiagram = loader(showAnswer);
    this.loadGenes = loader(showAnswer, following);
    this.loadBehaviour = loader(showBehaviour, following);
    for (const slider of [this.chosen, this.other]) slider.addEventListener("input", () => this.show());
  }

  get atLatest() {
    return this.chosen.value === this.chosen.max;
  }

  /** Replace those after generation `after`. Someone who looks at an earlier one is left there. */
  append(after, generations, live) {
    const following = this.atLatest;
    this.live = live;
    this.generations = this.generations.filter((generation) => generation <= after).concat(generations);
    this.chosen.max = this.other.max = Math.max(this.generations.length - 1, 0);
    if (following) this.chosen.value = this.chosen.max;
    this.show();
  }

  showAt(generation) {
    this.chosen.value = this.generations.findLastIndex((born) => born <= generation);
    this.show();
  }

  show() {
    const { length } = this.generations;
    if (!length) return;
    const [chosen, other] = [this.chosen, this.other].map((slider) => {
      const words = `${slider.valueAsNumber + 1} of ${length}`;
      slider.nextElementSibling.textContent = slider.ariaValueText = words;
      return this.generations[slider.valueAsNumber];
    });
    // A run may replace its last champion as it ends, so the address changes then.
    const query = `live=${this.live}`;
    this.loadDiagram(`${this.url}/${chosen}/diagram?${query}`);
    this.loadGenes(`${this.url}/${chosen}/genes?${query}&against=${other}`);
    this.loadBehaviour(`${this.url}/${chosen}/behaviour?${query}`);
  }
}
