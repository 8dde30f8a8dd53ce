
// Brings the files that a student picks into the draft, and says where each one went.

const MOST_MEGABYTES = 20;

function mayReplace(opened) {
  const names = namesOf(draft.lostTo(opened));
  return !names || confirm(say("replace", { names }));
}

async function readFiles(picked) {
  if (picked.reduce((sum, file) => sum + file.size, 0) > MOST_MEGABYTES * 1e6) throw new Trouble("problem.large", { most: MOST_MEGABYTES });
  const files = [];
  for (const file of picked) {
    const content = await file.arrayBuffer().catch(() => { throw new Trouble("problem.unreadable", file); });
    files.push({ name: file.name.normalize(), bytes: toBase64(new Uint8Array(content)) });
  }
  tell("opening", {}, 0);
  return (await ask("read", { files })).files;
}

// What is no program never takes the place of one.
async function open(picked) {
  const read = await readFiles(picked);
  const isUsedBy = (programs, file) => file.name && !isAskedFor(file) && programs.some((program) => uses(program, file.name));
  const helpers = read.filter((file) => isUsedBy(draft.graded, file));
  const refused = read.filter((file) => (file.refusal || isBlank(file)) && !isUsedBy([...draft.graded, ...read], file) && !file.name.endsWith("/__init__.py"));
  const files = read.filter((file) => !helpers.includes(file) && !refused.includes(file));
  tell("opening", {}, 0);
  // Telling which exercise a file is may run it. If that has to be stopped, the student is asked instead.
  const placed = files.length ? (await ask("place", { files }).catch(() => ({ files }))).files : [];
  const opened = [...placed, ...helpers].map((file) => ({ ...file, isSaved: true }));
  if (!mayReplace(opened)) return tell("");
  if (isAskedFor(draft.current)) one("#exercise").value = draft.current.name;
  const shown = opened.find((file) => file.name === draft.current.name) ?? opened[0] ?? draft.current;
  draft.change(draft.with(opened), shown.name);

  const leftOut = draft.leftOut.filter((file) => opened.includes(file));
  const arrived = opened.filter((file) => !leftOut.includes(file));
  const names = [...new Set(arrived.map((file) => file.origin || file.name))].map((origin) => {
    const now = namesOf(arrived.filter((file) => (file.origin || file.name) === origin));
    return now === origin ? now : `${origin} → ${now}`;
  }).join("; ");
  const told = refused.map((file) => file.refusal ?? sentence("opened.empty", file));
  if (names) told.unshift(sentence("opened", { names }));
  for (const file of leftOut) {
    const isSplit = arrived.some(({ origin }) => origin === file.name);
    told.push(sentence(isSplit ? "opened.split" : "opened.left-out", file));
  }
  if (!told.length) throw new Trouble("problem.unreadable", picked[0]);
  one("#program").scrollIntoView();
  const tellHow = refused.length || !leftOut.includes(draft.current) ? tellInView : tell; // or else its question stays in view
  tellHow(refused.length ? "problem" : "told", { text: joined(told) });
}

// The file on show becomes that exercise's.
function useAs(name) {
  const { current } = draft;
  const bytes = isNotebook(name) === isNotebook(current.name) ? current.bytes : undefined;
  const moved = { ...current, name, bytes, origin: current.name };
  if (!mayReplace([moved])) return;
  draft.change(draft.with([moved], draft.files.filter((file) => file !== current)), name);
  one("#check").focus();
  tellInView("opened", { names: `${current.name} → ${name}` });
}
