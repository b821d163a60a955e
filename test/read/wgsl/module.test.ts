import { describe, expect, it } from "vitest";
import { limits } from "../../../src/base/limits.ts";
import { wgslReader } from "../../../src/read/wgsl/index.ts";
import { read, refusal } from "./read.ts";

const names = (list: readonly { name: string }[]) => list.map(({ name }) => name);

describe("a module with several stages", () => {
  const text = `
    enable clip_distances, dual_source_blending, primitive_index;
    struct Corner {
      @builtin(position) @invariant clip: vec4f,
      @builtin(clip_distances) distances: array<f32, 2>,
      @location(FIRST + 1) @interpolate(linear, centroid) uv: vec2f,
    }
    struct Colors { @location(0) @blend_src(0) color: vec4f, @location(0) @blend_src(1) weight: vec4f }
    const FIRST = 2;
    @group(1) @binding(2) var<uniform> tint: vec4f;
    @group(0) @binding(0) var unused: sampler;
    var<workgroup> tile: array<f32, SIZE>;
    override SIZE = 64;
    fn wait() { workgroupBarrier(); }
    fn shade() -> vec4f { return tint; }
    @compute @workgroup_size(SIZE) fn sum(@builtin(local_invocation_index) i: u32) { tile[i] = 1; wait(); }
    @vertex fn corner(@builtin(vertex_index) i: u32, @location(4) p: vec3f) -> Corner { return Corner(); }
    @fragment fn dual(@builtin(primitive_index) id: u32) -> Colors { return Colors(shade(), tint); }
    @fragment fn depth(@location(1) @interpolate(flat, either) n: i32) -> @builtin(frag_depth) f32 { return 0; }`;

  it("gives each entry point's ports", () => {
    expect(read(text, { stage: "vertex" })).toMatchObject({
      name: "corner",
      inputs: [
        { name: "i", builtin: "vertex-index" },
        { name: "p", location: 4 },
      ],
      outputs: [
        { name: "clip", builtin: "position", invariant: true },
        { name: "distances", builtin: "clip-distances" },
        { name: "uv", location: 3, interpolation: "linear", sampling: "centroid" },
      ],
    });
    expect(read(text, { entryPoint: "dual" })).toMatchObject({
      inputs: [{ builtin: "primitive-index" }],
      outputs: [
        { name: "color", location: 0, blendSource: 0 },
        { name: "weight", location: 0, blendSource: 1 },
      ],
    });
    expect(read(text, { entryPoint: "depth" })).toMatchObject({
      inputs: [{ name: "n", location: 1, interpolation: "flat" }],
      outputs: [{ builtin: "frag-depth" }],
    });
  });

  it("lists every resource, and only the functions that are reached", () => {
    const { resources, functions } = read(text, { entryPoint: "dual" });
    expect(resources).toMatchObject([
      { name: "tint", space: "uniform", resource: { group: 1, binding: 2, rules: "wgsl" } },
      { name: "unused", space: "handle" },
    ]);
    expect(names(functions)).toEqual(["shade", "dual"]);
  });

  it("asks which entry point is meant", () => {
    expect(refusal(text).message).toContain("dual, depth");
    expect(refusal(text, { entryPoint: "duel" }).message).toContain('Did you mean "dual"?');
    expect(refusal(text, { entryPoint: "corner" }).message).toContain('no @fragment function "corner"');
    expect(refusal("").message).toBe("There is no @fragment function.");
  });

  it("reads a source that both stages share once", () => {
    const source = { name: "both.wgsl", text };
    const vertex = read(text, { source, stage: "vertex" });
    expect(read(text, { source, entryPoint: "dual" }).resources[0]).toBe(vertex.resources[0]);
  });
});

describe("overrides", () => {
  const text = `@id(7) override a: u32; override b = 0.5; override c: bool;
    @fragment fn main() -> @location(0) f32 { return select(f32(a), b, c); }`;
  const returned = (input: Parameters<typeof read>[1]) => read(text, input).functions[0].body[0];

  it("become constants by name or id, for each stage apart", () => {
    const source = { name: "shared.wgsl", text };
    expect(returned({ source, constants: { 7: 3, b: 2, c: false } })).toMatchObject({ value: { value: 3 } });
    expect(returned({ source, constants: { a: 3, b: 2, c: 1 } })).toMatchObject({ value: { value: 2 } });
    expect(returned({ source })).toMatchObject({
      value: { args: [{ operand: { variable: { space: "override", overrideId: 7 } } }, {}, {}] },
    });
  });

  it("are listed even if nothing uses them, unless they have become constants", () => {
    expect(names(read(`${text} override unused = 1;`, { constants: { b: 1 } }).overrides!)).toEqual([
      "a",
      "c",
      "unused",
    ]);
  });

  it("refuse a name or a value that does not fit", () => {
    expect(refusal(text, { constants: { bb: 1 } }).message).toContain('no override "bb". Did you mean "b"?');
    expect(refusal(text, { constants: { a: -1 } }).message).toContain("does not fit in u32");
    expect(refusal(text, { constants: { b: NaN } }).message).toContain("does not fit in f32");
  });
});

