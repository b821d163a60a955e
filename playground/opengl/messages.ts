// What the page and the worker say to each other. Each request gets one reply.
import type { Decision } from "unfixed";
import type { Mark } from "../ui/editor.ts";

export type Request =
  /** Makes the context. */
  | { kind: "open"; api: string }
  /** Runs the script, and its first frame. */
  | { kind: "run"; script: string; seconds: number }
  | { kind: "frame"; seconds: number };

/** A fault with no place in the script has line 0. Its column counts UTF-16 units, as JavaScript does. */
export type Fault = Mark;

/** Comes before a reply, when the script has returned and only the GPU is still at work. */
export const RETURNED = "returned";

export interface Shaders {
  vertex: { code: string };
  fragment: { code: string };
  decisions: readonly Decision[];
}

export interface Reply {
  backend?: "webgpu" | "webgl2";
  /** Opaque, from the bottom row up. There are none after an exception. */
  pixels?: Uint8Array;
  isAnimated: boolean;
  /** These two hold only what is new since the last reply. */
  faults: Fault[];
  shaders: Shaders[];
}
