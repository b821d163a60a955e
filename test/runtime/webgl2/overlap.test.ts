import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openKit, renderers } from "./page.ts";

/** How to pick the corners of primitive i, and how many primitives n vertices make. The last corner provokes. */
const shapes = {
  "point-list": { corners: (i) => [i], count: (n) => n },
  "line-list": { corners: (i) => [2 * i, 2 * i + 1], count: (n) => Math.floor(n / 2) },
  "line-strip": { corners: (i) => [i, i + 1], count: (n) => n - 1 },
  "triangle-list": { corners: (i) => [3 * i, 3 * i + 1, 3 * i + 2], count: (n) => Math.floor(n / 3) },
  "triangle-strip": { corners: (i) => (i % 2 ? [i + 1, i, i + 2] : [i, i + 1, i + 2]), count: (n) => n - 2 },
  "triangle-fan": { corners: (i) => [0, i + 1, i + 2], count: (n) => n - 2 },
};

const between = (min, max, steps) => fc.integer({ min: min * steps, max: max * steps }).map((n) => n / steps);
const list = (item, minLength, maxLength) => fc.array(item, { minLength, maxLength, size: "max" });
const byte = between(0, 1, 255);

const randomDraw = fc
  .record({
    topology: fc.constantFrom(...Object.keys(shapes)),
    merge: fc.constantFrom("nand", "hard-light", "src-over"),
    position: list(fc.tuple(between(-4, 20, 8), between(-4, 20, 8), between(0, 1, 16)), 12, 12),
    color: list(fc.tuple(byte, byte, byte, byte), 12, 12),
    indices: fc.option(list(fc.nat(11), 3, 18), { freq: 2 }),
    shift: list(fc.tuple(between(-4, 4, 1), between(-4, 4, 1)), 1, 3),
    pointSize: between(1, 7, 2),
    testsDepth: fc.boolean(),
    givesBounds: fc.boolean(),
  })
  .map((draw) => {
    const order = draw.indices ?? [...draw.position.keys()];
    const { corners, count } = shapes[draw.topology];
    const primitives = Array.from({ length: count(order.length) }, (_, i) => corners(i).map((at) => order[at]));
    return { ...draw, primitives };
  });

/** Draws a scene as it is, and then one primitive to a draw, where no overlap is possible. */
function drawBothWays({ gpu, target, use, read, indexBuffer }, draws) {
  const step = [1, -1];
  function setUp(pass, { merge, position, color, shift, pointSize, testsDepth }, topology) {
    const blend = merge === "nand" ? undefined : { mode: merge };
    const state = {
      targets: Array(2).fill({ format: "rgba8unorm", blend }),
      logicOp: blend ? undefined : merge,
      alphaTest: { compare: "greater", reference: 0.2 },
    };
    // The stencil lets five front faces through, and a back face makes room for one more.
    const depthStencil = {
      depthCompare: testsDepth ? "less-equal" : "always",
      depthWriteEnabled: testsDepth,
      stencilFront: { compare: "greater", passOp: "increment-clamp" },
      stencilBack: { passOp: "decrement-clamp" },
    };
    use(pass, { attributes: { position, color, shift }, state, primitive: { topology }, depthStencil });
    pass.setStencilReference(5);
    for (const [name, value] of Object.entries({ size: [16, 16], pointSize, instanceStep: step })) {
      pass.setUniform(name, value);
    }
  }
  function boundsOf({ primitives, position, shift, pointSize }) {
    const extent = (corners, axis, instance) => {
      const places = corners.map((vertex) => position[vertex][axis] + shift[instance][axis] + instance * step[axis]);
      const margin = [0, pointSize / 2 + 0.5, 1, 0][corners.length];
      return [Math.min(...places) - margin, Math.max(...places) - Math.min(...places) + 2 * margin];
    };
    return shift.flatMap((_, instance) =>
      primitives.flatMap((corners) => {
        const [[x, width], [y, height]] = [0, 1].map((axis) => extent(corners, axis, instance));
        return [x, y, width, height];
      }),
    );
  }
  const fill = (i) => [i, 255 - i, (i * 7) % 256, 255];
  const [together, apart] = [0, 1].map(() => target({ size: [16, 16], formats: ["rgba8unorm", "rgba8unorm"], fill }));

  gpu.resetCounters();
  const pass = gpu.beginRenderPass(together);
  for (const draw of draws) {
    setUp(pass, draw, draw.topology);
    pass.setOverlap(draw.givesBounds ? { bounds: boundsOf(draw) } : undefined);
    if (draw.indices) pass.setIndexBuffer(indexBuffer(new Uint8Array(draw.indices)), "uint8");
    if (draw.indices) pass.drawIndexed(draw.indices.length, draw.shift.length);
    else pass.draw(draw.position.length, draw.shift.length);
  }
  pass.end();
  const methods = { ...gpu.counters.methods };

  for (const draw of draws) {
    const single = gpu.beginRenderPass(apart);
    setUp(single, draw, draw.topology.replace(/-.*/, "-list"));
    single.setOverlap({ none: true });
    for (const instance of draw.shift.keys()) {
      for (const corners of draw.primitives) {
        single.setIndexBuffer(new Uint32Array(corners));
        single.drawIndexed(corners.length, 1, 0, 0, instance);
      }
    }
    single.end();
  }
  const pixels = (to) => [0, 1].map((index) => read(to, index).join(" "));
  return { together: pixels(together), apart: pixels(apart), methods };
}

