
// The page: its words, its buttons, and what it says of each action.

let language = stored("grader language") ?? SETTINGS.language;
let news = [""];

const inLanguage = (value) => (value && typeof value === "object" ? value[language] || value.pt || value.en : value);
const say = (key, slots = {}, chosen = language) => SETTINGS.texts[chosen][key].replace(/\{(\w+)\}/g, (_, name) => inLanguage(slots[name]));
const sentence = (key, slots) => ({ pt: say(key, slots, "pt"), en: say(key, slots, "en") });
const joined = (texts) => ({ pt: texts.map((text) => text.pt).join(" "), en: texts.map((text) => text.en).join(" ") });
const troubleOf = (error) => (error instanceof Trouble ? error : new Trouble("trouble.failed", { error: error.message }));

function tell(key, slots = {}, done = null) {
  news = [key, slots, done];
  one("#news").textContent = key ? say(key, slots) : "";
  one("#news").className = /^(trouble|unsupported|problem)/.test(key) ? "card failed" : "";
  one("#progress").hidden = done === null;
  one("#progress").value = done ?? 0;
}

// For the outcome of an action, which on a phone may be off the screen.
function tellInView(key, slots) {
  tell(key, slots);
  one("#news").scrollIntoView({ block: "nearest" });
}

const engine = new Engine(({ loaded, isReady, trouble, checking }) => {
  if (isReady && !document.body.hasAttribute("data-busy")) tell("ready");
  if (trouble) tell(trouble.key ?? "unsupported", trouble.slots);
  if (loaded !== undefined) tell("loading", {}, loaded);
  if (checking && news[0] !== "opening") tell("checking", checking, checking.done / checking.total);
});
const draft = new Draft(draw);
const editor = new Editor(draft);
const terminal = new Terminal(draft);
const feedback = new Feedback(draft, editor);

const needingMending = () => draft.graded.filter((file) => file.text && isPython(file) && mended(file.text) !== file.text);

function draw() {
  const { current, leftOut } = draft;
  const label = (file) => (isBlank(file) || leftOut.includes(file) ? say(isBlank(file) ? "file.empty" : "file.left-out", file) : file.name);
  one("#file").replaceChildren(...draft.files.map((file) => new Option(label(file), file.name, false, file === current)));
  one("#left-out").hidden = !leftOut.includes(current);
  one("#left-out p").textContent = say("left-out", current);
  one("#left-out .buttons").hidden = current.text === null;
  one("#no-draft").hidden = draft.isKept;
  const names = namesOf(needingMending());
  for (const offer of document.querySelectorAll(".mending")) {
    offer.hidden = !names;
    offer.firstElementChild.textContent = say("mend.why", { names });
  }
  for (const part of [editor, terminal, feedback]) part.draw();
}

function translate() {
  document.documentElement.lang = language === "pt" ? "pt-BR" : "en";
  document.title = `${say("title")} · ${SETTINGS.titles[language]}`;
  one("h1").textContent = SETTINGS.titles[language];
  for (const part of document.querySelectorAll("[data-text]")) part.textContent = say(part.dataset.text);
  // Set here, so that a tag which its author left open cannot swallow the rest of the page.
  if (SETTINGS.statements[language]) one("#statement > div").innerHTML = SETTINGS.statements[language];
  one("#language").lang = language === "pt" ? "en" : "pt-BR";
  tell(...news);
  feedback.show();
  draw();
}

const waiting = []; // what is to be done once the page is free

// One thing at a time. The buttons keep their focus, so they are only marked as busy.
async function soon(work) {
  waiting.push(work);
  if (document.body.hasAttribute("data-busy")) return;
  document.body.toggleAttribute("data-busy", true);
  one("#stop").hidden = false;
  while (waiting.length) {
    try {
      await waiting.shift()();
    } catch (error) {
      const { key, slots } = troubleOf(error);
      tellInView(key, slots);
    }
  }
  document.body.toggleAttribute("data-busy", false);
  if (document.activeElement === one("#stop")) one("#check").focus();
  one("#stop").hidden = true;
}

// A second tap on a button does not do its work twice.
function ifFree(work) {
  if (!document.body.hasAttribute("data-busy")) soon(work);
}

async function ask(verb, question) {
  const answer = await engine.ask({ verb, ...question });
  if (answer.problem) throw new Trouble("problem", { text: answer.problem });
  return answer;
}

async function check() {
  one("#result").hidden = true;
  terminal.close();
  if (draft.leftOut.includes(draft.current)) throw new Trouble("problem.left-out", draft.current);
  if (!draft.graded.length) throw new Trouble("problem.empty", draft.current);
  tell("checking.start", {}, 0);
  await feedback.check();
  tell("checked");
}

function run(call) {
  if (isBlank(draft.current)) throw new Trouble("problem.empty", draft.current);
  if (!isPython(draft.current) && !isAskedFor(draft.current)) throw new Trouble("problem.no-program", draft.current);
  return terminal.start(call);
}

function mend() {
  for (const file of needingMending()) draft.edit(file, mended(file.text));
}

function download() {
  if (isBlank(draft.current)) return tellInView("problem.empty", draft.current);
  draft.download();
  if (!document.body.hasAttribute("data-busy")) tellInView("saved", draft.current);
}

one("#file").onchange = ({ target }) => draft.show(target.value);
one("#exercise").replaceChildren(...[...new Set(SETTINGS.files)].map((name) => new Option(name)));
one("#use").onclick = () => useAs(one("#exercise").value);
for (const button of document.querySelectorAll(".mending button")) {
  button.onclick = () => {
    mend();
    soon(check);
  };
}
one("#check").onclick = one("#again").onclick = () => ifFree(check);
one("#run").onclick = () => ifFree(() => run(""));
one("#typing").onsubmit = (event) => {
  event.preventDefault();
  soon(terminal.type(one("#key").value));
  one("#key").value = "";
  one("#key").focus();
};
one("#calling").onsubmit = (event) => {
  event.preventDefault();
  ifFree(() => run(one("#call").value.trim()));
};
one("#stop").onclick = () => engine.stop(new Trouble("stopped"));
one("#save").onclick = download;
one("#remove").onclick = () => (!isOnlyHere(draft.current) || confirm(say("remove.sure"))) && draft.remove();
one("#open").onclick = () => one("#picker").click();
one("#picker").onchange = ({ target }) => {
  const picked = [...target.files];
  if (picked.length) soon(() => open(picked));
  target.value = "";
};
document.ondragover = (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
};
document.ondrop = (event) => {
  const picked = [...event.dataTransfer.files];
  if (!picked.length) return;
  event.preventDefault();
  soon(() => open(picked));
};
window.onbeforeunload = (event) => {
  if (!draft.isKept && draft.files.some(isOnlyHere)) event.preventDefault();
};
document.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) ifFree(check);
};
one("#language").onclick = () => {
  language = language === "pt" ? "en" : "pt";
  store("grader language", language);
  translate();
};

translate();
if (window.WebAssembly && window.Worker && window.DecompressionStream) {
  one("#unsupported").hidden = true;
  one("#work").hidden = false;
  engine.start().catch(() => {}); // its listener has told the student
}
