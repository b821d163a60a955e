import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { createProgram, type LowerOptions, type State } from "../../../src/index.ts";
import { expectCases, storageAfter } from "../../legalize/cases.ts";
import { draw } from "../../support/draw.ts";
import { validateSpirv } from "../../support/validators.ts";

const plain: State = { targets: [{ format: "rgba8unorm" }] };

const disassemble = (code: Uint32Array) => execFileSync("spirv-dis", { input: code, encoding: "utf8" });

/** The text of a fragment shader that spirv-val accepts. */
async function validText(fragment: string, state = plain, options?: Omit<LowerOptions, "target">) {
  const { code } = createProgram({ fragment }).lower(state, { ...options, target: "spirv" }).fragment;
  expect(await validateSpirv([code])).toEqual([""]);
  return disassemble(code);
}

describe("on Vulkan", () => {
  test("control flow", () =>
    expectCases(
      "vulkan",
      [
        [
          "var n = 0; for (var i = zero; i < 9; i++) { if (i == 2) { continue; } if (i == 5) { break; } n += i; } return n;",
          8,
        ],
        [
          "var n = zero; loop { n++; if (n % 2 == 1) { continue; } continuing { n *= 2; break if n > 20; } } return n;",
          30,
        ],
        [
          `var n = 0;
           for (var i = zero - 1; i < 4; i++) {
             switch i { case -1, 0 { n += 1; } case 1 { continue; } case 2, default { if (i == 2) { break; } n += 10; } }
             n += 100;
           }
           return n;`,
          412,
        ],
        [
          "var n = 0; for (var i = zero; i < 3; i++) { var fresh: array<i32, 2>; fresh[1]++; n += fresh[1]; } return n;",
          3,
        ],
        ["loop { if (zero == 0) { return 1; } else { return 2; } }", 1],
        [
          "calls = 0; let b = (zero == 1 && yes()) || (yes() && (yes() || yes())); return calls, i32(b), 0, 0;",
          [2, 1, 0, 0],
        ],
        ["calls = 0; while (calls < 3 && yes()) {} return calls;", 3],
        ["calls = 4; calls += i32(yes()); return calls;", 5],
      ],
      { integers: true, declarations: "var<private> calls: i32; fn yes() -> bool { calls++; return true; }" },
    ));

  test("references, values and overrides", () =>
    expectCases(
      "vulkan",
      [
        ["var a = array(1f, 2); var b = 5f; swap(&a[zero + 1], &b); return a[0], a[1], b, 0;", [1, 5, 2, 0]],
        ["var s = S(array(1, 2)); var t = 7f; through(&s, &t); return s.a[0], s.a[1], t, 0;", [1, 7, 2, 0]],
        ["pick(S(array(3, 4)), array(5, 6), zero + 1)", 10],
        ["let m = mat2x2f(1, 2, 3, f32(zero)); return (m + m - m * 3)[zero], (2 * m * m)[1];", [-1, -2, 6, 12]],
        ["let m = mat2x2f(1, 2, 3, f32(zero)); return m * vec2(1, 2), vec2(1, 2) * m;", [7, 2, 5, 3]],
        ["select(vec4(1), vec4(2), zero == 0) + vec4i(vec4(0, 1, 2, 0) != vec4(zero))", [2, 3, 3, 2]],
        ["gain, twice, started, 0", [1.5, 3, 4, 0]],
      ],
      {
        declarations: `struct S { a: array<f32, 2> }
          override gain = 1.5;
          override twice = gain * 2;
          var<private> started = twice + 1;
          fn swap(a: ptr<function, f32>, b: ptr<function, f32>) { let t = *a; *a = *b; *b = t; }
          fn through(s: ptr<function, S>, t: ptr<function, f32>) { swap(&s.a[1], t); }
          fn pick(s: S, a: array<f32, 2>, i: i32) -> f32 { return s.a[i] + a[i]; }`,
      },
    ));

  test("storage buffers and atomics", async () => {
    const fragment = `struct Item { position: vec3f, id: u32, turns: array<mat2x2f, 2> }
      struct Counters { signed_: array<atomic<i32>, 2>, bits: array<atomic<u32>, 6> }
      @group(0) @binding(0) var<storage, read_write> items: array<Item>;
      @group(1) @binding(0) var<storage, read_write> c: Counters;
      @fragment fn main() -> @location(0) vec4f {
        _ = &items; _ = &c;
        var item = items[0];
        item.id = arrayLength(&items);
        item.turns[1][0].y = 50;
        items[99] = item;
        atomicMin(&c.signed_[0], -3); atomicMax(&c.signed_[1], -3);
        atomicSub(&c.bits[0], 1); atomicAnd(&c.bits[1], 3); atomicOr(&c.bits[2], 3); atomicXor(&c.bits[3], 3);
        atomicMax(&c.bits[4], atomicExchange(&c.bits[5], 1) + atomicLoad(&c.bits[0]));
        let missed = atomicCompareExchangeWeak(&c.bits[5], 0, 8);
        if (!missed.exchanged) { atomicCompareExchangeWeak(&c.bits[5], missed.old_value, 9); }
        return vec4f();
      }`;
    const buffers = { items: Float32Array.from({ length: 24 }, (_, i) => i), c: new Int32Array(8).fill(6) };
    await validText(fragment);
    const storage = await storageAfter({ fragment, buffers });
    const two = new Float32Array(Uint32Array.of(2).buffer)[0];
    expect([...new Float32Array(storage.get("items")!, 48)]).toEqual([0, 1, 2, two, 4, 5, 6, 7, 8, 50, 10, 11]);
    expect([...new Int32Array(storage.get("c")!)]).toEqual([-3, 6, 5, 2, 7, 5, 11, 9]);
  });

  test("varyings, facing and clip distances", async () => {
    const vertex = `#version 330
      in vec2 position; flat out int id; noperspective out float x;
      void main() { gl_Position = vec4(position, 0, 1); gl_ClipDistance[0] = position.x; id = 7; x = position.x; }`;
    const fragment = `#version 330
      flat in int id; noperspective in float x; out vec4 color;
      void main() { color = vec4(id, x, gl_FrontFacing, gl_FragCoord.y); gl_FragDepth = 0.5; }`;
    const { pixels } = await draw("vulkan", {
      vertex,
      fragment,
      size: [2, 2],
      state: { targets: [{ format: "rgba32float" }] },
    });
    expect(pixels).toEqual([
      [0, 0, 0, 0],
      [7, 0.5, 1, 1.5],
      [0, 0, 0, 0],
      [7, 0.5, 1, 0.5],
    ]);
  });
});

