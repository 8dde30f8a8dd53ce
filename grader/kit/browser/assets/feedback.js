
// The result of the last check: the grader's own page, within this one.

class Feedback {
  constructor(draft, editor) {
    Object.assign(this, { draft, editor, last: null });
    one("#feedback").onclick = (event) => this.follow(event);
  }

  async check() {
    const { draft } = this;
    const [texts, leftOut] = [draft.textsOf(draft.graded), namesOf(draft.leftOut.filter(isPython))];
    this.last = { ...(await ask("check", { files: draft.written })), texts, leftOut };
    one("#feedback").dataset.verdicts = JSON.stringify(this.last.verdicts);
    one("#result").hidden = false;
    this.show();
    one("#result").focus({ preventScroll: true });
    one("#result").scrollIntoView();
  }

  show() {
    if (!this.last) return;
    const { pages, remark, leftOut } = this.last;
    // The student's text in it is already escaped.
    const [page, made] = [pages[language], document.createElement("template")];
    made.innerHTML = page.slice(page.indexOf("<body>") + 6, page.lastIndexOf("<footer>"));
    for (const part of made.content.querySelectorAll("h1, .masthead div > .eyebrow, .replay")) part.remove();
    const main = made.content.querySelector("main");
    main.replaceWith(...main.childNodes);
    one("#feedback").replaceChildren(made.content);
    one("#remark").textContent = inLanguage(remark);
    one("#not-graded").hidden = !leftOut;
    one("#not-graded").textContent = say("not-graded", { names: leftOut });
    addSteppers();
    this.draw();
  }

  draw() {
    // Of a list, the exercise on show comes first.
    const rows = [...document.querySelectorAll("#feedback .exercises li")].filter((_, at) => SETTINGS.files[at] === this.draft.current.name);
    one("#on-show").replaceChildren(...rows.map((row) => row.cloneNode(true)));
    one("#on-show").hidden = !rows.length;
    const texts = this.last?.texts;
    one("#outdated").hidden = texts?.size === this.draft.graded.length && this.draft.stillHas(texts);
  }

  // A line that it points at opens in the editor, wherever that line is by now.
  follow(event) {
    const line = document.getElementById(event.target.closest(".place a")?.hash.slice(1));
    const name = line?.closest(".file").querySelector(".name").textContent;
    const [before, now] = [this.last.texts.get(name), this.draft.named(name)?.text];
    if (!before || !now) return;
    event.preventDefault();
    this.editor.goTo(name, lineNow(before, now, Number(line.id.split("-L")[1])));
  }
}
