import { describe, expect, it } from "vitest";
import { createProgram } from "../../../src/index.ts";
import { prepare, type Drawing } from "../../support/drawing.ts";
import { runOnWebGpu } from "../../support/job-webgpu.ts";
import { expectNear } from "../../support/near.ts";
import { validateSpirv, validateWgsl, validateWithDawn } from "../../support/validators.ts";
import { getDevice } from "../../support/webgpu.ts";
import { apis, draw, shade } from "../../support/draw.ts";
import { read } from "./read.ts";

interface Case extends Drawing {
  /** The body of a function that returns a colour. `one` is an `i32` that is not constant. */
  body: string;
  declarations?: string;
  expected: number[];
  /** Set for what GLSL ES 3.00 cannot say. */
  webGpuOnly?: boolean;
}

const vertex = `@vertex fn corner(@location(0) position: vec2f) -> @builtin(position) vec4f {
  return vec4f(position, 0, 1);
}`;

const image = { width: 2, height: 2, data: [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 0] };
const sampled = "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;";

const cases: Record<string, Case> = {
  "literals in every form": {
    body: "return vec4f(0x1.8p1 + 0x.8 + 0X1P-1f, f32(0x1f) + f32(0xFFu), 1e1 + 1.e-1 + .5f + 2f, 00.5);",
    expected: [4, 286, 12.6, 0.5],
  },
  "abstract arithmetic before it is converted": {
    declarations: "const BIG = 1 << 40; const TINY = 1e-60; const HALF = 1 / 2;",
    body: "return vec4f(BIG >> 38, TINY * 3e60, HALF, (16777217.0 - 16777216.0) * f32(one));",
    expected: [4, 3, 0, 1],
  },
  "one abstract constant in several types": {
    declarations: "const N = 7; const TABLE = array(vec2(1, 2), vec2(3, 4.5));",
    body: "const M = N * 2; return vec4f(f32(one * N / 2), f32(M / (u32(one) * 4)), f32(one) * N / 2, TABLE[one].y);",
    expected: [3, 3, 3.5, 4.5],
  },
  "templates and comparisons": {
    body: `let a = one; let b = 2; /* a /* nested */ comment */ var v: array<vec2<i32>, (4 >> 1)>= array(vec2(a<<1), vec2(a--b));
      return vec4f(vec2f(vec2((a < b), b > a)), f32(a < b || b > a), f32(v[0].x + v[1].y));`,
    expected: [1, 1, 1, 5],
  },
  "names in any order and script, over predeclared ones": {
    declarations: `fn größe(f32: Δ) -> Δ { return min(f32); } fn min(x: Δ) -> Δ { return x * sin; }
      alias Δ = vec4<Real>; alias Real = f32; const sin = step + 1; const step = 2; const_assert sin == 3;`,
    body: "let x = Δ(1, 2, 3, 4); { let x = größe(x); return x; }",
    expected: [3, 6, 9, 12],
  },
  "constructors that infer their types": {
    body: `let m = mat2x2(1, 2, 3, f32(one)); let n = mat2x2(vec2(1, 0), vec2(0, 2.0));
      return vec4(m * n * vec2(1, 1), vec2f(vec2(true, one > 1)) + vec2());`,
    expected: [7, 4, 1, 0],
  },
  "a pointer keeps the index that it was made with": {
    body: `var a = array(vec2f(), vec2f(), vec2f()); var i = one; let p = &a[i]; let q = p; i++;
      (*p).x = 5; q.y += 2; *&a[i] = *q * 2; return vec4f(a[1], a[2]);`,
    expected: [5, 2, 10, 4],
  },
  "pointer parameters": {
    declarations: `struct Pair { a: array<f32, 2>, b: f32 } var<private> total = 1.0;
      fn add(to: ptr<private, f32>, n: f32) { *to += n; }
      fn bump(p: ptr<function, f32>) -> f32 { *p += 1; add(&total, *p); return *p; }
      fn both(p: ptr<function, Pair>, i: i32) { p.b = bump(&p.a[i]) * 10; }`,
    body: "var pair: Pair; both(&pair, one); both(&pair, one); return vec4f(pair.a[0], pair.a[1], pair.b, total);",
    expected: [0, 2, 20, 4],
  },
  "an index with effects is evaluated once": {
    declarations: "var<private> calls = 0; fn next() -> i32 { calls++; return calls; }",
    body: `var a: array<i32, 4>; a[next()] += 5; let p = &a[next()]; *p = 1; (*p)++; _ = &a[next()];
      return vec4f(vec4(a[1], a[2], a[3], calls));`,
    expected: [5, 2, 0, 3],
  },
  "continuing sees the body's declarations": {
    body: `var sum = vec4i(); var i = 0;
      loop {
        var fresh = 0; let twice = i * 2; const ten = 10i; let lane = &sum; fresh += one;
        if i == 1 { continue; }
        fresh += 1;
        continuing { lane.x += fresh; sum.y += twice; sum.z += ten; i++; break if twice >= 4; }
      }
      return vec4f(sum);`,
    expected: [5, 6, 30, 0],
  },
  "loops and switches": {
    body: `var v = vec4i();
      for (var i = 0u; i < 5; i++) {
        switch i { case 0, 2, { v.x++; } case 1: { continue; } case 3, default { if i == 4 { break; } v.y--; } }
        v.z += 1;
      }
      while v.w < 3 { if v.w == 0 { v.w = 2; } else if v.w == 2 { v.w <<= 2; } else { v.w = 100; } }
      return vec4f(v);`,
    expected: [2, -1, 4, 8],
  },
  "modf and frexp": {
    body: `let m = modf(vec2(-2.25, 7.5) * f32(one)); let f = frexp(-12.0 * f32(one)); const c = frexp(0.0);
      return vec4f(m.fract.x, m.whole.y, f.fract + c.fract, f32(f.exp + c.exp));`,
    expected: [-0.25, 7, -0.75, 4],
  },
  "packed bytes": {
    body: `let word = pack4xI8(vec4(-1, 2, 259, -128) * one); let clamped = pack4xU8Clamp(vec4u(300, 1, 2, 3) * u32(one));
      return vec4f(f32(dot4I8Packed(word, 0x01010101)), f32(dot4U8Packed(clamped, 0x00000201)),
        f32(unpack4xI8(pack4xI8Clamp(vec4(-200 * one))).w), f32(unpack4xU8(word).w + (pack4xU8(vec4u(257)) & 0xff)));`,
    expected: [-124, 257, -128, 129],
  },
  "built-ins with abstract and scalar arguments": {
    body: `let m = mix(vec2(0, 10), vec2(4, 20), f32(one) / 4);
      return vec4f(m, select(1, 2.5, one > 0), f32(bitcast<u32>(0xffffffff) >> 30) + ldexp(1.0, one) + f32(1 << u32(one)));`,
    expected: [1, 12.5, 2.5, 7],
  },
  overrides: {
    declarations: "override base = 2.0; override twice = base * 2; var<private> start = twice + 1;",
    body: "return vec4f(base, twice, start, 0);",
    expected: [2, 4, 5, 0],
  },
  "@align and @size": {
    declarations: `struct Inner { @size(20) a: f32, b: f32 } struct Block { x: f32, @align(32) inner: Inner, @align(16) y: f32 }
      @group(0) @binding(0) var<uniform> block: Block;`,
    buffers: { block: Float32Array.from({ length: 24 }, (_, i) => i) },
    body: "return vec4f(block.x, block.inner.a, block.inner.b, block.y);",
    expected: [0, 8, 13, 16],
  },
  "textures as parameters, with offsets and queries": {
    declarations: `${sampled} fn fetch(a: texture_2d<f32>, b: sampler) -> vec4f {
      return textureSampleLevel(a, b, vec2(0.25), 0, vec2(1, 0)); }`,
    textures: { t: image },
    body: "let other = t; return fetch(other, s) + textureLoad(t, vec2(0, one), 0) * f32(textureDimensions(t).x);",
    expected: [0, 1, 2, 3],
  },
  "sampling clamped to the edge, whatever the sampler": {
    declarations: sampled,
    textures: { t: { ...image, sampler: { addressModeU: "repeat", addressModeV: "repeat", magFilter: "linear" } } },
    body: "return textureSampleBaseClampToEdge(t, s, vec2(1.25, 0));",
    expected: [0, 1, 0, 1],
  },
  "comparing and exchanging": {
    declarations: "@group(0) @binding(0) var<storage, read_write> n: atomic<i32>;",
    buffers: { n: new Int32Array([5]) },
    body: `let missed = atomicCompareExchangeWeak(&n, 4, 9); var tries = 0;
      loop { let r = atomicCompareExchangeWeak(&n, 5, -7); continuing { tries++; break if r.exchanged || tries > 99; } }
      return vec4f(f32(missed.old_value), f32(missed.exchanged), f32(atomicLoad(&n)), 0);`,
    expected: [5, 0, -7, 0],
    webGpuOnly: true,
  },
  gathering: {
    declarations: sampled,
    textures: { t: image },
    body: "return textureGather(1, t, s, vec2(0.5));",
    expected: [0, 1, 1, 0],
    webGpuOnly: true,
  },
  "storage buffers and atomics": {
    declarations: `struct Pool { count: atomic<u32>, items: array<f32> }
      @group(0) @binding(0) var<storage, read_write> pool: Pool;
      fn take(p: ptr<storage, Pool, read_write>) -> u32 { return atomicAdd(&p.count, 2); }`,
    buffers: { pool: new Float32Array([0, 10, 20, 30]) },
    body: `_ = take(&pool); atomicMax(&pool.count, 1); let items = &pool.items; items[0] += 1;
      return vec4f(f32(atomicLoad(&pool.count)), f32(arrayLength(items)), items[0], items[2]);`,
    expected: [2, 3, 11, 30],
    webGpuOnly: true,
  },
};

