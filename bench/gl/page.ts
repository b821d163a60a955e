// The page's half of the OpenGL benchmark. Each page times one program on one implementation, from a cold start.
import { createContext, wasmImports } from "unfixed/gl";
import { summary } from "../timing.js";
import { byHand, readWebGl, type Player } from "./by-hand.ts";
import { playerOf, ROOM, type Recording } from "./recording.ts";
import { SIZE, squareAt, workloads } from "./workloads.ts";

export type Backend = "webgl2" | "webgpu";

const FRAMES = 20;

const canvasOf = (width: number, height: number) =>
  document.body.appendChild(Object.assign(document.createElement("canvas"), { width, height }));

async function open(backend: Backend, canvas: HTMLCanvasElement) {
  const gl = await createContext({ canvas, backend });
  async function read(width: number, height: number) {
    const pixels = new Uint8Array(4 * width * height);
    await gl.readPixelsAsync(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  }
  return { gl, read };
}

/** `start` sets the program up. */
async function time({ width, height }: HTMLCanvasElement, start: () => Player | Promise<Player>) {
  let began = performance.now();
  const { frame, read } = await start();
  frame();
  const picture = await read(width, height);
  const first = performance.now() - began;
  const [issued, drawn] = [[], []];
  for (let i = 0; i < FRAMES; i++) {
    began = performance.now();
    frame();
    issued.push(performance.now() - began);
    await read(1, 1);
    drawn.push(performance.now() - began);
  }
  // Alpha is left out, since a window need not have any.
  const checksum = picture.reduce((sum, value, i) => (i % 4 === 3 ? sum : (Math.imul(sum, 31) + value) | 0), 0);
  return { first, issued: summary(issued).median, drawn: summary(drawn).median, checksum };
}

export async function timeWorkload(name: string, count: number, backend: Backend, isByHand: boolean) {
  const canvas = canvasOf(SIZE, SIZE);
  const squares = Array.from({ length: count }, (_, i) => squareAt(i));
  if (isByHand) return time(canvas, () => byHand[backend](canvas, squares, workloads[name].byHand));
  return time(canvas, async () => {
    const { gl, read } = await open(backend, canvas);
    const draw = workloads[name].prepare(gl, squares);
    // The context must outlive the timing, for its memory to be counted.
    Object.assign(window, { gl, draw });
    return { frame: () => (gl.clear(gl.COLOR_BUFFER_BIT), draw(), gl.flush()), read };
  });
}

async function ours(backend: Backend, canvas: HTMLCanvasElement, length: number) {
  const { gl, read } = await open(backend, canvas);
  const base = 1024;
  const memory = new WebAssembly.Memory({ initial: Math.ceil((base + length + ROOM) / 2 ** 16) });
  // A stack is enough, since a buffer is unmapped soon after it is mapped.
  let top = base + length + ROOM / 2;
  const malloc = (size: number) => (top += (size + 15) & ~15) - ((size + 15) & ~15);
  const imports = wasmImports(gl, { memory, malloc, free: (address) => (top = address) });
  return { find: (name: string) => imports[name], bytes: () => new Uint8Array(memory.buffer), base, read };
}

async function peer(canvas: HTMLCanvasElement, length: number) {
  const url = "/peer/module.mjs";
  const module = await (await import(url)).default({ canvas, print() {}, printErr() {} });
  const base = module._malloc(length + ROOM);
  module._start(1);
  const addressOf = (name: string) => module.ccall("find", "number", ["string"], [name]);
  const find = (name: string) =>
    module.wasmTable.get(addressOf(name) || addressOf(name.replace(/(ARB|EXT)$/, ""))) ?? (() => 0);
  return { find, bytes: () => module.HEAPU8, base, read: readWebGl(canvas.getContext("webgl")!) };
}

export async function timeRecording(implementation: Backend | "peer") {
  const recording: Recording = await (await fetch("/recording/calls.json")).json();
  const heap = new Uint8Array(await (await fetch("/recording/heap")).arrayBuffer());
  const canvas = canvasOf(recording.width, recording.height);
  const length = (heap.length + 15) & ~15;
  const { find, bytes, base, read } = await (implementation === "peer"
    ? peer(canvas, length)
    : ours(implementation, canvas, length));
  bytes().set(heap, base);
  const [setup, frame] = [recording.setup, [...recording.frame, ["glFlush"]]].map(
    playerOf(find, bytes, base, base + length),
  );
  return time(canvas, () => (setup(), { frame, read }));
}
