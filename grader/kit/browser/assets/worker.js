
// The worker: one Pyodide for the grader, and one for the student's program.

// A program is timed by this clock, which must not count the time that a phone was asleep or the tab frozen.
{
  const realNow = performance.now.bind(performance);
  let [last, lost] = [realNow(), 0];
  performance.now = () => {
    const now = realNow();
    lost += Math.max(now - last - 1000, 0);
    last = now;
    return now - lost;
  };
}

// Python asks Date for the local time, and the teacher's grader runs programs in UTC.
self.Date = class extends Date {
  constructor(...parts) { super(...(parts.length > 1 ? [Date.UTC(...parts)] : parts)); }
  getTimezoneOffset() { return 0; }
};
for (const part of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds"]) {
  Date.prototype[`get${part}`] = Date.prototype[`getUTC${part}`];
}

let service;

async function load({ files, kit }) {
  const imported = (name) => import(URL.createObjectURL(new Blob([files[name]], { type: "text/javascript" })));
  let compiled, memory;
  try {
    compiled = await WebAssembly.compile(files["pyodide.asm.wasm"]);
  } catch {
    return { unsupported: true };
  }
  // Pyodide asks for its files by address. They are already here, and the two share one compilation.
  self.fetch = async (address) => new Response(files[String(address).split("/").pop()]);
  WebAssembly.instantiateStreaming = async (response, imports) => {
    const instance = await WebAssembly.instantiate(compiled, imports);
    memory = imports.env.memory ?? instance.exports.memory;
    return { instance, module: compiled };
  };
  const { loadPyodide } = await imported("pyodide.mjs");
  const createPyodideModule = (await imported("pyodide.asm.mjs")).default;
  const start = (env) => loadPyodide({ indexURL: "https://pyodide.invalid/", createPyodideModule, env });

  const forChild = await start({ PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYTHONWARNINGS: "ignore", COLUMNS: "80", LINES: "24" });
  const child = new Child(forChild, memory, (seconds) => postMessage({ running: seconds }));
  postMessage({ loaded: 0.45 });
  const pyodide = await start({});
  postMessage({ loaded: 0.7 });
  pyodide.registerJsModule("grader_host", { child, tell: (news) => postMessage({ checking: JSON.parse(news) }) });
  pyodide.FS.writeFile("/kit.pyz", new Uint8Array(kit));
  service = pyodide.runPython(`
import gc, sys
sys.path.insert(0, "/kit.pyz")
gc.disable()
from grader.kit.browser.service import Service
from grader_host import tell
service = Service("/kit.pyz", tell)
gc.freeze()
gc.enable()
service`);
  return {};
}

self.onmessage = async ({ data }) => {
  try {
    postMessage({ answer: data.kit ? await load(data) : JSON.parse(service.answer(JSON.stringify(data))) });
  } catch (error) {
    postMessage({ failure: String(error?.message ?? error) });
  }
};
