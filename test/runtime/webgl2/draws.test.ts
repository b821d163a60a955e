import { describe, expect, test } from "vitest";
import { expectNear } from "../../support/near.ts";
import { openKit, renderers } from "./page.ts";

const rows = (text: string) => text.split(" ");

describe.each(renderers)("on %s", async (renderer) => {
  const inPage = await openKit(renderer);

  describe("topologies", () => {
    // Vertex i has red i + 1, so a pixel shows which vertex provoked it.
    const zigzag = [0, 8, 0, 0, 4, 8, 4, 0, 8, 8, 8, 0];
    const ring = [0, 0, 8, 0, 8, 8, 0, 8];
    const cases = [
      ["quad-list", [0, 0, 4, 0, 4, 8, 0, 8, 4, 0, 8, 0, 8, 8, 4, 8], "44448888", "11115555"],
      ["quad-strip", zigzag, "44446666", "11113333"],
      ["triangle-strip", zigzag, "33445566", "11223344"],
      ["polygon", ring, "11111111", "11111111"],
      ["triangle-fan", [0, 0, 8, 0, 8, 9, 0, 9], "44443333", "33332222"],
      ["line-loop", [-9, -9, -9, 4.5, 4, 4.5, 19, 4.5], "33334444", "22223333"],
      ["line-loop", [19, 4.5, 19, 99, -9, 99, -9, 4.5], "11111111", "44444444"],
    ];

    function drawRow({ createProgram, render, use, picture, indexBuffer }, topology, xy, language, blend) {
      const wgsl = `
        struct Out { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) paint: vec4f }
        @vertex fn vertex(@location(0) position: vec2f, @location(1) color: vec4f) -> Out {
          return Out(vec4f(position / 4 - 1, 0, 1), color);
        }
        @fragment fn fragment(in: Out) -> @location(0) vec4f { return in.paint; }`;
      const program = language === "wgsl" ? { program: createProgram({ vertex: wgsl, fragment: wgsl }) } : {};
      const count = xy.length / 2;
      const position = Array.from({ length: count }, (_, i) => xy.slice(2 * i, 2 * i + 2));
      const color = position.map((_, i) => [(i + 1) / 15, 0, 0, 1]);
      const pixels = render((pass) => {
        use(pass, { ...program, attributes: { position, color }, primitive: { topology, cullMode: "back" }, blend });
        pass.setIndexBuffer(indexBuffer(Uint8Array.of(9, 9, ...position.keys())), "uint8", 1);
        if (blend) pass.drawIndexed(count, 1, 1);
        else pass.draw(count);
      });
      return picture(pixels)[3];
    }

    test.each(cases)("%s takes flat values from the source's provoking vertex", async (topology, xy, last, first) => {
      for (const blend of [[], [{ mode: "lighten" }]]) {
        expect(await inPage(drawRow, topology, xy, "glsl", ...blend)).toBe(last);
        expect(await inPage(drawRow, topology, xy, "wgsl", ...blend)).toBe(first);
      }
    });
  });

  test("indices restart, take a base vertex, and may be an array", async () => {
    const pictures = await inPage(({ render, use, picture, indexBuffer }) => {
      const corners = (x) => [0, 1, 2, 3].map((i) => [x + 2 * (i & 1), 8 * (i >> 1)]);
      const indices = Uint16Array.of(0, 1, 2, 3, 0xffff, 4, 5, 6, 7);
      const draw = (bind, baseVertex) =>
        render((pass) => {
          use(pass, {
            attributes: { position: [0, 3, 6].flatMap(corners) },
            primitive: { topology: "triangle-strip" },
          });
          pass.setConstantAttribute("color", 1);
          bind(pass);
          pass.drawIndexed(9, 1, 0, baseVertex);
        });
      const fromBuffer = (pass) => pass.setIndexBuffer(indexBuffer(indices), "uint16");
      const draws = [draw(fromBuffer, 0), draw(fromBuffer, 4), draw((pass) => pass.setIndexBuffer(indices), 0)];
      return draws.map((pixels) => picture(pixels)[0]);
    });
    expect(pictures).toEqual(["ff.ff...", "...ff.ff", "ff.ff..."]);
  });

  test("the first instance moves both gl_InstanceID and instanced attributes", async () => {
    const picture = await inPage(({ render, use, rectangle, picture }) => {
      const shift = [0, 1, 2, 3].map((y) => [0, y]);
      const pixels = render((pass) => {
        use(pass, { attributes: { position: rectangle(0, 0, 1, 1), shift } });
        pass.setConstantAttribute("color", [1]);
        pass.setUniform("instanceStep", [2, 0]);
        pass.draw(6, 2, 0, 2);
      });
      return picture(pixels).slice(4);
    });
    expect(picture).toEqual(rows("......f. ....f... ........ ........"));
  });

  test("attributes may be packed, integer, constant, or have no stride", async () => {
    const pixel = await inPage(({ gl, gpu, render }) => {
      const program = {
        vertex: `#version 300 es
          in vec2 bytes; in ivec2 shorts; in uint fixedValue; flat out vec4 paint;
          void main() {
            gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
            paint = vec4(bytes, float(-shorts.y) / 255.0, float(fixedValue) / 255.0);
          }`,
        fragment: `#version 300 es
          precision highp float; flat in vec4 paint; out vec4 color; void main() { color = paint; }`,
      };
      const attributes = [
        { name: "bytes", format: "unorm8x2", offset: 0 },
        { shaderLocation: 1, format: "sint16x2", offset: 2 },
      ];
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, Int16Array.of(0, 10 + 256 * 20, 0, -30), gl.STATIC_DRAW);
      const state = { targets: [{ format: "rgba8unorm" }] };
      return render((pass) => {
        pass.setPipeline(
          gpu.createRenderPipeline({ program, state, vertex: { buffers: [{ arrayStride: 0, attributes }] } }),
        );
        pass.setVertexBuffer(0, buffer, 2);
        pass.setConstantAttribute("fixedValue", 40);
        pass.draw(3);
      })[0];
    });
    expect(pixel).toEqual([10, 20, 30, 40]);
  });

  test("the viewport and scissor bound the draw and its copy", async () => {
    const { picture, pixelsCopied } = await inPage(({ gpu, render, paint, picture }) => {
      const pixels = render((pass) => {
        pass.setViewport(2, 0, 4, 4);
        pass.setScissorRect(3, 1, 99, 99);
        pass.setOverlap({ none: true });
        paint(pass, [[0, 0, 8, 8]], [1, 0, 0, 1], { state: { logicOp: "xor" } });
      });
      return { picture: picture(pixels).slice(3), ...gpu.counters };
    });
    expect(picture).toEqual(rows("........ ...fff.. ...fff.. ...fff.. ........"));
    expect(pixelsCopied).toBe(9);
  });

  test("depth, its range and its bias decide what shows", async () => {
    const row = await inPage(({ render, paint, picture }) => {
      const depthStencil = { depthCompare: "less", depthWriteEnabled: true };
      const pixels = render((pass) => {
        paint(pass, [[0, 0, 8, 8, 0.5]], [1 / 15], { depthStencil });
        paint(pass, [[0, 0, 2, 8, 0.75]], [2 / 15], { depthStencil });
        paint(pass, [[2, 0, 2, 8, 0.5]], [3 / 15], { depthStencil: { ...depthStencil, depthBias: -16 } });
        pass.setViewport(0, 0, 8, 8, 0, 0.5);
        paint(pass, [[4, 0, 2, 8, 0.75]], [4 / 15], { depthStencil });
      });
      return picture(pixels)[0];
    });
    expect(row).toBe("11334411");
  });

  test("each face has its own stencil state", async () => {
    const row = await inPage(({ render, paint, picture }) => {
      const marks = { stencilFront: { passOp: "replace" }, stencilBack: { passOp: "increment-clamp" } };
      const equal = { stencilFront: { compare: "equal" } };
      const pixels = render((pass) => {
        pass.setStencilReference(5);
        // The second rectangle is mirrored, so it faces back.
        const rectangles = [
          [0, 0, 2, 8],
          [8, 0, -2, 8],
        ];
        paint(pass, rectangles, [0], { depthStencil: marks, state: { targets: [null] } });
        paint(pass, [[0, 0, 8, 8]], [5 / 15], { depthStencil: equal });
        pass.setStencilReference(1);
        paint(pass, [[0, 0, 8, 8]], [1 / 15], { depthStencil: equal });
      });
      return picture(pixels)[0];
    });
    expect(row).toBe("55....11");
  });

  test.each([[[]], [["OES_draw_buffers_indexed"]]])(
    "targets blend each in their own way, without %j",
    async (hidden) => {
      const pixels = await inPage(({ createKit }, hidden) => {
        const { render, paint, target, read } = createKit({}, {}, hidden);
        const add = { srcFactor: "one", dstFactor: "one" };
        const targets = [
          { format: "rgba8unorm", blend: { color: add, alpha: add } },
          { format: "rgba8unorm", writeMask: 1 },
          { format: "rgba8unorm" },
        ];
        const to = target({ formats: targets.map(({ format }) => format), fill: [10, 10, 10, 10] });
        render((pass) => paint(pass, [[0, 0, 8, 8]], [0.2, 0.4, 0.6, 0.8], { state: { targets } }), to);
        return [0, 1, 2].map((index) => read(to, index)[0]);
      }, hidden);
      expectNear(pixels.flat(), [61, 112, 163, 214, 102, 10, 10, 10, 10, 10, 10, 10], 1);
    },
  );

  test.each([[[]], [["WEBGL_clip_cull_distance"]]])("a clip plane cuts the draw, without %j", async (hidden) => {
    const row = await inPage(({ createKit }, hidden) => {
      const { render, paint, picture } = createKit({}, {}, hidden);
      const pixels = render((pass) => {
        paint(pass, [[0, 0, 8, 8]], [1], { state: { clipPlanes: [[1, 0, 0, 0]] } });
        paint(pass, [[0, 0, 1, 8]], [1]);
      });
      return picture(pixels)[0];
    }, hidden);
    expect(row).toBe("f...ffff");
  });

  test("uniforms and state take effect draw by draw, and compile nothing", async () => {
    const { row, pipelines } = await inPage(({ gpu, render, use, rectangle, picture }) => {
      const record = (pass) => {
        const scale = { srcFactor: "constant", dstFactor: "zero" };
        const state = { alphaTest: { compare: "greater", reference: 0 } };
        use(pass, { attributes: { position: rectangle(0, 0, 1, 8) }, state, blend: { color: scale, alpha: scale } });
        pass.setConstantAttribute("color", [1, 0, 0, 0.5]);
        for (let x = 0; x < 8; x++) {
          pass.setUniform("instanceStep", [x, 0]);
          pass.setBlendConstant({ r: (x + 1) / 15, g: 0, b: 0, a: 0 });
          pass.setState({ alphaTest: { compare: "greater", reference: x % 4 === 3 ? 0.9 : x / 20 } });
          pass.draw(6, 1, 0, 1);
        }
      };
      render(record);
      return { row: picture(render(record))[0], ...gpu.counters };
    });
    expect(row).toBe("123.567.");
    expect(pipelines).toBe(0);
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
    [false, [7, 1]],
    [true, [0, 8]],
  ])("a WGSL picture with flipY %s keeps its front face and its own position", async (flipY, [row, red]) => {
    const pixels = await inPage(({ render, use }, flipY) => {
      const code = `
        @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
          return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
        }
        @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(ceil(at.y) / 255); }`;
      return render((pass) => {
        use(pass, { program: { vertex: code, fragment: code }, primitive: { cullMode: "back" }, flipY });
        pass.draw(3);
      });
    }, flipY);
    expect([pixels[8 * row][0], pixels[8 * 7][0]]).toEqual([1, red]);
  });

  test.each([false, true])("alpha to coverage covers half the samples, with alphaToOne %s", async (alphaToOne) => {
    const pixels = await inPage(({ gpu, paint, multisampledTarget, resolve }, alphaToOne) => {
      const to = multisampledTarget();
      const pass = gpu.beginRenderPass(to);
      paint(pass, [[0, 0, 8, 8]], [1, 0, 0, 0.5], { state: { alphaToCoverage: true, alphaToOne } });
      pass.end();
      return resolve(to);
    }, alphaToOne);
    expectNear(pixels[27], [128, 0, 0, alphaToOne ? 128 : 64], 1);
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

  describe("bitmaps", () => {
    test("a line is one draw, whatever the viewport and culling", async () => {
      const { picture, position, draws, copies } = await inPage(({ gpu, render, use, picture }) => {
        const corner = { width: 2, height: 2, bits: [0xc0, 0x80], alignment: 1, origin: [0, 1], advance: [2.5, 0] };
        const space = { width: 0, height: 0, advance: [1, 1] };
        let position;
        const pixels = render((pass) => {
          const program = { fragment: "void main() { gl_FragColor = gl_Color; }" };
          use(pass, { program, state: { logicOp: "xor" }, primitive: { cullMode: "back", frontFace: "cw" } });
          pass.setViewport(0, 0, 1, 1);
          position = pass.drawBitmap([corner, corner, space, corner], { position: [0, 1] });
        });
        return { picture: picture(pixels).slice(5), position, ...gpu.counters };
      });
      expect(picture).toEqual(rows("......f. f.f...ff ffff...."));
      expect({ position, draws, copies }).toEqual({ position: [8.5, 2], draws: 1, copies: 1 });
    });

    test("they take the raster depth, the program's uniforms and constant inputs", async () => {
      const row = await inPage(({ render, use, paint, picture }) => {
        const program = {
          vertex: "varying float level; void main() { level = 1.0; gl_Position = gl_Vertex; }",
          fragment: "uniform float scale; varying float level; void main() { gl_FragColor = vec4(scale * level); }",
        };
        const depthStencil = { depthCompare: "less", depthWriteEnabled: true };
        const pixels = render((pass) => {
          paint(pass, [[0, 0, 4, 8, 0.4]], [1 / 15], { depthStencil });
          use(pass, { program, depthStencil });
          pass.setUniform("scale", 1 / 15);
          pass.drawBitmap(
            { width: 8, height: 1, bits: [0xfe] },
            { position: [0, 7], depth: 0.45, inputs: { level: [3] } },
          );
        });
        return picture(pixels)[0];
      });
      expect(row).toBe("1111333.");
    });

    test("the shader may use the names that the bitmap pass adds", async () => {
      const row = await inPage(({ render, use, texture, picture }) => {
        const fragment = `uniform sampler2D bitmap; varying vec2 bitmapCoordinate;
          void main() { gl_FragColor = texture2D(bitmap, bitmapCoordinate); }`;
        const pixels = render((pass) => {
          use(pass, { program: { fragment } });
          pass.setTexture(
            "bitmap",
            texture(
              2,
              [17, 34].map((level) => Array(4).fill(level)),
            ),
          );
          pass.drawBitmap(
            { width: 8, height: 1, bits: [0xcc] },
            { position: [0, 7], inputs: { bitmapCoordinate: [0.75] } },
          );
        });
        return picture(pixels)[0];
      });
      expect(row).toBe("22..22..");
    });

    test("one that fills several pages of the atlas is drawn whole", async () => {
      const picture = await inPage(({ render, use, picture }) => {
        const bits = new Uint8Array(129 * 1032).map(
          (_, i) => [0xf0, 0x0c][(i % 129) - 127] >> (i >= 129 * 1024 ? 1 : 0),
        );
        const pixels = render((pass) => {
          use(pass, { program: { fragment: "void main() { gl_FragColor = gl_Color; }" } });
          pass.drawBitmap({ width: 1032, height: 1032, bits, alignment: 1 }, { position: [-1019, -1023] });
          pass.drawBitmap({ width: 1032, height: 1032, bits, alignment: 1 }, { position: [-1026, -1023] });
        });
        return picture(pixels).slice(6);
      });
      expect(picture).toEqual(rows("ff.ff... f.ff...."));
    });
  });
});
