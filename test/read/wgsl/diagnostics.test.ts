import { describe, expect, it } from "vitest";
import { validateWithDawn } from "../../support/validators.ts";
import { read, refusal } from "./read.ts";

// In each case, § marks where the diagnostic must point.

const resources = `
  @group(0) @binding(0) var t: texture_2d<f32>;
  @group(0) @binding(1) var s: sampler;
  @group(0) @binding(2) var<uniform> u: vec4f;
  @group(0) @binding(3) var<storage, read_write> count: atomic<u32>;
  @group(0) @binding(4) var<storage> list: array<f32>;`;

const inFunction = (body: string) => `@fragment fn main() { ${body} } ${resources}`;
const inModule = (declarations: string) => `${declarations} @fragment fn main() {}`;
const whole = (text: string) => text + resources;

function expectRefusal(marked: string, message: string) {
  const text = marked.replace("§", "");
  const found = refusal(text);
  expect(found.message).toContain(message);
  expect(found).toMatchObject({ file: "test.wgsl", line: 1, column: marked.indexOf("§") + 1 });
  return text;
}

const invalid: [string, (text: string) => string, [string, string][]][] = [
  [
    "tokens",
    inFunction,
    [
      ["let a = 1 §$ 2;", 'The character "$" is not allowed'],
      ["§#define A 1", "WGSL has no preprocessor"],
      ["§/* /* */", "never closed"],
      ["let a = §012;", "not a number"],
      ["let a = §1.0u;", "not a number"],
      ["let a = §0x;", "not a number"],
      ["let a = §1e;", "not a number"],
      ["let a = §2147483648i;", "does not fit in i32"],
      ["let a = §1e39f;", "does not fit in f32"],
      ["let a = §1h;", "enable f16;"],
      ["let §target = 1;", "reserved"],
      ["let §__a = 1;", "reserved"],
    ],
  ],
  [
    "expressions",
    inFunction,
    [
      ["let a = §;", 'Expected an expression, but found ";"'],
      ["let color = 1; let b = §colour;", '"colour" is not declared. Did you mean "color"?'],
      ["let a = §constructor;", "not declared"],
      ["let a = §smoothStep(0.0, 1.0, 0.5);", 'Did you mean "smoothstep"?'],
      ["let a = 1u §+ 1i;", '"+" does not take u32 and i32'],
      ["let a = 1i §* 0.5;", '"*" does not take i32 and abstract-float'],
      ["let a = §-1u;", '"-" does not take u32'],
      ["let a = true && false §|| true;", "without brackets"],
      ["let a = 1 + 2 §<< 3;", "without brackets"],
      ["let a = 1 == 2 §& 3;", "without brackets"],
      ["let a: u32 = §-1;", "-1 does not fit in u32"],
      ["let a = §3000000000;", "does not fit in i32"],
      ["let a = 1.0 §/ 0.0;", "does not fit"],
      ["let a = §sqrt(-1.0);", "does not fit"],
      ["var a = 1; a §/= 0;", "by zero"],
      ["var a = 1; let b = a §<< 32;", "fewer than 32"],
      ["let a = 1i §<< 31;", "loses bits"],
      ["let a = §bitcast<f32>(-3);", "does not fit in f32"],
      ["const a = §dpdx(1.0);", "must be constant"],
      ["let a = u.§xg;", 'no member "xg"'],
      ["let a = u.xy.§z;", 'no member "z"'],
      ["let a = u[§4];", "outside vec4<f32>"],
      ["let a = u[§1.0];", "Expected an integer"],
      ["let a = u.x§[0];", "cannot be indexed"],
      ["let a = §vec4f(1, 2, 3);", "cannot be made from"],
      ["let a = §vec2f(1i, 2i);", "cannot be made from"],
      ["let a = §mat2x2f(1.0);", "cannot be made from"],
      ["let a = array(1u, §2i);", "Expected u32, but found i32"],
      ["let a = §bitcast<vec2u>(u);", "cannot be bitcast"],
      ["let a = §max(u, 1.0);", '"max" does not take (vec4<f32>, abstract-float)'],
      ["let a = §normalize(u.x);", "does not take"],
      ["let a = §clamp(u.x, 1, 0);", "low limit above"],
      ["let a = §mod(u.x, 2.0);", "Expected an expression"],
      ["let a = §inverse(mat2x2f());", "not declared"],
      ["let a = §textureSample(t, s);", "takes 3 arguments"],
      ["let a = textureSample(t, s, §u.xyz);", "Expected vec2<f32>"],
      ["let a = textureSample(t, s, u.xy, §vec2(8));", "from -8 to 7"],
      ["let a = textureGather(§4, t, s, u.xy);", "from 0 to 3"],
      ["let a = §textureNumSamples(t);", "does not take"],
      ["let a = §atomicStore(&count, 1);", "returns no value"],
      ["let a = §atomicLoad(count);", "does not take"],
      ["let §a = count;", "cannot hold an atomic"],
      ["let §a = list;", "runtime-sized"],
    ],
  ],
  [
    "statements",
    inFunction,
    [
      ["let a = 1 §let b = 2;", 'Expected ";"'],
      ["var a = 1; var §a = 2;", "already declared"],
      ["let a = 1; §a = 2;", "can be assigned"],
      ["§u.x = 2;", "read-only"],
      ["var a = 1.0; a§++;", "needs an i32 or a u32"],
      ["var a = 1.0; a §*= u;", "Expected f32, but found vec4<f32>"],
      ["var a = vec2f(); §a.xx = vec2f();", "twice"],
      ["var a = vec2f(); let p = §&a.x;", "into a vector"],
      ["var a = 1.0; let p = §&f32(a);", "needs a variable"],
      ["var a = 1; var p = §&a;", "found a pointer"],
      ["var a = 1; let p: ptr<private, i32> = §&a;", "Expected ptr<private, i32>, but found ptr<function, i32>"],
      ["const a = §u.x;", "must be constant"],
      ["const_assert §1 > 2;", "assertion fails"],
      ["§sin(1.0);", "must be used"],
      ["if §1 {}", "Expected bool"],
      ["§break;", "not allowed here"],
      ["switch 1 { default { §continue; } }", "not allowed here"],
      ["§return 1;", "returns no value"],
      ["§loop {}", "never ends"],
      ["loop { break; continuing { §return; } }", "not allowed here"],
      ["loop { if u.x > 0 { continue; } let a = u.y; §continuing { break if a > 0; } }", "skips the declaration"],
      ["§switch 1 { case 1 {} }", "needs a default"],
      ["switch 1 { case 1, §1 {} default {} }", "already has a case 1"],
      ["switch 1u { case §1i {} default {} }", "Expected u32"],
    ],
  ],
  [
    "declarations",
    inModule,
    [
      ["enable §f61;", 'Did you mean "f16"?'],
      ["const a = 1; §enable f16;", "Expected a declaration"],
      ["§let a = 1;", "Expected a declaration"],
      ["const a = 1; fn §a() {}", "already declared"],
      ["const §a = b; const b = a;", "in terms of itself"],
      ["struct §S { a: array<S, 2> }", "in terms of itself"],
      ["fn §f() { g(); } fn g() { f(); }", "cannot recurse"],
      ["fn f() -> i32 { return 1; } const a = §f();", "module scope"],
      ["var<private> a = 1; var<private> b = §a;", "only a function"],
      ["fn f() -> i32 { if true { return 1; } §}", "without returning"],
      ["fn f(a: i32) { let §a = 1; }", "already declared"],
      ["fn f(a: i32) {} fn g() { §f(); }", "takes 1 argument"],
      ["fn f() { §main(); }", "cannot be called"],
      ["@must_use fn f() -> i32 { return 1; } fn g() { §f(); }", "must be used"],
      [
        "fn f(a: ptr<function, i32>, b: ptr<function, i32>) { *a = *b; } fn g() { var x = 1; §f(&x, &x); }",
        "two names",
      ],
      ["var<private> x: i32; fn f(a: ptr<private, i32>) { x = *a; } fn g() { §f(&x); }", "two names"],
      ["override uniform = 1; @group(0) @binding(0) var<§uniform> a: f32;", "declared as something else"],
      ["var §a: f32;", "needs an address space"],
      ["var<uniform> §a: f32;", "needs a @group"],
      ["@group(0) @binding(0) var<uniform> §a: bool;", "cannot hold a bool"],
      ["@group(0) @binding(0) var<storage> §a: atomic<u32>;", "cannot hold an atomic"],
      ["@group(0) @§bindings(0) var a: sampler;", 'Did you mean "binding"?'],
      ["@group(0) @binding(0) var a: texture_storage_2d<§rgba8, write>;", "not a texel format"],
      ["struct S { §a: array<f32>, b: f32 }", "runtime-sized"],
      ["struct S { a: f32, §a: f32 }", "already has a member"],
      ["struct S { @§align(12) a: f32 }", "power of 2"],
      ["struct S { @§size(8) a: vec3f }", "at least 12"],
      ["alias A = array<f32, §0>;", "at least 1"],
      ["alias A = mat2x2<§i32>;", "Expected one of f32, f16"],
      ["alias A = §vec3;", "needs its arguments"],
      ["override §a = vec2f();", "must be a scalar"],
      ["@id(1) override a = 1; @§id(1) override b = 1;", "must be its own"],
    ],
  ],
  [
    "entry points",
    whole,
    [
      ["@vertex fn §main() {}", "must return its @builtin(position)"],
      ["@fragment fn §main(a: f32) {}", "either a @location or a @builtin"],
      ["@fragment fn main(@§location(0) a: i32) {}", "@interpolate(flat)"],
      ["@fragment fn main(@§location(0) a: mat2x2f) {}", "cannot be mat2x2<f32>"],
      ["@fragment fn main(@location(0) a: f32, @§location(0) b: f32) {}", "same @location"],
      ["@fragment fn main(@§builtin(vertex_index) a: u32) {}", "not supported as a fragment input"],
      ["@fragment fn main(@§builtin(position) a: vec3f) {}", "must be vec4<f32>"],
      ["@fragment fn main(@§builtin(primitive_index) a: u32) {}", "enable primitive_index;"],
      ["@fragment fn main(@location(0) @§interpolate(flat, centroid) a: f32) {}", "not a kind of interpolation"],
      [
        "enable dual_source_blending; struct O { @§location(0) @blend_src(1) a: vec4f } @fragment fn main() -> O { return O(); }",
        "exactly two colours",
      ],
      ["@vertex fn main() -> @builtin(position) vec4f { return §textureSample(t, s, u.xy); }", "vertex stage cannot"],
      ["fn f() { §discard; } @vertex fn main() -> @builtin(position) vec4f { f(); return u; }", "vertex stage cannot"],
      ["@vertex fn §main() -> @builtin(position) vec4f { _ = &count; return u; }", "writable"],
      ["@group(0) @binding(0) var §other: sampler; @fragment fn main() { _ = t; _ = other; }", "share @group(0)"],
      ["var<§workgroup> w: f32; @fragment fn main() { w = 1; }", "Only a compute shader"],
    ],
  ],
];

