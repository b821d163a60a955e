import { describe, expect, test } from "vitest";
import { expectNear } from "../../support/near.ts";
import { openKit, renderers } from "./page.ts";

describe.each(renderers)("on %s", async (renderer) => {
  const inPage = await openKit(renderer);

  test("indices may be an array, which the caller may then reuse", async () => {
    const row = await inPage(({ render, use, picture }) => {
      const corners = (x) => [0, 1, 2, 3].map((i) => [x + 2 * (i & 1), 8 * (i >> 1)]);
      const indices = Uint16Array.of(9, 0, 1, 2, 3, 0xffff, 4, 5, 6, 7);
      const pixels = render((pass) => {
        use(pass, { attributes: { position: [0, 3, 6].flatMap(corners) }, primitive: { topology: "triangle-strip" } });
        pass.setConstantAttribute("color", 1);
        pass.setIndexBuffer(indices);
        pass.drawIndexed(9, 1, 1);
        indices.fill(0);
      });
      return picture(pixels)[0];
    });
    expect(row).toBe("ff.ff...");
  });

  test("an attribute need be aligned only to its own components", async () => {
    const pixel = await inPage(({ gl, render, use }) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, Uint16Array.of(0, 0, 257 * 10, 257 * 20, 257 * 30), gl.STATIC_DRAW);
      const program = {
        vertex: `#version 130
          void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); gl_FrontColor = gl_Color; }`,
      };
      const buffers = [{ arrayStride: 0, attributes: [{ name: "gl_Color", format: "unorm16x3", offset: 2 }] }];
      return render((pass) => {
        use(pass, { program, vertex: { buffers } });
        pass.setVertexBuffer(0, buffer, 2);
        pass.draw(3, 2);
      })[0];
    });
    expect(pixel).toEqual([10, 20, 30, 255]);
  });

  test("an attachment whose target is null is left alone, and a scissor may pass the edge", async () => {
    const row = await inPage(({ render, paint, picture }) => {
      const pixels = render((pass) => {
        pass.setStencilReference(5);
        pass.setScissorRect(1, 0, 99, 99);
        paint(pass, [[0, 0, 4, 8]], [1], {
          depthStencil: { stencilFront: { passOp: "replace" } },
          state: { targets: [null] },
        });
        paint(pass, [[0, 0, 3, 8]], [5 / 15], { depthStencil: { stencilFront: { compare: "equal" } } });
      });
      return picture(pixels)[0];
    });
    expect(row).toBe(".55.....");
  });

  test("textures, samplers and uniform buffers are the caller's own", async () => {
    const pixel = await inPage(({ gl, render, use, texture }) => {
      const code = `
        @group(0) @binding(0) var image: texture_2d<f32>;
        @group(0) @binding(1) var clamped: sampler;
        @group(0) @binding(2) var repeated: sampler;
        @group(1) @binding(0) var<uniform> extra: vec4f;
        @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
          return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
        }
        @fragment fn fragment() -> @location(0) vec4f {
          let past = vec2f(1.25, 0.5);
          return vec4f(textureSample(image, clamped, past).r, textureSample(image, repeated, past).r, extra.zw);
        }`;
      const sampler = (wrap) => {
        const made = gl.createSampler();
        gl.samplerParameteri(made, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
        gl.samplerParameteri(made, gl.TEXTURE_WRAP_S, wrap);
        return made;
      };
      const extra = gl.createBuffer();
      gl.bindBuffer(gl.UNIFORM_BUFFER, extra);
      gl.bufferData(gl.UNIFORM_BUFFER, Float32Array.of(...Array(66).fill(0), 0.2, 0.4), gl.STATIC_DRAW);
      return render((pass) => {
        use(pass, { program: { vertex: code, fragment: code } });
        pass.setTexture(
          "image",
          texture(2, [
            [10, 0, 0, 0],
            [20, 0, 0, 0],
          ]),
          sampler(gl.CLAMP_TO_EDGE),
        );
        pass.setSampler("repeated", sampler(gl.REPEAT));
        pass.setUniformBuffer("extra", extra, 256);
        pass.draw(3);
      })[0];
    });
    expectNear(pixel, [20, 10, 51, 102], 1);
  });

  test.each([
    [{}, {}],
    [{ alpha: false }, {}],
    [{ antialias: true }, { multisample: "resolved" }],
    [{ antialias: true, alpha: false }, { multisample: "resolved" }],
  ])("the canvas of %j is a destination", async (attributes, options) => {
    const pixels = await inPage(
      ({ createKit }, attributes, options) => {
        const { gl, render, paint } = createKit(attributes, options);
        gl.clearColor(0.8, 0.8, 0.8, 1);
        gl.clear(gl.COLOR_BUFFER_BIT);
        const twice = Array(2).fill([0, 0, 8, 8]);
        return render((pass) => paint(pass, twice, [0.6, 0.6, 0.6, 1], { blend: { mode: "multiply" } }), {});
      },
      attributes,
      options,
    );
    expectNear(pixels, Array(64).fill([73, 73, 73, 255]), 1);
  });

  test("a multisampled framebuffer is blended against its resolved copy on request", async () => {
    const pixel = await inPage(({ createKit }) => {
      const { gpu, paint, multisampledTarget, resolve } = createKit({}, { multisample: "resolved" });
      const to = multisampledTarget();
      const pass = gpu.beginRenderPass(to);
      paint(pass, [[0, 0, 8, 8]], [0.8, 0.8, 0.8, 1]);
      paint(pass, Array(9).fill([0, 0, 4, 8]), [1, 0, 0, 1], { state: { logicOp: "xor" } });
      pass.end();
      return resolve(to)[3];
    });
    expect(pixel).toEqual([51, 204, 204, 0]);
  });
});
