// A form is sent from its page, so that a refusal leaves the page as it is, with all that was typed or chosen.
{
  const notice = document.querySelector("#notice");
  let sending = null; // until the next page; its `next` is a link that was followed before the answer came

  const clear = () => {
    document.querySelector("#refusal")?.remove();
    for (const field of document.querySelectorAll("[aria-invalid]")) {
      field.removeAttribute("aria-invalid");
      field.removeAttribute("aria-describedby");
    }
  };

  const announce = (message) => {
    notice.firstElementChild.replaceChildren(message);
    notice.className = "card warning failed";
    notice.hidden = false;
  };

  // The answer is the page that a browser without scripts would show. Only its refusal is taken.
  const refuse = (form, answer, sendWith) => {
    const refusal = new DOMParser().parseFromString(answer, "text/html").querySelector("#refusal");
    if (!refusal) return announce(notice.dataset.unanswered);
    const field = form.elements.namedItem(refusal.dataset.field);
    if (field?.checkVisibility?.()) {
      (field.closest("label") ?? field).after(refusal);
      field.setAttribute("aria-invalid", "true");
      field.setAttribute("aria-describedby", "refusal");
      notice.hidden = true;
      field.focus();
      refusal.scrollIntoView({ block: "nearest" });
      return;
    }
    announce(refusal);
    const button = refusal.querySelector("button");
    button?.addEventListener("click", () => sendWith(button.name, button.value));
    button?.focus();
  };

  const send = async (form, address, data) => {
    if (sending) return;
    sending = {};
    clear();
    try {
      const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
      const response = await fetch(address, { method: "POST", body, headers: { "Grader-Stays": "1" } });
      if (response.ok) {
        form.dispatchEvent(new Event("saved", { bubbles: true }));
        const next = new URL(sending.next ?? response.headers.get("Location") ?? response.url, location);
        sending.isAnswered = true;
        return next.pathname === location.pathname ? location.replace(next) : location.assign(next);
      }
      refuse(form, await response.text(), (name, value) => {
        data.set(name, value);
        send(form, address, data);
      });
    } catch {
      announce(notice.dataset.unanswered);
    }
    sending = null;
  };

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.getAttribute("method") !== "post") return;
    event.preventDefault();
    const address = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
    send(form, address, new FormData(form, event.submitter));
  });

  document.addEventListener("click", (event) => {
    // The second click of a double click may land on the page that the first one brought.
    if (event.detail > 1 && event.target.closest("button")) {
      event.preventDefault();
      event.stopPropagation();
    }
    const link = event.target.closest("a[href]");
    if (link && sending && !sending.isAnswered) {
      event.preventDefault();
      sending.next = link.href;
    }
  }, { capture: true });

  notice.lastElementChild.onclick = () => { notice.hidden = true; };
  addEventListener("pageshow", (event) => { if (event.persisted) location.reload(); });
}
