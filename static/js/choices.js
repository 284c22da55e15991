// Controls with data-choice change what #results shows, without a reload. The address keeps
// their values, so a link or a bookmark opens the same view.
import { follow } from "./feed.js";

const results = document.getElementById("results");

results.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-choice]")) return;
  const page = new URL(location.href);
  page.searchParams.delete(target.name);
  for (const control of results.querySelectorAll(`[data-choice][name="${target.name}"]`)) {
    if (control.checked ?? true) page.searchParams.append(control.name, control.value);
  }
  history.replaceState(null, "", page);
  results.dataset.feed = new URL(results.dataset.feed, page).pathname + page.search;
  follow(results);
});
