
// The student's files and the box in which they are edited. A file is {name, text, bytes}: `bytes` are those
// that were opened, until it is edited, and `text` is null for what is no program.

const one = (selector) => document.querySelector(selector);

const isTyped = (file) => file.bytes === undefined;
const isBlank = (file) => isTyped(file) && !file.text.trim();
const isOnlyHere = (file) => isTyped(file) && !isBlank(file) && !file.isSaved;
const stem = (name) => name.replace(/\.[^.]*$/, "");

// Whether the program imports the file, or names it in quotes.
function uses(program, file) {
  const imported = (program.text?.match(/^[ \t]*(import|from) .*/gm) ?? []).flatMap((line) => line.split(/[\s,;]+/));
  return imported.includes(stem(file.name)) || ['"', "'"].some((quote) => program.text?.includes(file.name + quote));
}

class Editor {
  // `unsaved` is told when the browser will not keep the draft, and `changed` when the work does.
  constructor(unsaved, changed) {
    this.box = one("#code");
    this.choice = one("#file");
    Object.assign(this, { unsaved, changed });
    this.key = `grader draft ${SETTINGS.name} ${SETTINGS.files}`;
    this.restore();
    this.keep();
    window.onstorage = (event) => { // another tab's work, which this one would otherwise write over
      if (event.key !== this.key || !event.newValue) return;
      const before = JSON.stringify(this.files);
      this.restore();
      if (JSON.stringify(this.files) !== before) this.changed();
    };
    this.choice.onchange = () => this.show(this.choice.value);
    this.box.oninput = () => this.edited();
    this.box.onscroll = () => { one("#numbers").scrollTop = this.box.scrollTop; };
    this.box.onkeydown = (event) => this.indent(event);
    this.box.onblur = () => { this.letsTabOut = false; };
  }

  get current() {
    return this.files.find((file) => file.name === this.choice.value);
  }

  // Those with something in them, the one on show first.
  written() {
    const files = this.files.filter((file) => !isBlank(file));
    files.sort((a, b) => (b === this.current) - (a === this.current));
    return files.map((file) => ({ name: file.name, bytes: file.bytes ?? toBase64(new TextEncoder().encode(file.text)) }));
  }

  restore() {
    const draft = stored(this.key);
    this.files = draft?.files ?? [];
    this.draw(draft?.current);
  }

  show(name) {
    this.draw(name);
    this.keep();
  }

  draw(name) {
    for (const wanted of SETTINGS.isList || !this.files.length ? SETTINGS.files : []) {
      if (!this.files.some((file) => stem(file.name) === stem(wanted))) this.files.push({ name: wanted, text: "" });
    }
    this.choice.replaceChildren(...this.files.map((file) => new Option(file.name, file.name, false, file.name === name)));
    this.box.value = this.current.text ?? "";
    this.box.readOnly = this.current.text === null;
    one("#not-text").hidden = !this.box.readOnly;
    this.number();
  }

  // A list's files add up, as do a program and the files that it uses. Another program takes its place.
  replacedBy(opened) {
    const addsUp = SETTINGS.isList || opened.every((other) => this.files.some((file) => uses(file, other)));
    const stays = (file) => addsUp || opened.some((other) => uses(other, file));
    return this.files.filter((file) => isBlank(file) || opened.some(({ name }) => name === file.name) || !stays(file));
  }

  add(opened) {
    const replaced = this.replacedBy(opened);
    this.files = [...opened, ...this.files.filter((file) => !replaced.includes(file))];
    this.changed();
    this.show((opened.find((file) => SETTINGS.files.includes(file.name)) ?? opened[0]).name);
  }

  remove() {
    this.files = this.files.filter((file) => file !== this.current);
    this.changed();
    this.show();
  }

  edited() {
    const file = Object.assign(this.current, { text: this.box.value, bytes: undefined, isSaved: false });
    // A notebook's cells are edited as one program.
    const name = file.name.replace(/\.ipynb$/i, ".py");
    if (name !== file.name) {
      const isTaken = this.files.some((other) => other.name === name);
      file.name = isTaken ? `${file.name}.py` : name;
      Object.assign(this.choice.selectedOptions[0], { value: file.name, text: file.name });
    }
    this.number();
    this.changed();
    this.keep();
  }

  number(pointed) {
    const numbers = this.box.value.split("\n").map((_, at) => (at + 1 === pointed ? `▶${pointed}` : at + 1));
    one("#numbers").textContent = `${numbers.join("\n")}\n\n\n`; // room for the box's scroll bar
  }

  keep() {
    const withoutOriginals = this.files.filter((file) => file.text !== null).map(({ name, text }) => ({ name: name.replace(/\.ipynb$/i, ".py"), text }));
    const kept = [this.files, withoutOriginals].find((files) => store(this.key, { files, current: this.choice.value }));
    this.unsaved(kept?.length !== this.files.length);
  }

  save() {
    const file = this.current;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([file.bytes ? fromBase64(file.bytes) : file.text], { type: "application/octet-stream" }));
    link.download = file.name;
    link.click();
    file.isSaved = true;
    this.keep();
  }

  goTo(name, line) {
    if (!this.files.some((file) => file.name === name)) return;
    this.show(name);
    const end = this.box.value.split("\n").slice(0, line).join("\n").length;
    this.number(line);
    this.box.focus();
    this.box.setSelectionRange(end, end); // were the line selected, the first key would erase it
    this.box.scrollTop = (line - 4) * parseFloat(getComputedStyle(this.box).lineHeight);
    this.box.scrollIntoView({ block: "center" });
  }

  // Tab indents, so Esc lets the next Tab leave the box.
  indent(event) {
    const before = this.box.value.slice(0, this.box.selectionStart);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    const isPlain = !event.shiftKey && !event.ctrlKey && !event.metaKey && !event.altKey && !event.isComposing;
    const step = /^\t/m.test(this.box.value) ? "\t" : "    ";
    let typed = "";
    if (event.key === "Enter") typed = `\n${line.match(/^[ \t]*/)[0]}${/^[^#]*:\s*$/.test(line) ? step : ""}`;
    if (event.key === "Tab" && !this.letsTabOut && this.box.selectionStart === this.box.selectionEnd) typed = step;
    this.letsTabOut = event.key === "Escape";
    // Unlike setting the value, this can be undone.
    if (typed && isPlain && !this.box.readOnly && document.execCommand("insertText", false, typed)) event.preventDefault();
  }
}

// Storage may be full, or turned off.
function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
