import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createProgram } from "../../src/index.ts";
import { layoutOf, type Layout } from "../../src/ir/layout.ts";
import * as ir from "../../src/ir/types.ts";
import { halfToBits } from "../../src/ir/values.ts";
import { allApis, expectCases, storageAfter, type Case } from "./cases.ts";

type Language = "glsl" | "wgsl";

/** Each word holds its own index, as a float. */
const counting = (length: number) => Float32Array.from({ length }, (_, i) => i);

function anyBlock(language: Language) {
  const scalars: ir.Scalar[] =
    language === "glsl" ? ["f32", "f32", "i32", "u32", "bool"] : ["f32", "f32", "i32", "u32"];
  const side = fc.integer({ min: 2, max: 4 });
  const plain = fc.tuple(fc.constantFrom(...scalars), fc.integer({ min: 1, max: 4 })).map((x) => ir.plainType(...x));
  const leaf = fc.oneof(
    plain,
    plain,
    fc.tuple(side, side).map((sides) => ir.matrixType("f32", ...sides)),
  );
  const structOf = (part: fc.Arbitrary<ir.Type>, minLength: number, extras: fc.Arbitrary<Partial<ir.Member>>) =>
    fc.array(fc.tuple(part, extras), { minLength, maxLength: minLength + 2 }).map((parts) =>
      ir.structType(
        "",
        parts.map(([type, extra], i) => ({ name: `m${i}`, type, ...extra })),
      ),
    );
  const aligned = fc.constantFrom({}, {}, {}, { align: 32 });
  const around = (part: fc.Arbitrary<ir.Type>): fc.Arbitrary<ir.Type> =>
    fc.oneof(
      leaf,
      fc.tuple(part, side).map((x) => ir.arrayType(...x)),
      structOf(part, 1, language === "wgsl" ? aligned : fc.constant({})),
    );
  return structOf(around(around(leaf)), 8, language === "wgsl" ? aligned : fc.record({ rowMajor: fc.boolean() }));
}

/** Spells a type, and adds the structs that it needs to `structs`. */
function spell(type: ir.Type, language: Language, structs: string[]): string {
  if (type.kind === "struct") {
    const members = membersOf(type, language, structs);
    structs.push(`struct S${structs.length} { ${members} };`);
    return `S${structs.length - 1}`;
  }
  if (type.kind === "array") {
    const element = spell(type.element, language, structs);
    return language === "wgsl" ? `array<${element}, ${type.length}>` : element.replace(/^\w+/, `$&[${type.length}]`);
  }
  if (language === "wgsl") return ir.typeName(type);
  if (type.kind === "matrix") return `mat${type.columns}x${type.rows}`;
  const { scalar, size } = type as ir.PlainType;
  const name = { f32: "float", i32: "int", u32: "uint" }[scalar as string] ?? "bool";
  return size === 1 ? name : `${name[0].replace("f", "")}vec${size}`;
}

function membersOf({ members }: ir.StructType, language: Language, structs: string[]) {
  const lines = members.map(({ name, type, align, rowMajor }) =>
    language === "wgsl"
      ? `${align ? `@align(${align})` : ""} ${name}: ${spell(type, language, structs)},`
      : `${rowMajor ? "layout(row_major)" : ""} ${spell(type, language, structs)} ${name};`,
  );
  return lines.join(" ");
}

/** Every scalar in a layout: its path, its type and its offset. */
function scalarsIn(layout: Layout, path = "", offset = 0): [string, ir.Scalar, number][] {
  const { type, members, element, stride, rowMajor } = layout;
  if (type.kind === "scalar") return [[path, type.scalar, offset]];
  return Array.from({ length: ir.partCount(type) }).flatMap((_, i) => {
    if (members) return scalarsIn(members[i].layout, `${path}.m${i}`, offset + members[i].offset);
    if (type.kind === "vector") return [[`${path}[${i}]`, type.scalar, offset + 4 * i]];
    if (type.kind !== "matrix") return scalarsIn(element!, `${path}[${i}]`, offset + i * stride);
    const at = (row: number) => offset + (rowMajor ? row * stride + 4 * i : i * stride + 4 * row);
    return Array.from({ length: type.rows }, (_, row) => [`${path}[${i}][${row}]`, "f32", at(row)]);
  }) as [string, ir.Scalar, number][];
}

/** Reads a scalar of each member by constant, dynamic and computed indices, and from a copy. */
function readBlock(block: ir.StructType, language: Language) {
  const layout = layoutOf(block, language === "wgsl" ? "wgsl" : "std140");
  const scalars = scalarsIn(layout);
  const words = new Uint32Array(Math.ceil(layout.size / 16) * 4);
  const valueAt = (scalar: ir.Scalar, offset: number) => (scalar === "bool" ? Number(offset % 12 > 0) : offset + 1);
  for (const [, scalar, offset] of scalars) {
    (scalar === "f32" ? new Float32Array(words.buffer) : words)[offset / 4] = valueAt(scalar, offset);
  }

  const structs: string[] = [];
  const members = membersOf(block, language, structs);
  const cases = block.members.map(({ name }): Case => {
    const own = scalars.filter(([path]) => /^\.\w+/.exec(path)![0] === `.${name}`);
    const typeName = language === "wgsl" ? "var" : new RegExp(`(\\S+) ${name};`).exec(members)![1];
    const [path, scalar, offset] = own[Math.floor(own.length * 0.7)];
    const indexed = (form: string) => `u${path.replace(/\[(\d)\]/g, form)}`;
    const reads = [
      indexed("[$1]"),
      indexed("[zero + $1]"),
      indexed("[same($1)]"),
      `copy${path.slice(name.length + 1)}`,
    ];
    const floats = reads.map((read) => `${language === "wgsl" ? "f32" : "float"}(${read})`);
    return [`${typeName} copy = u.${name}; return ${floats.join()};`, valueAt(scalar, offset)];
  });
  const declarations =
    language === "wgsl"
      ? `struct Block { ${members} } @group(0) @binding(0) var<uniform> u: Block; fn same(i: i32) -> i32 { return i; }`
      : `layout(std140) uniform Block { ${members} } u; int same(int i) { return i; }`;
  return {
    cases,
    language,
    declarations: `${structs.join("\n")}\n${declarations}`,
    buffers: { u: words, Block: words },
  };
}

