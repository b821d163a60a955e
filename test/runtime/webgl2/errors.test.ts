import { expect, test } from "vitest";
import { openKit } from "./page.ts";

const inPage = await openKit();

const layout = (attribute, arrayStride = 16) => ({ vertex: { buffers: [{ arrayStride, attributes: [attribute] }] } });

test.each([
  [{ primitve: {} }, 'primitve: There is no such field. Did you mean "primitive"?'],
  [{ primitive: { cullMode: "bakc" } }, 'Did you mean "back"?'],
  [{ depthStencil: { stencilBack: { passOp: "incr-wrap" } } }, "depthStencil.stencilBack.passOp"],
  [{ depthStencil: { depthBiasClamp: 1 } }, "cannot clamp a depth bias"],
  [{ multisample: { mask: 1 } }, "no sample mask"],
  [layout({ name: "color", format: "unorm8x4-bgra" }), 'WebGL2 has no "unorm8x4-bgra"'],
  [layout({ name: "color", format: "float32", offset: 2 }), "multiples of 4"],
  [layout({ name: "color", format: "float32" }, 256), "0 to 255"],
  [layout({ format: "float32" }), "a name or a shaderLocation"],
  [layout({ name: "color", format: "float32" }), '"color" needs a buffer: call setVertexBuffer(0, buffer)'],
  [{ state: { targets: [{ format: "r8unorm" }] } }, "It is r8unorm, but attachment 0 of the framebuffer is rgba8unorm"],
  [{ state: { targets: [null, { format: "rgba8unorm" }] } }, "attachment 1 of the framebuffer does not exist"],
  [{ depthStencil: { depthCompare: "less" } }, "It needs a depth buffer"],
  [{ depthStencil: { stencilFront: { compare: "equal" } } }, "It needs a stencil buffer"],
  [
    { program: { fragment: "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0)); }" } },
    'call setTexture("image", texture)',
  ],
  [
    { program: { fragment: "uniform vec4 many[20000]; void main() { gl_FragColor = many[int(gl_FragCoord.x)]; }" } },
    "many bytes",
  ],
])("the pipeline %j is refused", async (descriptor, message) => {
  const steps = ({ refusal, render, use, target }, descriptor) =>
    refusal(() => render((pass) => (use(pass, descriptor), pass.draw(3)), target({ depthStencil: false })));
  expect(await inPage(steps, descriptor)).toContain(message);
});

test.each([
  ["draw", [-1], "vertexCount: -1 is not a whole number from 0 up"],
  ["setViewport", [0.5, 0, 4, 4], "x: 0.5 is not a whole number"],
  ["setViewport", [0, 0, 4, 4, 1, 0], "The depths must rise"],
  ["setVertexBuffer", [0, [1, 2, 3]], "It must be a WebGLBuffer"],
  ["setIndexBuffer", [null, "uint64"], 'no "uint64"'],
  ["setTexture", ["image", null], "It must be a WebGLTexture"],
  ["setPipeline", [{}], "what createRenderPipeline gave"],
])("%s of %j is refused", async (call, args, message) => {
  const steps = ({ refusal, render, use }, call, args) =>
    refusal(() => render((pass) => (use(pass, {}), pass[call](...args))));
  expect(await inPage(steps, call, args)).toContain(message);
});

test("reading a multisampled canvas names both cures", async () => {
  const message = await inPage(({ createKit }) => {
    const { refusal, render, paint } = createKit({ antialias: true });
    render((pass) => paint(pass, [[0, 0, 8, 8]], [1], { blend: { mode: "src-over" } }), {});
    return refusal(() => render((pass) => paint(pass, [[0, 0, 8, 8]], [1], { blend: { mode: "overlay" } }), {}));
  });
  expect(message).toMatch(/antialias: false.*multisample: "resolved"/);
});

test("misuse of a context or a pass says what to do", async () => {
  const messages = await inPage(({ createKit, wrapContext }) => {
    const { gl, gpu, refusal, use, indexBuffer } = createKit();
    const overtaken = gpu.beginRenderPass();
    const pass = gpu.beginRenderPass();
    return [
      () => overtaken.end(),
      () => pass.draw(3),
      () => {
        use(pass, { primitive: { topology: "quad-list" } });
        pass.setIndexBuffer(indexBuffer(new Uint16Array(3)), "uint16");
        pass.drawIndexed(4);
        pass.end();
      },
      () => wrapContext(document.createElement("canvas").getContext("webgl")),
      () => wrapContext(gl, { multisample: "resolve" }),
      () => gpu.beginRenderPass({ framebuffer: gl.createFramebuffer() }),
      () => gpu.beginRenderPass({ framebuffer: gl.createFramebuffer(), size: [1, 1] }),
      () => (gpu.destroy(), gpu.beginRenderPass()),
    ].map(refusal);
  });
  const expected = [
    "another has begun since",
    "Call setPipeline first",
    "needs 8 bytes of indices, but the buffer has 6",
    "It must be a WebGL2 context",
    'Did you mean "resolved"?',
    "needs its size",
    "It is incomplete",
    "It has been destroyed",
  ];
  expect(messages).toEqual(expected.map((part) => expect.stringContaining(part)));
});
