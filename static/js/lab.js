// What every page does. Markup asks for it with attributes:
//   data-feed="URL"        keep this element up to date (feed.js)
//   data-confirm="Why?"    on a form or its button: ask before sending
//   data-autosubmit        on a form: send it whenever a control changes
//   data-once              on a submit button: a double click counts as one
//   data-copy="text"       on a button: copy the text
import { follow } from "./feed.js";

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const announceTheme = () => document.dispatchEvent(new Event("themechange"));

function switchTheme() {
  const system = systemIsDark.matches ? "dark" : "light";
  const current = root.dataset.theme === "system" ? system : root.dataset.theme;
  const next = current === "dark" ? "light" : "dark";
  root.dataset.theme = next === system ? "system" : next;
  localStorage.setItem("theme", root.dataset.theme);
  announceTheme();
}

function explain(term) {
  const tip = document.getElementById("tip");
  tip.hidden = !term;
  if (!term) return;
  tip.textContent = term.getAttribute("aria-description");
  const { left, top, bottom } = term.getBoundingClientRect();
  const below = bottom + tip.offsetHeight + 8 < innerHeight;
  tip.style.left = `${Math.max(8, Math.min(left, root.clientWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${below ? bottom + 6 : top - tip.offsetHeight - 6}px`;
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

function keepOnScreen(menu) {
  menu.classList.remove("left");
  menu.classList.toggle("left", menu.lastElementChild.getBoundingClientRect().left < 0);
}

// Not navigator.clipboard, which a lab on plain HTTP in a classroom does not have.
function copy(button) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", button.dataset.copy);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
  button.textContent = "Copied";
}

let confirmed = null;
function askFirst(event) {
  const { target: form, submitter } = event;
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (!question || confirmed === form) return;
  event.preventDefault();
  const dialog = document.getElementById("confirm");
  dialog.querySelector("p").textContent = question;
  dialog.querySelector("[value=yes]").textContent = submitter?.textContent.trim() || "Yes";
  dialog.returnValue = "";
  dialog.onclose = () => {
    confirmed = form;
    if (dialog.returnValue === "yes") form.requestSubmit(submitter);
    confirmed = null;
  };
  dialog.showModal();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (event.detail > 1 && target.closest("[data-once]")) event.preventDefault();
  closeMenus(target.closest(".menu > summary")?.parentElement);
  if (target.closest("#theme")) switchTheme();
  if (target.closest("[data-copy]")) copy(target.closest("[data-copy]"));
});
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  closeMenus();
  explain(null);
});
for (const type of ["pointerover", "focusin", "click"]) {
  document.addEventListener(type, ({ target }) => explain(target.closest(".term")));
}
document.addEventListener("scroll", () => explain(document.querySelector(".term:hover")), true);
document.addEventListener("toggle", ({ target }) => target.matches(".menu[open]") && keepOnScreen(target), true);
document.addEventListener("change", ({ target }) => target.closest("form[data-autosubmit]")?.requestSubmit());
document.addEventListener("submit", askFirst);
systemIsDark.addEventListener("change", announceTheme);
for (const element of document.querySelectorAll("[data-feed]")) follow(element);
