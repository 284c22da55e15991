// A cart on its track, its poles and the force on it, to scale. The view follows the cart.

const CART = { width: 0.42, height: 0.15 }; // metres; the physics treats the cart as a point
const FULL_FORCE = 10; // newtons

export const key =
  "The arrow is the network's push. The episode is lost if a pole leans too far or the cart " +
  "reaches a red post. The curves show its first 1,000 steps.";

function stroke(context, colour, width, ...points) {
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  context.stroke();
}

function block(context, colour, ...shape) {
  context.fillStyle = colour;
  context.beginPath();
  context.roundRect(...shape);
  context.fill();
}

export function draw(context, replay, step, colours, width, height) {
  const { track_limit: limit, pole_lengths: lengths, fell } = replay.details;
  const state = replay.states[step];
  const ground = height - 28;
  const scale = (ground - 18) / (Math.max(...lengths) + CART.height + 0.04);
  const overhang = Math.max(0, limit + 0.4 - width / 2 / scale);
  const camera = (overhang * state[0]) / limit;
  const across = (metres) => width / 2 + (metres - camera) * scale;

  stroke(context, colours["line-strong"], 2, [across(-limit), ground], [across(limit), ground]);
  Object.assign(context, { fillStyle: colours.muted, textAlign: "center" });
  for (let metres = -Math.floor(limit); metres <= limit; metres += 1) {
    stroke(context, colours["line-strong"], 1, [across(metres), ground], [across(metres), ground + 5]);
    context.fillText(`${metres} m`, across(metres), ground + 19);
  }
  for (const end of [-limit, limit]) {
    stroke(context, colours.bad, 3, [across(end), ground - 14], [across(end), ground]);
  }

  const [x, wheel] = [across(state[0]), 0.08 * scale];
  const [cartWidth, cartHeight] = [CART.width * scale, CART.height * scale];
  const deck = ground - wheel / 2 - cartHeight;
  lengths.forEach((length, pole) => {
    const angle = state[2 + 2 * pole];
    const foot = x + ((pole - (lengths.length - 1) / 2) * cartWidth) / 2;
    const tip = [foot + Math.sin(angle) * length * scale, deck - Math.cos(angle) * length * scale];
    stroke(context, colours[`series-${pole + 1}`], 5, [foot, deck], tip);
  });
  block(context, colours.accent, x - cartWidth / 2, deck, cartWidth, cartHeight, 5);
  for (const axle of [x - 0.28 * cartWidth, x + 0.28 * cartWidth]) {
    block(context, colours.text, axle - wheel / 2, ground - wheel - 1, wheel, wheel, wheel);
  }

  const force = replay.actions[step];
  const [side, y] = [Math.sign(force), deck + cartHeight / 2];
  const head = x - side * (cartWidth / 2 + 5);
  const barb = head - side * 6;
  stroke(context, colours["series-3"], 2.5, [barb - (60 * force) / FULL_FORCE, y], [head, y]);
  stroke(context, colours["series-3"], 2.5, [barb, y - 5], [head, y], [barb, y + 5]);

  const failed = fell && step === replay.states.length - 1;
  const why = Math.abs(state[0]) > limit ? "The cart left the track" : "A pole fell";
  Object.assign(context, { fillStyle: failed ? colours.bad : colours.muted, textAlign: "left" });
  context.fillText(failed ? `${why} after ${step} steps` : `Push: ${Math.abs(force).toFixed(1)} N`, 12, 20);
}
