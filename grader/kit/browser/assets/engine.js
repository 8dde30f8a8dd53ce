
// Starts the worker, asks it one thing at a time, and ends it if it stops answering.

const SETTINGS = JSON.parse(document.getElementById("settings").textContent);
const SPARE_SECONDS = 8;

class Trouble extends Error {
  constructor(key, slots = {}) {
    super(key);
    Object.assign(this, { key, slots });
  }
}

const fromBase64 = (text) => {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
};

const toBase64 = (bytes) => {
  let letters = "";
  for (let at = 0; at < bytes.length; at += 8192) letters += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(letters);
};

async function payload(name) {
  const held = document.querySelector(`script[data-file="${name}"]`);
  if (held) {
    const stream = new Blob([fromBase64(held.textContent)]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).arrayBuffer();
  }
  try {
    const options = { integrity: SETTINGS.hashes[name], credentials: "omit", referrerPolicy: "no-referrer" };
    return await (await fetch(SETTINGS.address + name, options)).arrayBuffer();
  } catch {
    throw new Trouble("trouble.download");
  }
}

class Engine {
  // `listener` hears how loading and checking are getting on.
  constructor(listener) {
    this.listener = listener;
    this.stop = () => {};
  }

  start() {
    this.started ??= this.load().catch((error) => {
      this.end();
      this.listener({ trouble: error });
      throw error;
    });
    return this.started;
  }

  async load() {
    const names = Object.keys(SETTINGS.hashes);
    let count = 0;
    const fetched = async (name) => {
      const content = await payload(name);
      this.listener({ loaded: (0.2 * ++count) / names.length });
      return [name, content];
    };
    this.listener({ loaded: 0 });
    this.allowed = Infinity; // seconds of silence, until the first run says how many
    const downloads = this.files ? [] : names.map(fetched);
    await Promise.allSettled(downloads); // so that no news of one comes after the failure of another
    this.files ??= Object.fromEntries(await Promise.all(downloads));
    const kit = await payload("kit");
    // A page that was opened from disk may start a module worker only from a data address.
    const source = `data:text/javascript;base64,${toBase64(new TextEncoder().encode(SETTINGS.worker))}`;
    this.worker = new Worker(source, { type: "module" });
    const { unsupported } = await this.send({ files: this.files, kit });
    if (unsupported) throw new Trouble("unsupported");
    this.listener({ isReady: true });
  }

  // `stop` gives the question up. If Python is still loading, that goes on.
  async ask(question) {
    await Promise.race([this.start(), new Promise((_, reject) => { this.stop = reject; })]);
    this.stop = this.end;
    return this.send(question);
  }

  send(message) {
    let [silence, title] = [0, null];
    // Counted in ticks, which stop while the device sleeps. Only a loop inside C code is ever silent.
    const watch = setInterval(() => ++silence > this.allowed && this.end(new Trouble(title ? "trouble.stuck.check" : "trouble.stuck", { title })), 1000);
    return new Promise((resolve, reject) => {
      this.reject = reject;
      this.worker.onerror = (event) => this.end(event.message ? new Trouble("trouble.failed", { error: event.message }) : new Trouble("unsupported"));
      this.worker.onmessage = ({ data }) => {
        silence = 0;
        if (data.running) this.allowed = data.running + SPARE_SECONDS;
        if (data.checking) title = data.checking.title;
        if (data.failure) this.end(new Trouble("trouble.failed", { error: data.failure.trim().split("\n").pop() }));
        else if (data.answer) resolve(data.answer);
        else this.listener(data);
      };
      this.worker.postMessage(message);
    }).finally(() => clearInterval(watch));
  }

  // The next question starts it again.
  end(why) {
    this.worker?.terminate();
    this.started = this.worker = null;
    if (why) this.reject?.(why);
  }
}
