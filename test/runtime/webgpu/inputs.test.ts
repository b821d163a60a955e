import { expect, test } from "vitest";
import { createProgram } from "../../../src/index.ts";
import { expectNear } from "../../support/near.ts";
import { readTexture } from "../../support/webgpu.ts";
import { bufferOf, clearing, drawSketch, openGpu, submitPass, targetOf } from "./kit.ts";

// What the user's shader reads must not depend on how lowering fetches it. The hardware's own fetch is the oracle.

const formats = [
  ...[
    "uint8x2",
    "uint16x4",
    "uint32x3",
    "sint8x4",
    "sint16",
    "sint32x2",
    "unorm8",
    "unorm16x2",
    "snorm8x4",
    "snorm16x2",
  ],
  ...["float16x4", "float16", "float32x3", "unorm10-10-10-2", "unorm8x4-bgra"],
];

test.each(formats)("a sized point pulls %s as hardware would feed it", async (format) => {
  const gpu = await openGpu();
  const scalar = format.startsWith("uint") ? "u32" : format.startsWith("sint") ? "i32" : "f32";
  const code = `struct Out { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) value: vec4f }
    @vertex fn place(@location(0) value: vec4<${scalar}>) -> Out { return Out(vec4f(0, 0, 0, 1), vec4f(value)); }
    @fragment fn paint(point: Out) -> @location(0) vec4f { return point.value; }`;
  const program = createProgram({ vertex: code, fragment: code });
  const bytes = bufferOf(
    gpu,
    GPUBufferUsage.VERTEX,
    Uint8Array.from({ length: 64 }, (_, i) => (i % 2 ? 0x3a : 0x80) + ((i * 37) % 8) + (i % 3 ? 0 : 0x70)),
  );
  const offset = format === "unorm8" ? 7 : /^(uint8x2|sint16|float16)$/.test(format) ? 6 : 4;
  const vertex = { buffers: [{ arrayStride: 24, attributes: [{ shaderLocation: 0, format, offset }] }] };

  async function fetched(pointSize) {
    const target = targetOf(gpu, [1, 1], { format: "rgba32float" });
    const state = { targets: [{ format: "rgba32float" }], pointSize };
    const pipeline = gpu.createRenderPipeline({ program, state, vertex, primitive: { topology: "point-list" } });
    expect(pipeline.variant.draw.verticesPerVertex).toBe(pointSize ? 6 : 1);
    submitPass(gpu, { colorAttachments: [clearing(target)] }, (pass) => {
      pass.setPipeline(pipeline);
      pass.setVertexBuffer(0, bytes);
      pass.draw(1, 1, 1);
    });
    return new Float32Array(await readTexture(gpu.device, target));
  }
  const fed = await fetched(undefined);
  expect(fed[0]).not.toBe(0);
  expectNear(await fetched({ min: 2 }), fed, 1e-6);
});

test("a shader that is blended for each sample still reads the pixel's centre, in perspective too", async () => {
  const stroke = {
    vertex: `#version 330
      in vec2 corner; out float curved; noperspective out float straight;
      void main() { curved = straight = corner.x; gl_Position = vec4(corner, corner.y / 4.0, 1) * (2.0 + corner.x); }`,
    // Not depth, which SwiftShader takes at sample 0 however it shades. Steps, so that the samples' errors cannot cancel in the resolve.
    fragment: `#version 330
      in float curved; noperspective in float straight; out vec4 color;
      void main() { color = fract(vec4(curved, straight, gl_FragCoord.yw) * vec4(7.3, 5.1, 1.3, 49.1)); }`,
    attributes: {
      corner: [
        [-1, -1],
        [3, -1],
        [-1, 3],
      ],
    },
  };
  const drawWith = async (blend) => {
    const state = { targets: [{ format: "rgba8unorm", blend }] };
    return drawSketch(await openGpu({ native: false }), {
      size: [4, 4],
      sampleCount: 4,
      strokes: [{ ...stroke, state }],
    });
  };
  expectNear(await drawWith({ mode: "plus" }), await drawWith(undefined), 1);
});
