// The launch form asks the server for itself after each change, so that the task's options, the
// defaults, the errors and the estimate all come from the one place that knows them.
import { loadPlotly } from "./charts.js";
import { morph } from "./morph.js";

const TYPING_PAUSE = 400; // ms
const LONGEST_ADDRESS = 4000; // characters; proxies refuse much longer ones
const form = document.querySelector("[data-preview]");
const edits = [];
let timer;
let version = 0;
let busy = false;

/** Keep the form in the address, so that it survives reloading and going back, and can be sent on. */
function remember() {
  const worthKeeping = ([name, text]) =>
    !["csrfmiddlewaretoken", "nonce"].includes(name) && (text || /-(key|name)$/.test(name));
  const query = `?${new URLSearchParams([...new FormData(form)].filter(worthKeeping))}`;
  if (query.length < LONGEST_ADDRESS) history.replaceState(null, "", query);
}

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
  if (button) edits.shift();
  if (html) morph(form, html);
  remember();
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
form.addEventListener("submit", remember);
// The next page needs Plotly at once, and a browser compiles it just once: let that be while people read.
addEventListener("load", () => setTimeout(loadPlotly));