describe("the module", () => {
  test("has debug names, and textures and samplers apart at their slots", async () => {
    const text = await validText(`struct Tint { größe: f32 }
      @group(1) @binding(2) var picture: texture_2d<f32>;
      @group(2) @binding(5) var nearest: sampler;
      fn shade(where_: vec2f) -> vec4f { var tint = Tint(2); let texel = textureSample(picture, nearest, where_); return texel * tint.größe; }
      @fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f { return shade(uv); }`);
    for (const name of ["Tint", "größe", "shade", "where_", "tint", "texel", "paint"])
      expect(text).toContain(`"${name}"`);
    expect(text).toMatch(/OpEntryPoint Fragment %\w+ "main"/);
    expect(text).toMatch(/%picture DescriptorSet 1\s+OpDecorate %picture Binding 2/);
    expect(text).toMatch(/%nearest DescriptorSet 2\s+OpDecorate %nearest Binding 5/);
  });

  test("computes and stores f16, and passes it between stages as f32", async () => {
    const text = await validText(`enable f16;
      struct U { h: f16, m: mat2x2h, v: vec3h }
      @group(0) @binding(0) var<uniform> u: U;
      @group(0) @binding(1) var<storage> s: U;
      @fragment fn main(@location(0) x: vec2h) -> @location(0) vec4h {
        let wide = mat2x2f(s.m) * bitcast<f32>(x);
        return vec4h(u.m * x + vec2h(wide[0]), u.v.z * u.h, f16(i32(x.y)) + 1.5h);
      }`);
    expect(text).toContain("OpCapability Float16");
    expect(text).not.toMatch(/OpTypePointer (In|Out)put %\w*half/);
  });

  test("has sample variables, and reads a multisampled input attachment", async () => {
    const fragment = `struct Out { @location(0) color: vec4f, @builtin(sample_mask) mask: u32, @builtin(frag_depth) depth: f32 }
      @group(0) @binding(0) var samples: texture_multisampled_2d<f32>;
      @fragment fn main(@builtin(sample_index) i: u32, @builtin(sample_mask) mask: u32,
          @location(0) @interpolate(perspective, sample) a: f32, @location(1) @interpolate(linear, centroid) b: f32) -> Out {
        return Out(textureLoad(samples, textureDimensions(samples) / textureNumSamples(samples), i) * a, mask & 5, b);
      }`;
    const state: State = { targets: [{ format: "rgba8unorm", blend: { mode: "overlay" } }] };
    const text = await validText(fragment, state, { destination: "input-attachment", sampleCount: 4 });
    for (const word of ["SampleId", "SampleMask", "DepthReplacing", "Centroid", "NoPerspective", "SubpassData 0 0 1"]) {
      expect(text).toContain(word);
    }
  });

  test.each(["texture", "input-attachment"] as const)("reads the destination as a %s", async (destination) => {
    const state: State = { targets: [{ format: "rgba8unorm", blend: { mode: "overlay" } }] };
    const text = await validText("void main() { gl_FragColor = vec4(0.5); }", state, { destination });
    expect(text.includes("InputAttachmentIndex 0")).toBe(destination === "input-attachment");
  });

  test("leaves a second source to the hardware", async () => {
    const fragment = `#version 330
      layout(location = 0, index = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;
      void main() { a = vec4(1); b = vec4(0.5); }`;
    const blend = { color: { srcFactor: "src1" }, alpha: {} } as const;
    const text = await validText(
      fragment,
      { targets: [{ format: "rgba8unorm", blend }] },
      { features: ["dual-source-blending"] },
    );
    expect(text).toMatch(/Index 1/);
  });

  test("is the same whatever variants came before", () => {
    const fragment = "uniform sampler2D s; varying vec2 uv; void main() { gl_FragColor = texture2D(s, uv); }";
    const used = createProgram({ fragment });
    used.lower(
      { targets: [{ format: "rgba8unorm", blend: { mode: "hue" } }], polygonStipple: new Array(32).fill(1) },
      { target: "spirv" },
    );
    const [after, fresh] = [used, createProgram({ fragment })].map(
      (p) => p.lower(plain, { target: "spirv" }).fragment.code,
    );
    expect(after).toEqual(fresh);
  });

  test("needs a value for an override with no default", () => {
    const code = "override gain: f32;\n@fragment fn main() -> @location(0) vec4f { return vec4f(gain); }";
    expect(() => createProgram({ fragment: code }).lower(plain, { target: "spirv" })).toThrow(
      /1:10: 'gain' needs a constant/,
    );
    expect(
      createProgram({ fragment: { code, constants: { gain: 2 } } }).lower(plain, { target: "spirv" }).fragment
        .entryPoint,
    ).toBe("main");
  });
});

describe("what Vulkan leaves undefined", () => {
  test.each([
    "uniform float z; void main() { gl_FragDepth = z; }",
    "@fragment fn f(@location(0) z: f32) -> @builtin(frag_depth) f32 { return z; }",
  ])("a depth is clamped before it leaves: %s", async (fragment) => {
    const text = await validText(fragment);
    const [, last] = [...text.matchAll(/OpStore %frag_depth\w* (%\w+)/g)].at(-1);
    expect(text).toMatch(new RegExp(`${last} = OpExtInst %float %\\w+ FClamp %\\w+ %float_0 %float_1\\n`));
  });

  test("a multisampled input attachment cannot be read as resolved", async () => {
    const state: State = { targets: [{ format: "rgba8unorm", blend: { mode: "overlay" } }] };
    const lower = (multisample) =>
      validText("void main() { gl_FragColor = vec4(1); }", state, {
        destination: "input-attachment",
        sampleCount: 4,
        multisample,
      });
    await expect(lower("resolved")).rejects.toThrow("multisample: An input attachment is the target itself");
    expect(await lower("exact")).toContain("OpTypeImage %float SubpassData 0 0 1 2");
  });
});