describe.each(invalid)("invalid %s", (_, wrap, cases) => {
  it.each(cases)("%s", async (marked, message) => {
    const text = expectRefusal(wrap(marked), message);
    expect(await validateWithDawn(text), "Dawn refuses it too").not.toBe("");
  });
});

it("refuses a location or a binding that no device has", () => {
  expectRefusal(inModule("@group(0) @binding(§0xffffffffu) var a: sampler;"), "too large");
  expectRefusal("@fragment fn main(@§location(2147483647) a: f32) {}", "at most 255");
});

describe("valid WGSL that is not read", () => {
  it.each([
    ["enable subgroups; fn f() -> f32 { return §subgroupAdd(1.0); }", "not supported"],
    ["var<§immediate> a: f32; fn f() -> f32 { return a; }", "Use a uniform buffer"],
    ["@group(0) @binding(0) var<storage> a: array<§f32, 300000>; fn f() -> f32 { return a[0]; }", "more than"],
    [
      "@group(0) @binding(0) var<storage, read_write> n: atomic<u32>; fn f() -> u32 { return §array(atomicCompareExchangeWeak(&n, 0, 1))[0].old_value; }",
      "result of an exchange",
    ],
  ])("is an error only where the stage reaches it: %s", (marked, message) => {
    expect(read(inModule(marked.replace("§", ""))).name).toBe("main");
    expectRefusal(`${marked} @fragment fn main() { _ = f(); }`, message);
  });
});
