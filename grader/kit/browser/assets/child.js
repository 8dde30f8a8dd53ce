// A Pyodide that stands in for a child process (see runner/backends/browser.py).
// To fork is to put its memory back as it was; to kill is to throw an exception through it.

const SIGNAL = 14; // as in runner/child/watchdog.py
const TICK_MS = 20;
const MOST_OUTPUT = 20e6;
const MEGABYTE = 1 << 20;
const EFBIG = 22; // as Emscripten numbers it

class Dropped {
  constructor(ending) { this.ending = ending; }
}

class Child {
  // `stillRunning` is told for how many seconds the run may now be silent.
  constructor(pyodide, memory, stillRunning) {
    Object.assign(this, { pyodide, memory, stillRunning, module: pyodide._module, FS: pyodide.FS });
    this.mostBytes = Infinity;
    const grow = memory.grow.bind(memory);
    memory.grow = (pages) => { // a refusal becomes Python's MemoryError
      if (memory.buffer.byteLength + pages * 65536 > this.mostBytes) throw new RangeError("memory limit");
      return grow(pages);
    };
    const write = this.FS.write; // files live outside that memory
    this.FS.write = (stream, bytes, start, length, ...more) => {
      if (this.FS.isFile(stream.node.mode) && stream.position + length > this.mostFileBytes) throw new this.FS.ErrnoError(EFBIG);
      return write.call(this.FS, stream, bytes, start, length, ...more);
    };
  }

  prepare(source, modules) {
    const { FS, module } = this;
    FS.unlink("/dev/tty");
    FS.mkdir("/scratch");
    FS.mount(FS.filesystems.MEMFS, {}, "/scratch");
    const stop = (stream, bytes, start, length) => {
      throw new Dropped(new TextDecoder().decode(bytes.slice(start, start + length)));
    };
    FS.registerDevice(FS.makedev(90, 0), { write: stop });
    FS.mkdev("/dev/stop", FS.makedev(90, 0));
    const terminal = { read: this.read.bind(this), write: this.write.bind(this) };
    for (const number of [0, 1, 2]) FS.getStream(number).stream_ops = { ...FS.getStream(number).stream_ops, ...terminal };
    this.feed([modules.toJs()], 0);
    this.pyodide.runPython(`exec(${JSON.stringify(source)}, {})`);
    this.command = module.stringToNewUTF8("__import__('sys').modules['_runner.child.in_browser'].live()");
    this.pyodide.runPython("import gc; gc.collect(); gc.freeze()");
    // CPython asks this object, very often, whether a signal has come.
    this.pyodide.setInterruptBuffer(Object.defineProperty({}, 0, { get: () => this.poll(), set() {} }));
    this.streams = FS.streams.map((stream) => stream);
    this.stack = module.___stack_pointer.value;
    // The stack's memory holds nothing between runs, nor does what `malloc` has not yet taken.
    const used = module.HEAPU32[module._emscripten_get_sbrk_ptr() >>> 2];
    const [low, high] = [module.___stack_low, module.___stack_high].map(Number);
    const bytes = new Uint8Array(this.memory.buffer);
    this.saved = [[0, low], [this.stack, used]].map(([start, end]) => [start, bytes.slice(start, end)]);
    if (!(low < this.stack && this.stack <= high && high < used)) throw new Error("this Pyodide lays its memory out in another way");
    this.ownBytes = used;
  }

  // What it printed before input number `seen` was printed the last time too.
  run(inputs, seen, files, megabytes, fileMegabytes, seconds) {
    this.mostFileBytes = Infinity;
    this.reset(files.toJs());
    this.mostFileBytes = fileMegabytes * MEGABYTE;
    this.feed(inputs.toJs(), seen);
    if (seconds !== this.seconds) this.nextReport = 0;
    Object.assign(this, { seconds, mostBytes: this.ownBytes + megabytes * MEGABYTE, nextTick: performance.now() + TICK_MS });
    this.report();
    let ending = "exited";
    try {
      this.module._PyRun_SimpleString(this.command);
    } catch (error) {
      const isTooDeep = /call stack|recursion/.test(error?.message); // the browser's own stack is small
      ending = error instanceof Dropped ? error.ending : isTooDeep ? "depth" : "system";
    }
    const output = new Uint8Array(this.size);
    this.output.reduce((at, piece) => (output.set(piece, at), at + piece.length), 0);
    return { output, ending, starts: this.starts };
  }

  reset(files) {
    const { FS } = this;
    const bytes = new Uint8Array(this.memory.buffer);
    for (const [start, saved] of this.saved) bytes.set(saved, start);
    this.module.___stack_pointer.value = this.stack;
    FS.streams.splice(0, Infinity, ...this.streams);
    for (const stream of this.streams) if (stream) stream.fd = this.streams.indexOf(stream);
    FS.chdir("/");
    FS.unmount("/scratch");
    FS.mount(FS.filesystems.MEMFS, {}, "/scratch");
    for (const [name, content] of files) {
      const path = `/scratch/${name}`;
      FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      FS.writeFile(path, content);
    }
  }

  feed(inputs, seen) {
    Object.assign(this, { inputs, seen, next: 0, unread: new Uint8Array(), output: [], size: 0, starts: [] });
  }

  read(stream, bytes, start, length) {
    if (!this.unread.length) {
      if (this.next === this.inputs.length) throw new Dropped("waiting");
      if (this.next === this.seen) Object.assign(this, { output: [], size: 0 });
      this.starts.push(this.size); // where the answer to this input begins
      this.unread = this.inputs[this.next++];
    }
    const piece = this.unread.subarray(0, length);
    bytes.set(piece, start);
    this.unread = this.unread.subarray(length);
    return piece.length;
  }

  write(stream, bytes, start, length) {
    if (this.size > MOST_OUTPUT) throw new Dropped("exited");
    this.output.push(new Uint8Array(bytes.buffer, bytes.byteOffset + start, length).slice());
    this.size += length;
    return length;
  }

  poll() {
    const now = performance.now();
    if (now < this.nextTick) return 0;
    this.nextTick = now + TICK_MS;
    this.report();
    return this.next > this.seen ? SIGNAL : 0; // up to there it is known not to hang
  }

  report() {
    if (performance.now() < this.nextReport) return;
    this.nextReport = performance.now() + 500;
    this.stillRunning(this.seconds);
  }
}