describe.each(Object.entries(cases))("%s", (_, { body, declarations = "", expected, webGpuOnly, ...given }) => {
  const fragment = `@fragment fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
      let one = i32(pixel.x * 2);
      ${body}
    }
    ${declarations}`;
  const drawing: Drawing = { ...given, vertex, fragment, state: { targets: [{ format: "rgba32float" }] } };

  it("draws the same on WebGPU as written, translated, and translated twice", async () => {
    read(fragment);
    const job = prepare(drawing, "wgsl", []);
    const asWritten = { ...job, fragment: { code: fragment, entryPoint: "main" } };
    const twice = { ...job, fragment: prepare({ ...drawing, fragment: job.fragment.code }, "wgsl", []).fragment };
    for (const each of [asWritten, job, twice]) expectNear((await runOnWebGpu(await getDevice(), each))[0]!, expected);
  });

  if (webGpuOnly) return;
  it("draws the same on WebGL2", async () => {
    expectNear((await draw("webgl2", drawing)).pixels[0], expected);
  });
});

// Dawn on Vulkan does not zero such a variable again when it runs this as written, so only the translation is drawn.
it.each(apis)("starts a variable that continuing reads at zero in each iteration, on %s", async (api) => {
  const fragment = `@fragment fn main() -> @location(0) vec4f {
    var sum = 0.0;
    loop { var fresh: f32; fresh += 2; continuing { sum += fresh; break if sum >= 3; } }
    return vec4f(sum);
  }`;
  expect(await shade(api, fragment)).toEqual([4, 4, 4, 4]);
});

