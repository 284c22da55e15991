// The species picture. A long run's is a sample, so zooming in asks for those generations in full.
import { draw } from "../charts.js";
import { ask } from "../feed.js";

export class SpeciesPicture {
  zoomed = false;

  constructor(root) {
    this.url = `${root.dataset.url}/species`;
    this.card = root.querySelector("[data-chart=species]");
    this.plot = this.card.querySelector(".plot");
    this.back = this.card.querySelector("#whole-run");
    this.back.addEventListener("click", () => this.zoomOut());
  }

  async update(figure) {
    this.whole = figure;
    if (this.zoomed) return;
    const isNew = !this.plot.on;
    await draw(this.card, figure);
    if (!isNew || !this.plot.on) return;
    this.plot.on("plotly_doubleclick", () => this.zoomOut());
    this.plot.on("plotly_relayout", (change) => {
      if ("yaxis.range[0]" in change) this.zoomIn(change["yaxis.range[1]"], change["yaxis.range[0]"]);
    });
  }

  async zoomIn(top, bottom) {
    this.zoomed = true;
    this.back.hidden = false;
    const answer = await ask(`${this.url}/${Math.max(0, Math.floor(top))}/${Math.max(1, Math.ceil(bottom))}`);
    if (this.zoomed && answer?.figures?.species.data.length) await draw(this.card, answer.figures.species);
  }

  zoomOut() {
    this.zoomed = false;
    this.back.hidden = true;
    draw(this.card, this.whole);
  }
}
