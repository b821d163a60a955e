import { describe, expect, test } from "vitest";
import type { State, Target } from "../../../src/index.ts";
import { expectNear } from "../../support/near.ts";
import { colorShaders, fill, rectangle, type Picture, type Sketch, type Stroke } from "../sketch.ts";
import type { Backend } from "./backends.ts";

/** A fault that some project met doing this job by hand, cut down, with the values that the specifications give. */
interface Report extends Sketch {
  name: string;
  check(picture: Picture): void;
}

const on = (target: Partial<Target> = {}, rest: Partial<State> = {}): State => ({
  targets: [{ format: "rgba8unorm", ...target }],
  ...rest,
});

const mode = (name: string) => on({ blend: { mode: name } } as Partial<Target>);

function factors(srcFactor: GPUBlendFactor, dstFactor: GPUBlendFactor) {
  return { color: { srcFactor, dstFactor }, alpha: { srcFactor, dstFactor } };
}

const grey = (level: number) => [level, level, level, 1];
const reds = (picture: Picture) => picture.map((row) => row.map(([red]) => red));
const covered = (picture: Picture) => picture.flat().filter(([red]) => red > 0).length;

/** The top row must be these pixels. */
function row(name: string, clear: Sketch["clear"], strokes: Stroke[], ...pixels: number[][]): Report {
  return { name, size: [pixels.length, 1], clear, strokes, check: ([top]) => expectNear(top, pixels, 1) };
}

function points(sizes: number[], state: State, fragment = colorShaders.fragment): Stroke {
  const vertex = `#version 120
    attribute float size;
    void main() { gl_Position = vec4(0, 0, 0, 1); gl_FrontColor = vec4(1); gl_PointSize = size; }`;
  return { vertex, fragment, state, topology: "point-list", attributes: { size: sizes.map((size) => [size]) } };
}

const emptyBackdrops = ["lighten", "multiply", "overlay"].flatMap((name) =>
  [0, 1].map((level) =>
    row(
      `PixiJS 11206: ${name} ignores the colour ${level} of an empty backdrop`,
      [level, level, level, 0],
      [fill([170 / 255, 0, 0, 1], mode(name))],
      [170, 0, 0, 255],
    ),
  ),
);

const blendingSpaces = Object.entries({ "rgba8unorm-srgb": 188, rgba8unorm: 128 }).map(([format, level]) =>
  row(
    `osu-framework 5713: half white over black is ${level} in ${format}`,
    [0, 0, 0, 1],
    [fill([0.5, 0.5, 0.5, 0.5], on({ format: format as GPUTextureFormat, blend: { mode: "src-over" } }))],
    [level, level, level, 255],
  ),
);

const withoutAlpha = { format: "rgbx8unorm", storedAs: "rgba8unorm" } as const;

const blending: Report[] = [
  ...emptyBackdrops,
  ...blendingSpaces,
  row(
    "Ruffle 11674: multiply leaves the source where the backdrop is clear",
    [0, 0, 0, 0],
    [fill([0.2, 0.4, 0.6, 0.8], mode("multiply"))],
    [51, 102, 153, 204],
  ),
  row(
    "Vita3K 2716: quads of one draw multiply where they overlap",
    [200 / 255, 200 / 255, 200 / 255, 1],
    [fill(grey(0.6), mode("multiply"), [...rectangle(-1, -1, 1 / 3, 1), ...rectangle(-1 / 3, -1, 1, 1)])],
    [120, 120, 120, 255],
    [72, 72, 72, 255],
    [120, 120, 120, 255],
  ),
  row(
    "Ryujinx 3553: a format without alpha reads it as 1, with factors",
    [0, 1, 0, 0],
    [fill([1, 0, 0, 1], on({ ...withoutAlpha, blend: factors("dst-alpha", "one-minus-dst-alpha") }))],
    [255, 0, 0, 255],
  ),
  row(
    "Ryujinx 3553: a format without alpha reads it as 1, with multiply",
    [0.4, 1, 0, 0],
    [fill([1, 0, 0, 1], on({ ...withoutAlpha, blend: { mode: "multiply" } }))],
    [102, 0, 0, 255],
  ),
  {
    name: "PPSSPP 15960: a logic op rounds its source, keeps the mask and wins over blending",
    size: [1, 1],
    clear: [2 / 3, 2 / 3, 2 / 3, 2 / 3],
    strokes: [
      fill([0.999, 0.999, 0.999, 0.999], on({ writeMask: 13, blend: factors("one", "one") }, { logicOp: "xor" })),
    ],
    check: (picture) => expect(picture).toEqual([[[85, 0xaa, 85, 85]]]),
  },
];

