import { expect, test } from "vitest";
import { createProgram, definePass, type State } from "../../../src/index.ts";
import type { Device, RenderPassEncoder } from "../../../src/api/webgpu/index.ts";
import { colorShaders, rectangle, type Stroke } from "../sketch.ts";
import { bufferOf, openGpu, paint, prepare, render } from "./kit.ts";
import { nand, seededRandom } from "../random-draws.ts";

const SIZE = [64, 48];

/** Small sprites of two triangles, some of them partly outside. */
function sprites(count: number, state: State = nand): Stroke {
  const random = seededRandom(count);
  const places = Array.from({ length: count }, () => [2.1 * random() - 1.1, 2.1 * random() - 1.1]);
  const attributes = {
    gl_Vertex: places.flatMap(([x, y]) => rectangle(x, y, x + 0.2, y + 0.25)),
    gl_Color: places.flatMap(() => Array(6).fill([random(), random(), random(), 1])),
  };
  return { ...colorShaders, state, attributes };
}

/** Checks that the draws are measured, and equal sub-draws. Gives the work that they took. */
async function expectMeasured(record: (gpu: Device, pass: RenderPassEncoder) => void, { draws = 1 } = {}) {
  const gpu = await openGpu();
  const reference = render(gpu, SIZE, (pass) => record(gpu, pass));
  // The device's own queue cuts a wait short.
  gpu.device.queue.submit([]);
  const expected = await reference;
  expect(gpu.counters.methods["sub-draws"]).toBe(draws);
  expect(new Set(expected.flat().map(String)).size).toBeGreaterThan(20);

  gpu.resetCounters();
  expect((await render(gpu, SIZE, (pass) => record(gpu, pass))).join(" ")).toBe(expected.join(" "));
  expect(gpu.counters.methods.measured).toBe(draws);
  return gpu.counters;
}

test("sprites with no hint share a few copies", async () => {
  const { copies } = await expectMeasured((gpu, pass) => paint(gpu, pass, sprites(80)));
  expect(copies).toBeLessThan(10);
});

test("so do small draws, each with its own uniforms", async () => {
  const vertex = `#version 120
    uniform float shift;
    void main() { gl_Position = gl_Vertex + vec4(shift, 0, 0, 0); gl_FrontColor = gl_Color; }`;
  const { copies } = await expectMeasured(
    (gpu, pass) => {
      prepare(gpu, pass, { ...sprites(40), vertex });
      for (let i = 0; i < 40; i++) {
        pass.setUniform("shift", (i % 3) / 4);
        pass.draw(6, 1, 6 * i);
      }
    },
    { draws: 40 },
  );
  expect(copies).toBeLessThan(10);
});

test.each([false, true])("boxes follow the viewport and the scissor, with flipY %s", async (flipY) => {
  await expectMeasured((gpu, pass) => {
    pass.setScissorRect(20, 2, 40, 18);
    paint(gpu, pass, { ...sprites(80), flipY, viewport: [9, 5, 50, 36] });
  });
});

test("sized points take their size from the viewport", async () => {
  const vertex = "#version 120\nvoid main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color; gl_PointSize = 7.0; }";
  await expectMeasured((gpu, pass) => {
    prepare(gpu, pass, { ...sprites(40), vertex, topology: "point-list", viewport: [9, 5, 50, 36] });
    pass.draw(200, 1, 7);
  });
});

test("a draw's offsets and firsts hold, with indices that only the GPU knows", async () => {
  const vertex = `#version 330
    in vec3 corner;
    in vec2 shift;
    in vec4 color;
    out vec4 paint;
    void main() { gl_Position = vec4(corner.xy + shift, 0, 1); paint = color; }`;
  const fragment = "#version 330\nin vec4 paint; out vec4 color; void main() { color = paint; }";
  const { gl_Vertex: corner, gl_Color: color } = sprites(40).attributes!;
  const attributes = { corner, color, shift: [9, 0, 0.1].map((x) => [x, x]) };
  await expectMeasured((gpu, pass) => {
    prepare(gpu, pass, { vertex, fragment, state: nand, attributes, perInstance: ["shift"] });
    const indices = Uint16Array.from({ length: 230 }, (_, i) => 230 - i);
    pass.setIndexBuffer(bufferOf(gpu, GPUBufferUsage.INDEX | GPUBufferUsage.STORAGE, indices), "uint16", 2);
    pass.drawIndexed(181, 2, 2, 6, 1);
  });
});

test("corners count though a plane clips them, or they lie behind the eye", async () => {
  // prettier-ignore
  const clipPlanes = [[1, 0, 0, 0.7], [0, 1, 0, 0.7]] as const;
  const stroke = sprites(80, { ...nand, clipPlanes });
  const corners = stroke.attributes!.gl_Vertex.map(([x, y], i) => [x, y, 0, i === 200 ? -1 : 1 + x / 4]);
  await expectMeasured((gpu, pass) =>
    paint(gpu, pass, { ...stroke, attributes: { ...stroke.attributes, gl_Vertex: corners } }),
  );
});

test("a pass of the caller's may move vertices and take part in the merge", async () => {
  const mirror = definePass<boolean>({
    name: "mirror",
    phase: "blend",
    vertex: (b) => b.setOutput("position", b.swizzle(b.output("position")!, "yxzw")),
    fragment: (b) => b.setOutput("color0", b.swizzle(b.output("color0")!, "zxyw")),
  });
  const program = createProgram({ ...colorShaders, passes: [mirror] });
  await expectMeasured((gpu, pass) => paint(gpu, pass, sprites(80, { ...nand, mirror: true } as State), { program }));
});

/** Long, thin primitives at every angle. Nearly all their boxes meet. */
function streaks(topology: "triangle-list" | "line-list"): Stroke {
  const random = seededRandom(7);
  const ends = Array.from({ length: 70 }, (_, i) => {
    const [x, y, angle] = [2 * random() - 1, 2 * random() - 1, i % 10 ? 0.7 + 0.1 * random() : (i * Math.PI) / 20];
    const [dx, dy] = [0.6 * Math.cos(angle), 0.6 * Math.sin(angle)];
    const line = [
      [x - dx, y - dy, 0],
      [x + dx, y + dy, 0],
    ];
    return topology === "line-list" ? line : [...line, [x + dx + 0.05, y + dy - 0.05, 0]];
  });
  const colors = ends.flatMap((corners) => Array(corners.length).fill([random(), random(), random(), 1]));
  return { ...colorShaders, state: nand, topology, attributes: { gl_Vertex: ends.flat(), gl_Color: colors } };
}

test.each(["triangle-list", "line-list"] as const)(
  "thin primitives of a %s share levels though their boxes meet",
  async (topology) => {
    const { copies } = await expectMeasured((gpu, pass) => paint(gpu, pass, streaks(topology)));
    expect(copies).toBeLessThan(33);
  },
);
