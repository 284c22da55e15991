// A play button, a slider and a readout: the .player of run.css.

export class Player {
  speed = 1; // positions a second
  loops = false;

  /** `show(position)` draws a position and returns the words for the readout. */
  constructor(element, show) {
    this.button = element.querySelector("button");
    this.slider = element.querySelector("input");
    this.readout = element.querySelector(".readout");
    this.show = show;
    this.button.addEventListener("click", () => (this.playing ? this.pause() : this.play()));
    this.slider.addEventListener("input", () => {
      this.pause();
      this.go(this.position);
    });
  }

  get playing() {
    return this.button.ariaPressed === "true";
  }

  get position() {
    return this.slider.valueAsNumber;
  }

  go(position) {
    this.slider.value = position;
    this.readout.textContent = this.slider.ariaValueText = this.show(this.position);
  }

  pause() {
    this.button.ariaPressed = "false";
    cancelAnimationFrame(this.frame);
  }

  play() {
    this.pause();
    this.button.ariaPressed = "true";
    const [first, last] = [Number(this.slider.min), Number(this.slider.max)];
    let position = this.position < last ? this.position : first;
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      // A tab that was hidden goes on from where it was.
      position += (Math.min(now - before, 250) / 1000) * this.speed;
      before = now;
      // It rests on the last position for a second before it starts again.
      if (this.loops && position > last + this.speed) position = first;
      const whole = Math.min(Math.floor(position), last);
      if (whole !== this.position) this.go(whole);
      if (whole === last && !this.loops) this.pause();
      else this.frame = requestAnimationFrame(tick);
    };
    tick();
  }
}
