// Keeps an element with data-feed="URL" up to date; webapp/charts/feed.py describes the answers.
// Each answer is also announced on the element as a "feed" event, for a page's own script.
// After changing data-feed, call follow(element) again.
import { draw, loadPlotly } from "./charts.js";
import { morph } from "./morph.js";

const FIRST_PAUSE = 150; // ms; most runs end within a second, so the first polls come quickly
const RETRY_PAUSE = 3000;
const followers = new WeakMap();

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
/** Let the browser paint and answer clicks between one chart and the next. */
export const breathe = () => sleep(0);

function find(root, attribute, name) {
  const selector = `[data-${attribute}="${CSS.escape(name)}"]`;
  return root.matches(selector) ? root : root.querySelector(selector);
}

/** Put an answer's fragments and figures in their places under `root`. */
export async function show(root, { fragments = {}, figures = {} }) {
  for (const [name, html] of Object.entries(fragments)) {
    const element = find(root, "fragment", name);
    if (!element) continue;
    morph(element, html);
    for (const feed of element.querySelectorAll("[data-feed]")) if (!followers.has(feed)) follow(feed);
  }
  for (const [name, figure] of Object.entries(figures)) {
    const card = find(root, "chart", name);
    if (!card) continue;
    await draw(card, figure);
    await breathe();
  }
}

/** A feed's answer, or null while the lab cannot be reached. */
export async function ask(address, cursor = "") {
  const url = new URL(address, location.href);
  if (cursor) url.searchParams.set("cursor", cursor);
  const response = await fetch(url).catch(() => null);
  if (response?.redirected || [403, 404].includes(response?.status)) return { gone: true };
  return response?.ok ? response.json().catch(() => null) : null;
}

/** Poll until the feed has no more to say. A page can act `before` and `after` each answer is shown. */
export async function follow(root, { before, after, firstPause = FIRST_PAUSE } = {}) {
  const me = Symbol();
  const longestPause = Number(root.dataset.interval ?? 1000);
  let [cursor, pause] = ["", firstPause];
  followers.set(root, me);
  if (root.querySelector(".plot")) loadPlotly();
  while (root.isConnected) {
    const began = performance.now();
    const answer = await ask(root.dataset.feed, cursor);
    if (followers.get(root) !== me) return;
    document.getElementById("offline").hidden = Boolean(answer);
    if (!answer) {
      await sleep(RETRY_PAUSE);
      continue;
    }
    if (answer.gone) return void (document.getElementById("gone").hidden = false);
    before?.(answer);
    await show(root, answer);
    await after?.(answer);
    root.dispatchEvent(new CustomEvent("feed", { detail: answer, bubbles: true }));
    if (!answer.live) return;
    cursor = answer.cursor;
    // Resting for as long as the update took keeps a slow lab or a slow device responsive.
    await sleep(Math.max(pause, Math.min(performance.now() - began, RETRY_PAUSE)));
    pause = Math.min(1.5 * pause, longestPause);
    while (document.hidden) await sleep(FIRST_PAUSE);
  }
}