describe("what a software device cannot draw", () => {
  const lower = (fragment: string, target: "wgsl" | "spirv") =>
    createProgram({ fragment }).lower({ targets: [{ format: "rgba8unorm" }] }, { target, features: ["shader-f16"] });

  it.each([
    [
      "f16",
      `enable f16; const K = 0.5; const_assert bitcast<u32>(vec2h(1, -2)) == 0xc0003c00 && bitcast<vec2h>(0xc0003c00u).y == -2;
      @group(0) @binding(0) var<uniform> m: mat2x2h;
      @fragment fn main(@location(0) v: vec2h) -> @location(0) vec4f {
        return vec4f(vec2f(m * v * K + 1h), f32(frexp(v.x).fract), bitcast<f32>(v));
      }`,
    ],
    [
      "every kind of texture",
      `@group(0) @binding(0) var s: sampler; @group(0) @binding(1) var c: sampler_comparison;
      @group(0) @binding(2) var depth: texture_depth_cube_array; @group(0) @binding(3) var many: texture_multisampled_2d<i32>;
      @group(0) @binding(4) var store: texture_storage_2d_array<r32uint, read_write>; @group(0) @binding(5) var line: texture_1d<f32>;
      @group(0) @binding(6) var volume: texture_3d<f32>; @group(0) @binding(7) var video: texture_external;
      @fragment fn main(@location(0) p: vec3f) -> @location(0) vec4f {
        textureStore(store, vec2(0), 1u, textureLoad(store, vec2u(p.xy), 0) + textureNumLayers(depth) + textureNumSamples(many));
        let shadow = textureSampleCompare(depth, c, p, 1, 0.5) + textureSampleCompareLevel(depth, c, p, 0u, 1);
        return shadow * textureGatherCompare(depth, c, p, 0, 0.5) + textureSampleLevel(depth, s, p, 0, 1u) +
          vec4f(textureLoad(many, vec2(0), 3)) + textureSample(line, s, p.x) + textureSampleBias(volume, s, p, 1, vec3(-8)) +
          textureSampleGrad(volume, s, p, p, p) + textureSampleBaseClampToEdge(video, s, p.xy) + textureLoad(video, vec2(1));
      }`,
    ],
  ])("%s gives valid output", async (_, fragment) => {
    expect(await validateWithDawn(fragment)).toBe("");
    expect(await validateWgsl(lower(fragment, "wgsl").fragment!.code as string)).toBe("");
    expect(await validateSpirv([lower(fragment, "spirv").fragment!.code as Uint32Array])).toEqual([""]);
  });

  it("keeps each resource that is only named in the layout", () => {
    const fragment = `${sampled} @group(0) @binding(2) var<storage> a: array<f32>; @group(0) @binding(3) var<uniform> b: f32;
      @group(0) @binding(4) var<uniform> unnamed: f32; @group(0) @binding(5) var<uniform> dead: f32;
      @fragment fn main() -> @location(0) vec4f { _ = t; let other = s; _ = &a; let p = &b; if false { _ = dead; } return vec4f(); }`;
    expect(lower(fragment, "wgsl").bindings.map(({ name }) => name)).toEqual(["t", "s", "a", "b", "dead"]);
  });
});
