// The caller's framebuffers and blend state, in the cases where WebGL would drop a draw or copy the wrong thing.
import { describe, expect, test } from "vitest";
import { swiftShaderManifest, vulkanDriver } from "../../support/chromium.ts";
import { expectNear } from "../../support/near.ts";
import { openKit } from "./page.ts";

const renderers =
  vulkanDriver() === swiftShaderManifest() ? (["swiftshader", "llvmpipe"] as const) : (["vulkan"] as const);

describe.each(renderers)("on %s", async (renderer) => {
  const inPage = await openKit(renderer);

  test("a target that is specified again has its present format", async () => {
    const result = await inPage(({ gl, render, paint, target, refusal }) => {
      const to = target();
      const multiply = (pass) => paint(pass, [[0, 0, 8, 8]], [0.5, 0.5, 0.5, 1], { blend: { mode: "multiply" } });
      const specify = (internal, layout, bytes) => {
        const what = gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME;
        gl.bindTexture(gl.TEXTURE_2D, gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, what));
        gl.texImage2D(gl.TEXTURE_2D, 0, internal, 8, 8, 0, layout, gl.UNSIGNED_BYTE, bytes);
      };
      render(multiply, to);
      specify(gl.RGB8, gl.RGB, new Uint8Array(8 * 8 * 3).fill(200));
      const pixel = render(multiply, to)[0];
      specify(gl.R8, gl.RED, null);
      return { pixel, message: refusal(() => render(multiply, to)) };
    });
    expectNear(result.pixel, [100, 100, 100, 255], 1);
    expect(result.message).toContain("is r8unorm");
  });

  test.each([
    ["rgba16float", "RGBA16F", 0.2],
    ["rgba8unorm-srgb", "SRGB8_ALPHA8", 124],
  ])("a canvas that drawingBufferStorage made %s is read as that", async (format, internal, expected) => {
    const steps = ({ createKit }, format, internal) => {
      const { gl, gpu, paint, read, refusal } = createKit();
      gl.drawingBufferStorage(gl[internal], 8, 8);
      const draw = (format, color, blend) => {
        const pass = gpu.beginRenderPass();
        paint(pass, [[0, 0, 8, 8]], color, { state: { targets: [{ format, blend }] } });
        pass.end();
      };
      draw(format, [0.4, 0.4, 0.4, 1]);
      draw(format, [0.25, 0.25, 0.25, 1], { mode: "overlay" });
      return [read({}, 0, format)[0][0], refusal(() => draw("rgba8unorm", [1]))];
    };
    const [red, message] = await inPage(steps, format, internal);
    expectNear(red, expected, expected / 100);
    expect(message).toContain(`of the canvas is ${format}`);
  });

  test.each([
    [{ format: "DEPTH_COMPONENT24", point: "DEPTH_ATTACHMENT" }, "the depth attachment"],
    [{ point: "COLOR_ATTACHMENT0" }, "attachment 0"],
    [{ point: "COLOR_ATTACHMENT1" }, "attachment 1"],
    [{ level: 1 }, "attachment 0"],
    [{ level: 1, filter: "NEAREST", samplerFilter: "NEAREST_MIPMAP_NEAREST" }, "attachment 0"],
    [{ level: 1, base: 9 }, "attachment 0"],
    [{ level: 1, filter: "NEAREST" }, null],
    [{ level: 1, samplerFilter: "LINEAR" }, "attachment 0"],
    [{ level: 1, filter: "LINEAR", samplerFilter: "LINEAR" }, null],
    [{ level: 1, max: 0 }, null],
    [{ base: 1 }, null],
  ])("sampling a texture that is attached as %j loops through %s", async (attachment, looped) => {
    const steps = ({ gl, render, use, target, refusal, rectangle }, attachment, loops) => {
      const { format = "RGBA8", point = "COLOR_ATTACHMENT0", level = 0, base = 0, max = 9, samplerFilter } = attachment;
      const to = target({ depthStencil: false });
      const image = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, image);
      gl.texStorage2D(gl.TEXTURE_2D, 2, gl[format], 8 << level, 8 << level);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl[attachment.filter ?? "NEAREST_MIPMAP_NEAREST"]);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, base);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, max);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl[point], gl.TEXTURE_2D, image, level);
      const sampler = samplerFilter && gl.createSampler();
      if (sampler) gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl[samplerFilter]);
      const fragment = "uniform sampler2D image; void main() { gl_FragColor = 1.0 - texture2D(image, vec2(0)); }";
      const record = (pass) => {
        use(pass, { program: { fragment }, attributes: { gl_Vertex: rectangle() } });
        pass.setTexture("image", image, sampler);
        pass.draw(6);
      };
      return loops ? refusal(() => render(record, to)) : render(record, to)[0];
    };
    const result = await inPage(steps, attachment, looped !== null);
    expect(result).toEqual(looped ? expect.stringContaining(`"image" is also ${looped}`) : [255, 255, 255, 255]);
  });

  test("a constant alpha draws though the caller left a constant colour on other buffers", async () => {
    const pixel = await inPage(({ createKit }) => {
      const { gl, render, paint } = createKit();
      gl.enable(gl.BLEND);
      gl.blendFunc(gl.CONSTANT_COLOR, gl.ZERO);
      const blend = { color: { srcFactor: "constant-alpha" }, alpha: {} };
      return render((pass) => paint(pass, [[0, 0, 8, 8]], [1], { blend, state: { blendConstant: [1, 1, 1, 0.2] } }))[0];
    });
    expect(pixel).toEqual([51, 0, 0, 255]);
  });

  // SwiftShader has no second source.
  if (renderer === "swiftshader") return;

  test.each(["a draw of ours", "the caller"])("two targets draw after %s took a second source", async (who) => {
    const steps = ({ createKit }, isOurs) => {
      const { gl, gpu, render, use, paint, target, rectangle } = createKit();
      const fragment = `#version 330
        layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b; void main() { a = b = vec4(0.2); }`;
      if (!isOurs) gl.blendFunc(gl.ONE, gl.getExtension("WEBGL_blend_func_extended").SRC1_COLOR_WEBGL);
      const record = (pass) => {
        const blend = { color: { dstFactor: "src1" }, alpha: {} };
        use(pass, { program: { fragment }, blend, attributes: { gl_Vertex: rectangle() } });
        if (isOurs) pass.draw(6);
        paint(pass, [[0, 0, 8, 8]], [1], { state: { targets: Array(2).fill({ format: "rgba8unorm" }) } });
      };
      return [render(record, target({ formats: ["rgba8unorm", "rgba8unorm"] }))[0], gpu.counters.copies];
    };
    expect(await inPage(steps, who !== "the caller")).toEqual([[255, 0, 0, 255], 0]);
  });
});