describe.each(allApis)("buffer layouts on %s", (api) => {
  test.each(["glsl", "wgsl"] as const)("random %s blocks are read at their offsets", async (language) => {
    for (const block of fc.sample(anyBlock(language), { seed: 2, numRuns: 2 })) {
      const { cases, ...options } = readBlock(block, language);
      await expectCases(api, cases, options);
    }
  });

  test("std140 and explicit offsets hold", () =>
    expectCases(
      api,
      [
        ["first, weights[zero + 1], steps[1].yx", [2, 8, 17, 16]],
        ["turn[0], turn[zero + 1]", [20, 21, 24, 25]],
        ["rows[1], far", [29, 33, 37, 50]],
        ["inner.x, after, flag, 0", [52, 56, 1, 0]],
        ["calls = 0; vec2 v = turn[next()]; return v, calls, 0;", [20, 21, 1, 0]],
      ],
      {
        language: "glsl",
        declarations: `struct Inner { float x; };
          layout(std140) uniform Block {
            layout(offset = 8) float first; float weights[2]; vec2 steps[2]; mat2 turn; layout(row_major) mat2x3 rows;
            layout(offset = 200) float far; Inner inner; float after; bool flag;
          };
          int calls; int next() { return calls++; }`,
        buffers: { Block: counting(60) },
      },
    ));

  test("WGSL's tight matrices, sizes and whole loads hold", () =>
    expectCases(
      api,
      [
        ["u.scale, u.turn[zero + 2], u.last", [0, 6, 7, 21]],
        ["u.turn * vec3(1, 0, 1), u.wide, turns[zero + 1][1].y", [8, 10, 8, 7]],
        ["let all = u; return all.scale, all.turn[1], all.last;", [0, 4, 5, 21]],
        ["_ = u; return turns[zero + 9][0].yx, 0, 0;", [5, 4, 0, 0]],
      ],
      {
        declarations: `struct U { scale: f32, turn: mat3x2f, @size(52) wide: f32, last: f32 }
          @group(0) @binding(0) var<uniform> u: U;
          @group(0) @binding(1) var<uniform> turns: array<mat2x2f, 2>;`,
        buffers: { u: counting(24), turns: counting(8) },
      },
    ));
});

describe.each(["webgpu", "vulkan"] as const)("storage layouts on %s", (api) => {
  test.each([
    ["std430", 16 + 3 * 8],
    ["std140", 48 + 3 * 16],
  ])("a %s block with bools is written and read back", (rules, size) =>
    expectCases(
      api,
      [
        [
          `flags = bvec2(false, true); weights[zero + 1] = 4.0; weights[1] *= 2.0;
           items[zero + 2] = Item(true, 5); items[2].n++; Item item = items[2];
           return flags.y && !flags.x && item.on, weights[1], item.n, items.length();`,
          [1, 8, 6, 3],
        ],
      ],
      {
        language: "glsl",
        declarations: `struct Item { bool on; int n; };
          layout(${rules}, binding = 0) buffer Block { bvec2 flags; float weights[2]; Item items[]; };`,
        buffers: { Block: new Uint8Array(size) },
      },
    ),
  );
});

test("stores to a retyped block change just their own bytes", async () => {
  const fragment = `#version 450
    struct Item { bool on; mat2 m; };
    layout(std430, row_major, binding = 0) buffer Block { float before; Item item; vec3 v; float after; };
    layout(location = 0) out vec4 color;
    void main() { item = Item(true, mat2(1, 2, 3, 4)); item.m[1].yx += vec2(10, 20); v.zx = vec2(5, 6); color = vec4(0); }`;
  const drawing = { fragment, buffers: { Block: counting(12).fill(-1) } };
  const storage = await storageAfter(drawing);
  const one = new Float32Array(Uint32Array.of(1).buffer)[0];
  expect([...new Float32Array(storage.get("Block")!)]).toEqual([-1, -1, one, -1, 1, 23, 2, 14, 6, -1, 5, -1]);
});

test("f16 is unpacked for GLSL ES", () => {
  const halves = Uint16Array.from({ length: 32 }, (_, i) => halfToBits(i));
  return expectCases(
    "webgl2",
    [
      ["u.a, u.v", [0, 4, 5, 6]],
      ["u.m[zero + 1], u.m[2].y, u.list[zero + 1]", [10, 11, 13, 15]],
      ["u.after, u.after", [16, 17, 16, 17]],
    ],
    {
      declarations: `enable f16;
        struct U { a: f16, v: vec3h, m: mat3x2h, list: array<f16, 2>, after: vec2h }
        @group(0) @binding(0) var<uniform> u: U;`,
      buffers: { u: halves },
    },
  );
});

test("members keep their names", () => {
  const fragment = `uniform float weights[4]; uniform bool flip; uniform vec3 tint; uniform int i;
    void main() { gl_FragColor = vec4(tint * weights[i], flip); }`;
  const { code } = createProgram({ fragment }).lower(
    { targets: [{ format: "rgba8unorm" }] },
    { target: "wgsl" },
  ).fragment;
  expect(code).toContain("uniforms.tint * uniforms.weights[uniforms.i].x");
  expect(code).toContain("bool(uniforms.flip)");
});
