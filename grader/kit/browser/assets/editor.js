
// The box in which the file on show is edited.

const one = (selector) => document.querySelector(selector);

// A comment, or a text between plain or curly quotes.
const QUOTED = /#.*|"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[“”][^“”"\n]*[“”"]|[‘’][^‘’'\n]*[‘’']/g;
const PLAIN_QUOTES = { "“": '"', "”": '"', "‘": "'", "’": "'" };

// Returns the program without what a site, a chat or a word processor puts in place of spaces and quotes.
function mended(text) {
  const spaced = text.replace(/[\u00a0\u2000-\u200a\u202f\u3000]/g, " ").replace(/[\u200b\u2060\ufeff]/g, "");
  return spaced.replace(QUOTED, (part) => {
    const quote = PLAIN_QUOTES[part[0]];
    return quote ? quote + part.slice(1, -1) + quote : part;
  });
}

// Returns the number that a line of one text has in another, by the longest sequence of lines that they share.
function lineNow(before, now, line) {
  const [old, fresh] = [before, now].map((text) => text.split("\n").map((each) => each.trim()));
  const shared = Array.from({ length: old.length + 1 }, () => new Uint16Array(fresh.length + 1)); // from [i][j] on
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      shared[i][j] = old[i] === fresh[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  let [i, j] = [0, 0];
  while (i < old.length && j < fresh.length - 1) {
    const isInserted = old[i] !== fresh[j] && shared[i + 1][j] < shared[i][j];
    if (i === line - 1 && !isInserted) break;
    const isDeleted = old[i] !== fresh[j] && shared[i + 1][j + 1] < shared[i][j];
    if (!isInserted) i++;
    if (isInserted || !isDeleted) j++;
  }
  return j + 1;
}

class Editor {
  constructor(draft) {
    this.draft = draft;
    this.box = one("#code");
    this.box.oninput = () => draft.edit(draft.current, this.box.value);
    this.box.onscroll = () => { one("#numbers").scrollTop = this.box.scrollTop; };
    this.box.onkeydown = (event) => this.indent(event);
    this.box.onblur = () => { this.letsTabOut = false; };
  }

  draw() {
    const { name, text } = this.draft.current;
    // Setting the value moves the cursor, and nothing before it can be undone.
    if (name !== this.shown || this.box.value !== (text ?? "")) this.box.value = text ?? "";
    if (name !== this.shown) this.box.scrollTo(0, 0);
    this.shown = name;
    this.box.readOnly = text === null;
    one("#not-text").hidden = !this.box.readOnly;
    this.number();
  }

  number(pointed) {
    const numbers = this.box.value.split("\n").map((_, at) => (at + 1 === pointed ? `▶${pointed}` : at + 1));
    one("#numbers").textContent = `${numbers.join("\n")}\n\n\n`; // room for the box's scroll bar
  }

  goTo(name, line) {
    this.draft.show(name);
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