it("reads a lone function with its resources", () => {
  const text = `@group(2) @binding(1) var<storage, read_write> n: atomic<u32>;
    fn next(step: u32) -> u32 { return atomicAdd(&n, step); }`;
  const source = { name: "next.wgsl", text };
  expect(wgslReader.readFunction(source, "next").body).toMatchObject([
    { value: { name: "atomicAdd", args: [{ variable: { resource: { group: 2, binding: 1, writable: true } } }, {}] } },
  ]);
  expect(() => wgslReader.readFunction(source, "nest")).toThrow('Did you mean "next"?');
});

describe("files as people save them", () => {
  const clean = "// 色 🎨\n@fragment\nfn main() {\n  let größe = 1;\n  let 𝑥 = größe + oops;\n}\n";

  it.each([
    ["LF", clean],
    ["a byte order mark", `\uFEFF${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR", clean.replaceAll("\n", "\r")],
    ["a trailing NUL", `${clean}\0`],
  ])("takes %s", (_, text) => {
    expect(refusal(text)).toMatchObject({ line: 5, column: 19 });
    expect(read(text.replace("oops", "1")).name).toBe("main");
  });
});

describe("limits", () => {
  const main = (body: string, rest = "") => `${rest} @fragment fn main() { var a = 1; ${body} }`;
  const lines = (count: number, line: (i: number) => string) =>
    Array.from({ length: count }, (_, i) => line(i)).join("");

  const shapes: Record<string, [limit: number, make: (n: number) => string]> = {
    brackets: [limits.nesting, (n) => main(`a = ${"(".repeat(n)}1${")".repeat(n)};`)],
    calls: [limits.nesting, (n) => main(`a = ${"abs(".repeat(n)}a${")".repeat(n)};`)],
    "prefix operators": [limits.nesting, (n) => main(`a = ${"~".repeat(n)}a;`)],
    blocks: [limits.nesting, (n) => main("{".repeat(n) + "}".repeat(n))],
    loops: [limits.nesting, (n) => main("loop { break; continuing {".repeat(n / 2) + "}}".repeat(n / 2))],
    "else ifs": [limits.nesting, (n) => main(`${"if a > 0 {} else ".repeat(n)}{}`)],
    templates: [limits.nesting, (n) => main(`var b: ${"array<".repeat(n)}f32${", 1>".repeat(n)};`)],
    aliases: [
      limits.nesting,
      (n) =>
        main(
          "",
          lines(n, (i) => `alias A${i} = array<${i ? `A${i - 1}` : "f32"}, 1>;`),
        ),
    ],
    operators: [limits.expressionDepth, (n) => main(`a = a${" + a".repeat(n)};`)],
    overrides: [
      limits.expressionDepth,
      (n) => main("a = o0;", `${lines(n, (i) => `override o${i} = o${i + 1};`)} override o${n} = 1;`),
    ],
    functions: [
      limits.callDepth,
      (n) => main("f0();", `${lines(n, (i) => `fn f${i}() { f${i + 1}(); }`)} fn f${n}() {}`),
    ],
  };

  it.each(Object.entries(shapes))("takes %s nearly to the limit, and refuses 100,000", (_, [limit, make]) => {
    expect(read(make(limit - 6)).name).toBe("main");
    expect(refusal(make(100_000)).message).toMatch(new RegExp(`more than ${limit}`, "i"));
  });

  it("takes any chain of constants, in any order", () => {
    const chain = `${lines(30_000, (i) => `const c${i} = c${i + 1} + 1;`)} const c30000 = 0;`;
    expect(read(main("a = c0;", chain)).functions[0].body[1]).toMatchObject({ value: { value: 30_000 } });
  });

  it("takes a function of 20,000 statements", () => {
    expect(read(main(lines(20_000, (i) => `let v${i} = a * ${i};`))).functions[0].body).toHaveLength(20_001);
  });

  it("refuses a huge array, and constants that double", () => {
    expect(refusal(main("var b: array<mat4x4f, 2000000000>;")).message).toContain(`more than ${limits.typeSize}`);
    const doubling = `const c0 = 1; ${lines(40, (i) => `const c${i + 1} = array(c${i}, c${i});`)}`;
    expect(refusal(main("let b = c40;", doubling)).message).toContain(`more than ${limits.typeSize}`);
  });
});
