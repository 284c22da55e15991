// The launch form asks the server for itself after each change, so that the task's options, the
// defaults, the errors and the estimate all come from the one place that knows them.
import { morph } from "./morph.js";

const TYPING_PAUSE = 400; // ms
const form = document.querySelector("[data-preview]");
const edits = [];
let timer;
let version = 0;
let busy = false;

async function preview() {
  if (busy) return;
  busy = true;
  const [asked, button] = [version, edits[0]];
  const body = new FormData(form);
  if (button) body.set(button.name, button.value);
  const response = await fetch(form.dataset.preview, { method: "POST", body }).catch(() => null);
  const html = response?.ok && !response.redirected && (await response.text());
  busy = false;
  if (asked !== version) return preview(); // The form has changed since, so this answer is stale.
  edits.shift();
  if (html) morph(form, html);
  if (html && button?.name === "add") {
    [...form.querySelectorAll(`.pair[id^="${button.value}-"] select[name$="-key"]`)].at(-1)?.focus();
  }
  if (edits.length) preview();
}

form.addEventListener("input", ({ target }) => {
  version += 1;
  clearTimeout(timer);
  timer = setTimeout(preview, target.type === "text" ? TYPING_PAUSE : 0);
});
form.addEventListener("click", ({ target }) => {
  const button = target.closest("button[name]");
  if (!button) return;
  edits.push({ name: button.name, value: button.value });
  preview();
});
// On coming back to the page, the browser restores values that the server has not seen.
addEventListener("pageshow", () => {
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") preview();
});
