"use strict";
// Lets a student walk through a trace table beside their code. The table says everything without it.
for (const table of document.querySelectorAll(".trace-table")) {
  const rows = [...table.querySelectorAll("tbody tr[data-step]")];
  const stepper = table.querySelector(".stepper");
  const [back, forward] = stepper.querySelectorAll("button");
  const slider = stepper.querySelector("input");
  const pane = stepper.querySelector(".listing");
  let listing = null;

  const showLine = (line) => {
    pane.hidden = !line;
    if (!line) return;
    if (listing !== line.parentElement) {
      listing = line.parentElement;
      const copy = listing.cloneNode(true);
      copy.querySelectorAll("a, .comment").forEach((aside) => aside.remove());
      for (const each of copy.children) {
        each.removeAttribute("id");
        each.className = "";
      }
      pane.replaceChildren(copy);
    }
    pane.querySelector(".now")?.classList.remove("now");
    const now = pane.firstChild.children[[...listing.querySelectorAll(":scope > span")].indexOf(line)];
    now.classList.add("now");
    const isInView = now.offsetTop >= pane.scrollTop && now.offsetTop + now.offsetHeight <= pane.scrollTop + pane.clientHeight;
    if (!isInView) pane.scrollTop = now.offsetTop - pane.clientHeight / 2;
  };

  const show = (wanted) => {
    const at = Math.max(0, Math.min(wanted, rows.length - 1));
    slider.value = at;
    back.setAttribute("aria-disabled", at === 0);
    forward.setAttribute("aria-disabled", at === rows.length - 1);
    rows.forEach((row, index) => row.setAttribute("aria-current", index === at ? "step" : "false"));
    const state = rows[at].querySelector("template").content.cloneNode(true);
    state.append(...[...rows[at].querySelector(".happened").children].map((part) => part.cloneNode(true)));
    slider.setAttribute("aria-valuetext", state.firstElementChild.textContent);
    stepper.querySelector(".state").replaceChildren(state);
    showLine(document.getElementById(rows[at].dataset.line));
  };

  back.addEventListener("click", () => show(slider.valueAsNumber - 1));
  forward.addEventListener("click", () => show(slider.valueAsNumber + 1));
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  stepper.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && event.target !== slider && !event.altKey) show(slider.valueAsNumber + move);
  });
  rows.forEach((row, index) => row.addEventListener("click", () => show(index)));
  stepper.hidden = false;
  show(0);
}
