// Tables: refuse a huge file before it is sent, keep the preview current, and show predictions.
import { morph } from "./morph.js";

let latest = null;

function fits(input) {
  const most = Number(input.dataset.mostBytes);
  const tooLarge = input.files[0]?.size > most;
  input.setCustomValidity(tooLarge ? `The limit is ${most / 1e6} MB.` : "");
  return !tooLarge || input.reportValidity();
}

/** The lab's answer to a form, or null if a later request has overtaken this one. */
async function send(form) {
  const mine = (latest = Symbol());
  const response = await fetch(form.action, { method: "POST", body: new FormData(form) }).catch(() => null);
  const html = response?.ok && !response.redirected ? await response.text() : "";
  return latest === mine ? html : null;
}

async function predict(form) {
  const output = form.querySelector("[data-prediction]");
  output.innerHTML = '<p><span class="spinner"></span> Predicting…</p>';
  const html = await send(form);
  if (html === null) return;
  output.innerHTML = html || '<p class="notice error">The lab did not answer. Reload the page and try again.</p>';
}

async function preview(form) {
  form.setAttribute("aria-busy", "true");
  const html = await send(form);
  if (html === null) return;
  if (!html) return form.requestSubmit();
  morph(document.querySelector("main"), new DOMParser().parseFromString(html, "text/html").querySelector("main").innerHTML);
  form.reset(); // to the values that the lab has just sent
}

document.addEventListener("change", ({ target }) => {
  const form = target.form;
  if (target.dataset.mostBytes && !fits(target)) return;
  if (form?.id === "predict" && form.checkValidity()) predict(form);
  if (form?.id === "corrections" && !["runs", "folds"].includes(target.name)) preview(form);
});

const status = document.querySelector("#upload [role=status]");
status?.closest("form").addEventListener("submit", () => {
  status.innerHTML = '<span class="spinner"></span> Sending and reading the table…';
});
addEventListener("pageshow", () => status?.replaceChildren());
