// The downloaded report: draws its charts, and leaves what needs the lab as it was chosen.
import { draw } from "./charts.js";

const figures = JSON.parse(document.getElementById("figures").textContent);

for (const control of document.querySelectorAll("[data-choice]")) control.disabled = true;
for (const term of document.querySelectorAll(".term")) term.title = term.getAttribute("aria-description");
for (const card of document.querySelectorAll("[data-chart]")) draw(card, figures[card.dataset.chart]);
