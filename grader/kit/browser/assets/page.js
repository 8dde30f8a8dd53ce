
// The page: its words, its buttons, and what it shows of each answer.

const MOST_MEGABYTES = 20;
let language = stored("grader language") ?? SETTINGS.language;
let [news, ending] = [null, null];

const inLanguage = (value) => (value && typeof value === "object" ? value[language] || value.pt || value.en : value);
const say = (key, slots = {}) => SETTINGS.texts[language][key].replace(/\{(\w+)\}/g, (_, name) => inLanguage(slots[name]));

function tell(key, slots = {}, done = null) {
  news = [key, slots, done];
  one("#news").textContent = key ? say(key, slots) : "";
  one("#news").className = /^(trouble|unsupported|problem)/.test(key) ? "card failed" : "";
  one("#progress").hidden = done === null;
  one("#progress").value = done ?? 0;
}

function translate() {
  document.documentElement.lang = language === "pt" ? "pt-BR" : "en";
  document.title = `${say("title")} · ${SETTINGS.titles[language]}`;
  one("h1").textContent = SETTINGS.titles[language];
  for (const part of document.querySelectorAll("[data-text]")) part.textContent = say(part.dataset.text);
  // Set here, so that a tag which its author left open cannot swallow the rest of the page.
  if (SETTINGS.statements[language]) one("#statement > div").innerHTML = SETTINGS.statements[language];
  one("#language").lang = language === "pt" ? "en" : "pt-BR";
  one("#ending").textContent = inLanguage(ending);
  if (news) tell(...news);
}

const engine = new Engine(({ loaded, isReady, trouble, checking }) => {
  if (isReady && !document.body.hasAttribute("data-busy")) tell("ready");
  if (trouble) tell(trouble.key ?? "unsupported", trouble.slots);
  if (loaded !== undefined) tell("loading", {}, loaded);
  if (checking) tell("checking", checking, checking.done / checking.total);
});
const editor = new Editor((isLost) => { one("#no-draft").hidden = !isLost; }, () => { one("#outdated").hidden = false; });
let afterwards = null; // what waits for the page to be free

// One thing at a time. The buttons keep their focus, so they are only marked as busy.
async function busy(work) {
  if (document.body.hasAttribute("data-busy")) return;
  document.body.toggleAttribute("data-busy", true);
  one("#stop").hidden = false;
  try {
    await work();
  } catch (error) {
    if (error instanceof Trouble) tell(error.key, error.slots);
    else tell("trouble.failed", { error: error.message });
  }
  document.body.toggleAttribute("data-busy", false);
  if (document.activeElement === one("#stop")) one("#check").focus();
  one("#stop").hidden = true;
  const next = afterwards;
  afterwards = null;
  if (next) await busy(next);
}

function openSoon(picked) {
  if (document.body.hasAttribute("data-busy")) afterwards = () => open(picked);
  else busy(() => open(picked));
}

async function ask(verb, question) {
  const answer = await engine.ask({ verb, ...question });
  if (answer.problem) throw new Trouble("problem", { text: answer.problem });
  return answer;
}

function written() {
  const files = editor.written();
  if (!files.length) throw new Trouble("problem.empty");
  return files;
}

function showFeedback({ page, remark, verdicts }) {
  if (!page) return;
  // The page is the grader's own, in which the student's text is already escaped.
  const made = document.createElement("template");
  made.innerHTML = page.slice(page.indexOf("<body>") + 6, page.lastIndexOf("<footer>"));
  for (const part of made.content.querySelectorAll("h1, .masthead div > .eyebrow, .replay")) part.remove();
  const main = made.content.querySelector("main");
  main.replaceWith(...main.childNodes);
  one("#feedback").replaceChildren(made.content);
  one("#feedback").dataset.verdicts = JSON.stringify(verdicts);
  one("#remark").textContent = inLanguage(remark);
  one("#result").hidden = false;
  addSteppers();
}

