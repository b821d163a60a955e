import { describe, expect, test } from "vitest";
import { draw } from "../support/draw.ts";
import { allApis, storageAfter } from "./cases.ts";

const state = { targets: [{ format: "rgba32float" as const }] };
const backdrop = [-1, -1, -1, -1];
const reds = ({ pixels }: { pixels: number[][] }) => pixels.map(([red]) => red);

describe.each(allApis)("discard on %s", (api) => {
  test.each([
    ["in the loop", "while (true) { if (isLeft()) discard; if (++n > 2.0 && !isLeft()) break; }"],
    ["in a callee", "while (n < 3.0) { dropLeft(); if (!isLeft()) n++; }"],
    ["in a condition", "for (int i = 0; counts(n); i++) if (!isLeft()) n++;"],
    ["before the loop", "dropLeft(); n = search();"],
    ["before a step of zero", "dropLeft(); for (float i = 0.0; i < 3.0; i += floor(gl_FragCoord.x)) n++;"],
    ["before a step that is undone", "dropLeft(); for (int i = 0; i < 3; i++) if (isLeft()) i--; else n++;"],
  ])("a GLSL loop ends when a discard comes %s", async (_, statements) => {
    const fragment = `bool isLeft() { return gl_FragCoord.x < 1.0; }
      void dropLeft() { if (isLeft()) discard; }
      bool counts(float n) { dropLeft(); return n < 3.0; }
      float search() { for (float n = 0.0; ; n++) if (n > 2.0 && !isLeft()) return n; }
      void main() { float n = 0.0; ${statements} gl_FragColor = vec4(n); }`;
    expect(reds(await draw(api, { fragment, state, backdrop, size: [2, 1] }))).toEqual([-1, 3]);
  });

  test("WGSL's derivatives stay valid after a discard", async () => {
    const fragment = `fn drop(x: f32) -> f32 { if (x < 1) { discard; } return x * 10; }
      @fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f { return vec4f(dpdx(drop(p.x))); }`;
    expect(reds(await draw(api, { fragment, state, backdrop, size: [2, 2] }))).toEqual([-1, 10, -1, 10]);
  });

  test("GLSL's derivatives stay valid after a pass's discard", async () => {
    const fragment = `void main() {
      float x = 0.0;
      while (x < gl_FragCoord.x * 10.0) x += 5.0;
      if (x < 0.0) discard;
      gl_FragColor = vec4(dFdx(x));
    }`;
    const stippled = { ...state, polygonStipple: new Array(32).fill(0x55555555) };
    expect(reds(await draw(api, { fragment, state: stippled, backdrop, size: [2, 2] }))).toEqual([-1, 10, -1, 10]);
  });
});

test("nothing is stored after a deferred discard", async () => {
  const fragment = `struct Log { count: atomic<u32>, last: atomic<u32>, before: array<u32, 2>, after: array<u32, 2> }
    @group(0) @binding(0) var<storage, read_write> log: Log;
    @group(0) @binding(1) var image: texture_storage_2d<rgba32float, write>;
    @fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
      let x = u32(p.x);
      log.before[x] = 7;
      if (x == 1) { discard; }
      log.after[x] = 8;
      atomicAdd(&log.count, 1);
      atomicStore(&log.last, x + 5);
      textureStore(image, vec2(x, 0), vec4f(9));
      return vec4f(1);
    }`;
  const buffers = { log: new Uint32Array(6) };
  const textures = { image: { width: 2, height: 1, format: "rgba32float" as const, data: new Array(8).fill(0) } };
  const storage = await storageAfter({ fragment, buffers, textures, size: [2, 1] });
  expect([...new Uint32Array(storage.get("log")!)]).toEqual([1, 5, 7, 7, 8, 0]);
  expect([...new Float32Array(storage.get("image")!)]).toEqual([9, 9, 9, 9, 0, 0, 0, 0]);
});