describe.each(renderers)("on %s", async (renderer) => {
  const inPage = await openKit(renderer);

  test("random overlapping draws equal one primitive at a time", async () => {
    const used = new Set();
    const property = fc.asyncProperty(list(randomDraw, 1, 4), async (draws) => {
      const { together, apart, methods } = await inPage(drawBothWays, draws);
      expect(together).toEqual(apart);
      for (const [method, count] of Object.entries(methods)) if (count > 0) used.add(method);
    });
    await fc.assert(property, { seed: 5, numRuns: 50, endOnFailure: true });
    expect([...used]).toEqual(expect.arrayContaining(["hardware", "levels", "measured", "sub-draws"]));
  });

  test("there is no limit to the depth", async () => {
    const pixel = await inPage(({ render, paint, target }) => {
      const add = { srcFactor: "one", dstFactor: "one" };
      const layers = Array(600).fill([0, 0, 8, 8]);
      const state = { targets: [{ format: "rgba8unorm", blend: { color: add, alpha: add } }] };
      const record = (pass) => {
        paint(pass, layers.slice(350), [1 / 255, 0, 0, 0], { state, native: false });
        paint(pass, [...layers, layers[0]], [0, 1, 0, 0], { state: { logicOp: "xor" } });
      };
      return render(record, target())[9];
    });
    expect(pixel).toEqual([250, 255, 0, 0]);
  });

  test("a triangle that passes the eye is measured as reaching anywhere", async () => {
    const [measured, oneByOne] = await inPage(({ render, use, picture }) => {
      const program = {
        vertex: "void main() { gl_Position = gl_Vertex; }",
        fragment: "void main() { gl_FragColor = vec4(1); }",
      };
      const triangle = [
        [-0.2, -0.9, 0, 1],
        [0.2, -0.9, 0, 1],
        [0, 2, 0, -0.5],
      ];
      const draw = (count, hint) =>
        render((pass) => {
          use(pass, { program, attributes: { gl_Vertex: triangle }, state: { logicOp: "xor" } });
          pass.setOverlap(hint);
          pass.draw(3, count);
          pass.draw(3, count + 1);
        });
      return [draw(9), draw(0, { none: true })].map((pixels) => picture(pixels).join(""));
    });
    expect(measured).toBe(oneByOne);
    expect(measured).toContain("f");
  });

  describe("the work done", () => {
    const countersOf = (draws) =>
      inPage(({ gpu, render, paint }, draws) => {
        render((pass) => {
          for (const { rectangles, mode, hint } of draws) {
            pass.setOverlap(hint);
            paint(pass, rectangles, [0.5, 0, 0, 0.5], { blend: { mode } });
          }
        });
        return gpu.counters;
      }, draws);
    const boxed = (mode, ...rectangles) => ({
      mode,
      rectangles,
      hint: { bounds: rectangles.flat(), primitivesPerBox: 2 },
    });
    const left = [0, 0, 2, 2];
    const right = [4, 0, 2, 2];

    test("hardware blending takes one pass and no copy", async () => {
      const draws = Array(3).fill({ mode: "screen", rectangles: [left, left] });
      expect(await countersOf(draws)).toMatchObject({ draws: 3, passes: 1, copies: 0, methods: { hardware: 3 } });
    });

    test("a promise of no overlap takes one copy, of the region", async () => {
      const draw = { mode: "overlay", rectangles: [left, right], hint: { none: true, region: [0, 0, 6, 2] } };
      expect(await countersOf([draw])).toMatchObject({ draws: 1, pixelsCopied: 12, methods: { "one-copy": 1 } });
    });

    test("levels share a copy across draws and modes, hardware ones too", async () => {
      const draws = [boxed("overlay", left, left), boxed("src-over", [0, 4, 2, 2]), boxed("hue", right, right)];
      expect(await countersOf(draws)).toMatchObject({ draws: 5, passes: 2, copies: 2, pixelsCopied: 24 });
    });

    test("draws with no hint are measured, and copy only what they touch", async () => {
      const draws = [0, 1, 2, 3, 4].map((x) => ({ mode: "overlay", rectangles: [[x, 0, 1, 2]] }));
      expect(await countersOf(draws)).toMatchObject({ copies: 1, pixelsCopied: 10, methods: { measured: 5 } });
    });

    test("a few primitives are drawn one by one", async () => {
      const draw = { mode: "overlay", rectangles: [left, right] };
      expect(await countersOf([draw])).toMatchObject({ draws: 4, copies: 4, methods: { "sub-draws": 1 } });
    });
  });
});