const multisampling: Report[] = [
  {
    ...row(
      "Flutter 104759: each sample is blended before the resolve",
      [0, 0, 0, 1],
      [fill(grey(1), on(), rectangle(-1, -1, 0, 1)), fill(grey(0.25), mode("darken"))],
      [32, 32, 32, 255],
    ),
    sampleCount: 4,
  },
  {
    name: "Flutter 104759: a slanted edge stays smooth",
    size: [23, 4],
    sampleCount: 4,
    clear: [0, 0, 0, 1],
    // prettier-ignore
    strokes: [fill(grey(1), on(), [[-1, -1], [1, -1], [1, 1]]), fill(grey(0.25), mode("darken"))],
    check: (picture) =>
      expect(
        new Set(
          reds(picture)
            .flat()
            .map((red) => Math.round(red / 16)),
        ),
      ).toEqual(new Set([0, 1, 2, 3, 4])),
  },
];

const cutOut = on({}, { alphaTest: { compare: "greater", reference: 0.5 } });
const [left, right] = [rectangle(-1, -1, 0, 1, -0.5), rectangle(0, -1, 1, 1, -0.5)];
const stencil = (face: GPUStencilFaceState) => ({ stencilFront: face, stencilBack: face });

const alphaTests: Report[] = [
  row(
    "Regal 158: alpha is compared at the width that the state gives",
    [0, 0, 0, 0],
    [0.498, 0.501, 0.502].map((alpha, x) =>
      fill(
        [1, 0, 0, alpha],
        on({}, { alphaTest: { compare: "equal", reference: 128 / 255, bits: 8 } }),
        rectangle((2 * x) / 3 - 1, -1, (2 * x + 2) / 3 - 1, 1),
      ),
    ),
    [0, 0, 0, 0],
    [255, 0, 0, 128],
    [255, 0, 0, 128],
  ),
  row(
    "decaf-emu 331: the holes of a cut-out write no depth or stencil",
    [0, 0, 0, 0],
    [
      {
        ...colorShaders,
        state: cutOut,
        attributes: {
          gl_Vertex: [...left, ...right],
          gl_Color: [...left.map(() => [1, 0, 0, 1]), ...right.map(() => [1, 0, 0, 0])],
        },
        depthStencil: { depthCompare: "less", depthWriteEnabled: true, ...stencil({ passOp: "increment-clamp" }) },
      },
      {
        ...fill([0, 0, 1, 1], on(), rectangle(-1, -1, 1, 1, 0.5)),
        depthStencil: { depthCompare: "less", depthWriteEnabled: true, ...stencil({ compare: "equal" }) },
      },
    ],
    [255, 0, 0, 255],
    [0, 0, 255, 255],
  ),
  row(
    "gl4es 299: the shader may already use the names that lowering adds",
    [0.5, 0.5, 0.5, 1],
    [
      {
        ...fill([1, 0.5, 0, 1], { ...cutOut, ...mode("multiply") }),
        fragment: `#version 120
          struct Unfixed { float alphaReference; };
          uniform float unfixed = 0.5;
          const float alphaReference = 2.0;
          vec4 destination0, color0;
          vec4 blend(vec4 dst) { return dst; }
          void main() {
            Unfixed own = Unfixed(alphaReference * unfixed);
            destination0 = gl_Color;
            color0 = blend(destination0) * own.alphaReference;
            gl_FragColor = color0;
          }`,
      },
    ],
    [128, 64, 0, 255],
  ),
];

