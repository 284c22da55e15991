// A variant's runs as squares; webapp/experiments/results/grid.py describes data-runs.
// Thousands of links are quicker to make here than to send, and only those that change are touched.

customElements.define(
  "run-squares",
  class extends HTMLElement {
    static observedAttributes = ["data-runs"];
    shown = [];

    attributeChangedCallback() {
      const { address, states } = this.closest(".run-grid").dataset;
      const [runs, known, squares] = [this.dataset.runs.match(/\S+/g) ?? [], JSON.parse(states), [...this.children]];
      for (const [index, run] of runs.entries()) {
        if (run === this.shown[index]) continue;
        const [id, state, seed, fold] = run.split(",");
        const square = squares[index] ?? this.appendChild(document.createElement("a"));
        square.href = address.replace(/0$/, id);
        square.className = known[state][0];
        square.title = `Seed ${seed}${fold && `, fold ${fold}`}: ${known[state][1]}`;
        if (this.ariaHidden) square.tabIndex = -1;
      }
      squares.slice(runs.length).forEach((square) => square.remove());
      this.shown = runs;
    }
  },
);
