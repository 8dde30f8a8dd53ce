// What is typed stays in the browser until it is saved or discarded, and every page says what is still unsaved.
{
  const list = document.querySelector("#unsaved");
  const prefix = `draft ${list.dataset.desk} `;
  const forms = [...document.querySelectorAll("main form[method=post]")];

  // A form is known by its page, its address and what it is about, whatever the language or the filters.
  const keyOf = (form) => {
    const about = [...form.querySelectorAll("[type=hidden]:not([name=seen])")].map((field) => field.value);
    const address = new URL(form.getAttribute("action") ?? "", location).pathname;
    return prefix + JSON.stringify([location.pathname, address, ...about]);
  };
  const isTick = (field) => field.type === "checkbox" || field.type === "radio";
  const isText = (field) => !isTick(field) && !field.options;
  const fieldsOf = (form) => [...form.querySelectorAll("[name]:is(input, textarea, select):not([type=hidden], [type=file], [data-once])")];
  const nameOf = (field) => (isTick(field) ? `${field.name} ${field.value}` : field.name);
  const valueOf = (field) => (isTick(field) ? field.checked : field.value);
  const isChanged = (field) => {
    if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
    return valueOf(field) !== (isTick(field) ? field.defaultChecked : field.defaultValue);
  };
  const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

  const remember = (form, changed = fieldsOf(form).filter(isChanged)) => {
    const typed = changed.filter((field) => isText(field) && field.name !== "line");
    const isWork = !form.hasAttribute("data-scratch");
    form.querySelector(".unsaved")?.toggleAttribute("hidden", !typed.length);
    if (!typed.length) return localStorage.removeItem(keyOf(form));
    if (isWork && !form.querySelector(".unsaved")) {
      const flag = form.appendChild(copyOf("unsaved-flag"));
      flag.querySelector("button").onclick = () => {
        form.reset();
        form.dispatchEvent(new Event("change", { bubbles: true }));
      };
    }
    localStorage.setItem(keyOf(form), JSON.stringify({
      values: Object.fromEntries(changed.map((field) => [nameOf(field), valueOf(field)])),
      text: isWork ? typed.map((field) => field.value).join("\n") : null,
      title: document.querySelector("h1").textContent.trim(),
      address: location.pathname + location.search,
    }));
  };

  const restore = (form) => {
    const draft = JSON.parse(localStorage.getItem(keyOf(form)));
    if (!draft) return;
    for (const field of fieldsOf(form).filter((field) => nameOf(field) in draft.values)) {
      field[isTick(field) ? "checked" : "value"] = draft.values[nameOf(field)];
      if (field.selectedIndex === -1) field.selectedIndex = 0;
    }
    form.closest("details")?.setAttribute("open", "");
    remember(form);
  };

  // Those of other pages, and of forms that this page no longer has.
  const listOthers = () => {
    const here = forms.map(keyOf);
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix) && !here.includes(key));
    const drafts = keys.map((key) => ({ key, ...JSON.parse(localStorage.getItem(key)) })).filter((draft) => draft.text !== null);
    list.hidden = !drafts.length;
    list.querySelector("summary span").textContent = [...new Set(drafts.map((draft) => draft.title))].join(", ");
    list.querySelector("ul").replaceChildren(...drafts.map((draft) => {
      const row = copyOf("unsaved-row");
      Object.assign(row.querySelector("a"), { href: draft.address, textContent: draft.title });
      row.querySelector(".typed").textContent = draft.text;
      row.querySelector("button").onclick = () => { localStorage.removeItem(draft.key); listOthers(); };
      return row;
    }));
  };

  for (const form of forms) {
    form.setAttribute("autocomplete", "off"); // or Back would bring back what has since been saved
    restore(form);
    const untilSaved = new AbortController(); // leaving a field afterwards must not remember it again
    for (const type of ["input", "change"]) form.addEventListener(type, () => remember(form), { signal: untilSaved.signal });
    form.addEventListener("saved", () => {
      untilSaved.abort();
      // A field that was out of use, such as a new comment beside one from the bank, has not been saved.
      remember(form, fieldsOf(form).filter((field) => isChanged(field) && field.closest("[hidden]")));
    });
    // Another tab may have saved this same form, and cleared its draft.
    addEventListener("pagehide", () => form.querySelector(".unsaved:not([hidden])") && remember(form), { signal: untilSaved.signal });
  }
  listOthers();
  addEventListener("storage", listOthers);
}