const sizedPoints: Report[] = [
  {
    name: "three.js 31527: a point has its size",
    size: [16, 16],
    strokes: [points([10], on())],
    check: (picture) => expect(covered(picture)).toBe(100),
  },
  ...[
    [5000, 64],
    [10, 10],
    [-6, 1],
  ].map(([size, side]): Report => ({
    name: `Vulkan samples 256: a size of ${size} is clamped to ${side}`,
    // The centre of an odd target is the centre of a pixel.
    size: [80 + (side % 2), 80 + (side % 2)],
    strokes: [points([size], on({}, { pointSize: { min: 1, max: 64 } }))],
    check: (picture) => expect(covered(picture)).toBe(side * side),
  })),
];

const orientation = [false, true].flatMap((flipY): Report[] => [
  {
    name: `Dolphin 4599: gl_PointCoord starts at the top, with flipY ${flipY}`,
    size: [8, 8],
    strokes: [{ ...points([8], on(), "#version 120\nvoid main() { gl_FragColor = gl_PointCoord.tttt; }"), flipY }],
    check: (picture) =>
      expectNear(
        reds(picture).map(([red]) => red),
        picture.map((_, y) => (255 * (y + 0.5)) / 8),
        1,
      ),
  },
  ...(["ccw", "cw"] as const).map((frontFace) => {
    const [red, blue] = [
      [255, 0, 0, 255],
      [0, 0, 255, 255],
    ];
    const stroke: Stroke = {
      ...fill([], on({}, { twoSidedColor: true }), [...left, ...right.toReversed()]),
      vertex: `#version 120
        void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(1, 0, 0, 1); gl_BackColor = vec4(0, 0, 1, 1); }`,
      constants: {},
      frontFace,
      flipY,
    };
    const name = `Nabla 276: the ${frontFace} triangle is the front, with flipY ${flipY}`;
    return row(name, undefined, [stroke], ...(frontFace === "ccw" ? [red, blue] : [blue, red]));
  }),
]);

/** Ten by twelve, from the bottom. */
const letterF = [0xc000, 0xc000, 0xc000, 0xc000, 0xc000, 0xff00, 0xff00, 0xc000, 0xc000, 0xc000, 0xffc0, 0xffc0];

const text = ([1, 4] as const).flatMap((alignment) =>
  [
    [40, 16],
    [37, 61],
  ].map(([width, height]): Report => {
    const bits = letterF.flatMap((line) => [line >> 8, line & 255, 0, 0].slice(0, Math.max(alignment, 2)));
    const glyph = { width: 10, height: 12, bits, alignment, advance: [11, 0] } as const;
    const isSet = (x: number, y: number) => x >= 0 && x < 33 && ((letterF[y] ?? 0) << (x % 11)) & 0x8000;
    const expected = (x: number, fromTop: number) => (isSet(x - 2, height - 1 - fromTop - 3) ? 255 : 0);
    return {
      name: `jasmine 3: text is exact at ${width} by ${height}, with an alignment of ${alignment}`,
      size: [width, height],
      strokes: [
        {
          fragment: colorShaders.fragment,
          state: on(),
          bitmap: { glyphs: [glyph, glyph, glyph], raster: { position: [2, 3] } },
        },
      ],
      check: (picture) => expect(reds(picture)).toEqual(picture.map((line, y) => line.map((_, x) => expected(x, y)))),
    };
  }),
);

const all = [...blending, ...multisampling, ...alphaTests, ...sizedPoints, ...orientation, ...text];

export function reports({ draw, refusal, readsSamples }: Backend) {
  describe.each([true, false])("with native %s", (native) => {
    for (const { name, check, ...sketch } of all) {
      test(name, async () => {
        const trial = { ...sketch, options: { native } };
        if (!sketch.sampleCount || readsSamples) check((await draw(trial)).picture);
        else expect(await refusal(trial)).toContain("WebGL2 cannot read single samples");
      });
    }
  });
}