async function check() {
  one("#result").hidden = one("#terminal").hidden = true;
  const files = written();
  tell("checking.start", {}, 0);
  showFeedback(await ask("check", { files, language }));
  one("#outdated").hidden = JSON.stringify(files) === JSON.stringify(editor.written());
  tell("checked");
  one("#result").focus({ preventScroll: true });
  one("#result").scrollIntoView();
}

let running = null; // the run on show, with the keys so far
async function run(typed) {
  if (typed === undefined) {
    if (isBlank(editor.current)) throw new Trouble("problem.empty");
    running = { files: written(), call: one("#call").value.trim(), keys: [], repeat: Math.floor(Math.random() * 1e9) };
    one("#typing").hidden = true;
  }
  const keys = typed === undefined ? [] : [...running.keys, typed];
  tell("running", {}, 0);
  const answer = await ask("run", { ...running, keys, language });
  running.keys = keys; // not one whose run was stopped
  tell("");
  one("#terminal").hidden = false;
  one("#screen").innerHTML = answer.screen;
  one("#screen").parentElement.hidden = !answer.screen;
  one("#screen").parentElement.scrollTop = 1e9;
  ending = answer.ending;
  one("#ending").textContent = inLanguage(ending);
  one("#typing").hidden = Boolean(ending);
  one("#key").value = "";
  (ending ? one("#ending") : one("#key")).focus();
}

async function open(picked) {
  if (picked.reduce((sum, file) => sum + file.size, 0) > MOST_MEGABYTES * 1e6) throw new Trouble("problem.large", { most: MOST_MEGABYTES });
  if (!picked.length) return;
  const opened = [];
  for (const file of picked) {
    const content = await file.arrayBuffer().catch(() => { throw new Trouble("problem.unreadable", { name: file.name }); });
    const read = { name: file.name.normalize(), bytes: toBase64(new Uint8Array(content)) };
    const { text } = await ask("read", { files: [read] });
    opened.push({ ...read, text });
  }
  if (editor.replacedBy(opened).some(isOnlyHere) && !confirm(say("replace"))) return tell("");
  editor.add(opened);
  tell("opened", { names: opened.map((file) => file.name).join(", ") });
}

one("#check").onclick = one("#again").onclick = () => busy(check);
one("#run").onclick = () => {
  one("#call").value = ""; // it may be of another file, and out of sight
  busy(() => run());
};
one("#typing").onsubmit = (event) => {
  event.preventDefault();
  busy(() => run(one("#key").value));
};
one("#calling").onsubmit = (event) => {
  event.preventDefault();
  busy(() => run());
};
one("#stop").onclick = () => engine.stop(new Trouble("stopped"));
one("#save").onclick = () => editor.save();
one("#remove").onclick = () => (!isOnlyHere(editor.current) || confirm(say("remove.sure"))) && editor.remove();
one("#open").onclick = () => one("#picker").click();
one("#picker").onchange = ({ target }) => {
  openSoon([...target.files]);
  target.value = "";
};
document.ondragover = (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
};
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openSoon([...event.dataTransfer.files]);
};
window.onbeforeunload = (event) => {
  if (!one("#no-draft").hidden && editor.files.some(isOnlyHere)) event.preventDefault();
};
document.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) busy(check);
};
// A line that the feedback points at opens in the editor.
one("#feedback").onclick = (event) => {
  const line = document.getElementById(event.target.closest(".place a")?.hash.slice(1));
  const name = line?.closest(".file").querySelector(".name").textContent;
  if (!editor.files.some((file) => file.name === name)) return;
  event.preventDefault();
  editor.goTo(name, Number(line.id.split("-L")[1]));
};
one("#language").onclick = () => {
  language = language === "pt" ? "en" : "pt";
  store("grader language", language);
  translate();
  if (!one("#result").hidden && engine.worker) busy(async () => showFeedback(await ask("feedback", { language })));
};

translate();
if (window.WebAssembly && window.Worker && window.DecompressionStream) {
  one("#unsupported").hidden = true;
  one("#work").hidden = false;
  engine.start().catch(() => {}); // its listener has told the student
}
