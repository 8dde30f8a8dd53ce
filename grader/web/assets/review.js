// The desk's forms work by themselves. This adds keys, clicks on lines, dropped files and the progress bar.
{
  const one = (selector) => document.querySelector(selector);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  // Single keys can be turned off, since speech input types them by accident.
  const keysAreOn = () => localStorage.getItem("keys") !== "off";
  if (one("#shortcuts")) {
    one("#shortcuts").checked = keysAreOn();
    one("#shortcuts").onchange = (event) => localStorage.setItem("keys", event.target.checked ? "on" : "off");
  }
  const firstScore = () => one(".by-hand.open [name=score]") || one(".by-hand [name=score]");
  const keys = {
    n: () => one("#next")?.click(),
    p: () => one("#previous")?.click(),
    u: () => one("#undo")?.click(),
    m: () => { firstScore()?.focus(); firstScore()?.select(); },
    c: () => one("#comment :is([name=line], [name=text])")?.focus(),
  };
  Object.assign(keys, { j: keys.n, k: keys.p, ArrowRight: keys.n, ArrowLeft: keys.p });
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.closest("input:not([type=checkbox]), select, textarea");
    if (event.key === "Escape") event.target.blur();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !keys[event.key] || !keysAreOn()) return;
    event.preventDefault();
    keys[event.key]();
  });

  // A decision reloads the page, which stays where it was, as does each pane.
  const scrolled = [document.scrollingElement, ...all(".pane")];
  const place = `scroll ${location.pathname}`;
  document.addEventListener("saved", () => {
    if (one(".pane")) sessionStorage.setItem(place, JSON.stringify(scrolled.map((part) => part.scrollTop)));
  });
  JSON.parse(sessionStorage.getItem(place))?.forEach((top, index) => scrolled[index]?.scrollTo(0, top));
  sessionStorage.removeItem(place);
  one("[href='#other-mark']")?.addEventListener("click", () => { one("#other-mark").open = true; });
  one("#key, #ending")?.scrollIntoView({ block: "nearest" });

  one("#code")?.addEventListener("click", (event) => {
    const line = event.target.closest(".listing span[id]");
    if (!line || event.target.closest("a") || !getSelection().isCollapsed) return;
    const form = one("#comment").elements;
    const file = line.closest(".file").querySelector(".name").textContent;
    one("#code .chosen")?.classList.remove("chosen");
    line.classList.add("chosen");
    form.line.value = line.id.split("-L")[1];
    form.place.value = `${line.closest("[data-exercise]").dataset.exercise}/${file}`;
    form.line.dispatchEvent(new Event("input", { bubbles: true }));
    (form.bank?.value ? form.bank : form.text).focus();
  });
  for (const choice of all("[name=bank]")) {
    const show = () => { choice.form.querySelector(".new-comment").hidden = Boolean(choice.value); };
    choice.form.addEventListener("change", show);
    show();
  }

  if (one("#many")) {
    const action = one("#many [name=action]");
    const show = () => {
      for (const part of all("[data-for]")) part.hidden = !part.dataset.for.includes(action.value);
      for (const set of all("#many fieldset")) set.querySelector(".all").checked = !set.querySelector("[name=chosen]:not(:checked)");
      const students = new Set(all("[name=chosen]:checked").map((box) => box.value.split(" ")[0]));
      one("#ticked").textContent = one("#ticked").dataset.count.replace("{count}", students.size);
    };
    for (const whole of all("#many .all")) {
      whole.onchange = () => all("[name=chosen]", whole.closest("fieldset")).forEach((box) => { box.checked = whole.checked; });
    }
    one("#many").addEventListener("change", show);
    show();
  }

  if (one("#start")) {
    const form = one("#start");
    form.elements.time_zone.defaultValue ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
    const inputs = all("[type=file]", form);
    form.onchange = () => {
      const size = inputs.reduce((sum, input) => sum + (input.files[0]?.size ?? 0), 0);
      inputs[0].setCustomValidity(size > form.dataset.most * 1e6 ? form.dataset.tooLarge : "");
    };
  }

  for (const zone of all(".drop")) {
    zone.ondragover = (event) => { event.preventDefault(); zone.classList.add("over"); };
    zone.ondragleave = () => zone.classList.remove("over");
    zone.ondrop = (event) => {
      event.preventDefault();
      zone.classList.remove("over");
      zone.querySelector("input").files = event.dataTransfer.files;
      zone.dispatchEvent(new Event("change", { bubbles: true }));
    };
  }

  const watch = async (box) => {
    const response = await fetch(box.dataset.address);
    const { done, total } = response.ok ? await response.json() : {};
    if (total === undefined) return location.reload();
    if (total) {
      Object.assign(box.querySelector("progress"), { max: total, value: done });
      box.querySelector("[role=status]").textContent = box.dataset.of.replace("{done}", done).replace("{total}", total);
    }
    setTimeout(() => watch(box), 300);
  };
  if (one("#grading")) watch(one("#grading"));
}
