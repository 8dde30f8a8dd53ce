
// The panel in which a program runs. It is run again from its start with each line that is typed.

const MOST_SHOWN = 2000; // letters of a file
const TERMINAL_CODE = /\x1b(?:\[([0-?]*)[ -/]*([@-~])|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|c)/;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Changes the `style` as a terminal does for a code such as `1;31`. Of the 256 colours, none is shown.
function restyle(style, codes) {
  for (const code of codes.replace(/\b([34])8;(5;\d+|2(;\d+){3})/g, "$19").split(";").map(Number)) {
    const colour = code >= 90 ? code - 60 : code; // the bright ones look like the others
    if (code === 0) style.weight = style.line = style.ink = style.paper = "";
    if (code === 1 || code === 22) style.weight = code === 1 ? "bold" : "";
    if (code === 4 || code === 24) style.line = code === 4 ? "underlined" : "";
    if (colour >= 30 && colour <= 39) style.ink = `ink${colour % 10}`;
    if (colour >= 40 && colour <= 49) style.paper = `paper${colour % 10}`;
  }
}

// Returns the elements that show what was printed and typed.
function screenOf(events) {
  const [parts, style] = [[], {}];
  for (const { kind, text } of events) {
    if (kind === "typed") parts.push(element("kbd", text), "\n");
    const pieces = kind === "output" ? text.split(TERMINAL_CODE) : [];
    for (let at = 0; at < pieces.length; at += 3) {
      const [printed, codes, command] = pieces.slice(at, at + 3);
      if (printed) parts.push(element("span", printed, Object.values(style).join(" ")));
      if (command === "m") restyle(style, codes);
    }
  }
  return parts;
}

function showFiles(place, files) {
  const parts = Object.entries(files).flatMap(([name, text]) => {
    const shown = text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN)}…` : text;
    return [element("p", name, "hint"), element("pre", shown, "screen")];
  });
  place.querySelector("div").replaceChildren(...parts);
  place.hidden = !parts.length;
}

class Terminal {
  constructor(draft) {
    this.draft = draft;
    this.run = null; // the one on show
    this.arguments = new Map(); // those that the student wrote, by file
    one("#arguments").oninput = ({ target }) => this.arguments.set(this.run.name, target.value);
  }

  // Runs the file on show, or that call in it.
  async start(call) {
    const { draft } = this;
    const { name } = draft.current;
    if (name !== this.run?.name) one("#command-line").hidden = true;
    const helpers = draft.graded.filter((file) => !isAskedFor(file) || uses(draft.current, file.name));
    const repeat = Math.floor(Math.random() * 1e9);
    const question = { files: draft.written, name, call, arguments: this.arguments.get(name) ?? null, keys: [], repeat };
    this.run = { name, question, texts: draft.textsOf([draft.current, ...helpers]), ending: null };
    one("#call").value = call;
    one("#key").value = "";
    one("#typing").hidden = true;
    this.show({ events: [], given: {}, written: {} });
    one("#terminal").scrollIntoView({ block: "nearest" });
    await this.advance(this.run);
    (this.run?.ending === null ? one("#key") : one("#ending")).focus();
  }

  // A line that is typed while the program is still at work waits for its turn, as in a terminal.
  type(line) {
    const { run } = this;
    run.question.keys.push(line);
    return () => this.advance(run);
  }

  async advance(run) {
    const { keys } = run.question;
    if (run !== this.run || run.ending || run.answered === keys.length) return;
    run.answered = keys.length;
    tell("running", {}, 0);
    let answer;
    try {
      answer = await ask("run", { ...run.question, keys: [...keys] });
    } catch (error) {
      run.ending = troubleOf(error);
    }
    tell("");
    if (run !== this.run) return;
    run.ending ??= answer.ending && new Trouble("problem", { text: answer.ending });
    const wasTyping = document.activeElement === one("#key");
    one("#typing").hidden = false;
    if (answer) this.show(answer);
    else this.draw();
    if (run.ending && wasTyping) one("#ending").focus();
  }

  show({ events, given, written, arguments: used }) {
    one("#screen").replaceChildren(...screenOf(events));
    one("#screen").parentElement.hidden = !events.length;
    showFiles(one("#given"), given);
    showFiles(one("#written"), written);
    if (used !== undefined) one("#command-line").hidden = used === null;
    if (used !== undefined) one("#arguments").value = this.arguments.get(this.run.name) ?? used ?? "";
    this.draw();
    one("#screen").parentElement.scrollTop = 1e9;
  }

  close() {
    this.run = null;
    this.draw();
  }

  // The run is of the file on show, and takes no more keys once that has changed.
  draw() {
    if (this.run?.name !== this.draft.current.name) this.run = null;
    const { run } = this;
    one("#terminal").hidden = !run;
    if (!run) return;
    const isOld = !this.draft.stillHas(run.texts);
    if (isOld) run.ending ??= new Trouble("stopped");
    one("#terminal-title").textContent = say("terminal", { name: run.name });
    one("#arguments-label").textContent = say("arguments", { name: run.name });
    one("#ending").textContent = run.ending ? say(run.ending.key, run.ending.slots) : "";
    one("#old-run").hidden = !isOld;
    if (run.ending) one("#typing").hidden = true;
  }
}
