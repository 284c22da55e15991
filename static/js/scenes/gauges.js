// For an episode that has no picture of its own: a bar for each state variable.

const MOST = 10;

export const key = "Each bar is one thing that the network senses, against the most that it reaches.";

/** The largest size that a column reaches in `rows`; never quite 0. */
export function peak(rows, column) {
  return rows.reduce((most, row) => Math.max(most, Math.abs(row[column])), 1e-9);
}

export function draw(context, replay, step, colours, width, height) {
  const names = replay.names.slice(0, MOST);
  const row = (height - 36) / names.length;
  const [middle, reach, thickness] = [0.65 * width, 0.3 * width, Math.min(0.6 * row, 14)];
  context.textBaseline = "middle";
  names.forEach((name, index) => {
    const y = 8 + (index + 0.5) * row;
    const share = replay.states[step][index] / peak(replay.states, index);
    context.fillStyle = colours.muted;
    context.fillText(name, 12, y, middle - reach - 20);
    context.fillRect(middle, y - row / 2, 1, row);
    context.fillStyle = colours["series-1"];
    context.fillRect(middle, y - thickness / 2, reach * share, thickness);
  });
  const action = [replay.actions[step]].flat().map((value) => value?.toLocaleString("en-GB"));
  context.fillStyle = colours.text;
  context.fillText(`Action: ${action.join(", ")}`, 12, height - 14);
}
