// Runs in the page: what the steps of a test can use.
import { createProgram, UnfixedError } from "../../../src/index.ts";
import { wrapContext } from "../../../src/api/webgl2/index.ts";
import * as raw from "../../replay/webgl2-textures.ts";
import { boxCorners, pixelShaders, rectangle } from "../sketch.ts";

const painter = createProgram(pixelShaders);

/** From now on, counts the objects that the context makes, and those of each kind that are not yet deleted. */
function countObjects(gl) {
  const counts = { made: 0, live: {} };
  for (const name in gl) {
    const [, verb, kind] = /^(create|delete)(\w+)/.exec(name) ?? [];
    if (!verb) continue;
    gl[name] = (...args) => {
      if (verb === "create") counts.made++;
      counts.live[kind] = (counts.live[kind] ?? 0) + (verb === "create" ? 1 : -1);
      return WebGL2RenderingContext.prototype[name].apply(gl, args);
    };
  }
  return counts;
}

function createKit(attributes = {}, options = {}, hiddenExtensions = []) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
  const gl = canvas.getContext("webgl2", { antialias: false, ...attributes });
  const getExtension = gl.getExtension.bind(gl);
  gl.getExtension = (name) => (hiddenExtensions.includes(name) ? null : getExtension(name));
  const gpu = wrapContext(gl, options);

  const buffer = (numbers) => raw.createBuffer(gl, new Float32Array(numbers));

  /** The pixels of a framebuffer, from its first row in memory, which is the bottom of a canvas. */
  function read({ framebuffer = null, size = [8, 8] } = {}, index = 0, format = "rgba8unorm") {
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    if (framebuffer) gl.readBuffer(gl.COLOR_ATTACHMENT0 + index);
    return raw.readPixels(gl, format, ...size);
  }

  /** A pass descriptor for new textures, with depth and stencil. `fill` is a pixel, or a function of its number. */
  function target({ size = [8, 8], formats = ["rgba8unorm"], fill = [0, 0, 0, 0], depthStencil = true } = {}) {
    const pixels = Array.from({ length: size[0] * size[1] }, (_, i) => (Array.isArray(fill) ? fill : fill(i)));
    const textures = formats.map((format) => raw.createTexture(gl, format, size[0], pixels));
    const framebuffer = raw.createFramebuffer(gl, textures);
    if (depthStencil) raw.attachDepthStencil(gl, ...size);
    return { framebuffer, size };
  }

  const multisampledTarget = () => ({ framebuffer: raw.createMultisampledFramebuffer(gl, 8, 8), size: [8, 8] });

  function resolve({ framebuffer }) {
    const resolved = target();
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.blitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    return read(resolved);
  }

  /** Sets a pipeline, and a buffer for each of `attributes`: `{ position: [[x, y], ...] }`. `shift` is per instance. */
  function use(pass, { attributes = {}, blend, state, ...descriptor }, context = gpu) {
    const buffers = Object.entries(attributes).map(([name, values], slot) => {
      const size = values[0].length;
      pass.setVertexBuffer(slot, buffer(values.flat()));
      const format = size > 1 ? `float32x${size}` : "float32";
      const stepMode = name === "shift" ? "instance" : "vertex";
      return { arrayStride: 4 * size, stepMode, attributes: [{ name, format }] };
    });
    const fullState = { targets: [{ format: "rgba8unorm", blend }], ...state };
    pass.setPipeline(
      context.createRenderPipeline({ program: painter, state: fullState, vertex: { buffers }, ...descriptor }),
    );
  }

  /** Draws one pass, and gives the pixels of target 0. */
  function render(record, descriptor = target()) {
    gpu.resetCounters();
    const pass = gpu.beginRenderPass(descriptor);
    record(pass);
    pass.end();
    return read(descriptor);
  }

  /** Draws rectangles of one colour with `painter`. */
  function paint(pass, rectangles, color, descriptor = {}) {
    use(pass, { attributes: { position: rectangles.flatMap(boxCorners) }, ...descriptor });
    pass.setConstantAttribute("color", color);
    pass.draw(6 * rectangles.length);
  }

  /** A row of text for each row of pixels, top first: `.` for no red, and otherwise its value in hexadecimal. */
  function picture(pixels, width = 8) {
    const letters = pixels.map(([red]) => (red === 0 ? "." : Math.round(red / 17).toString(16))).join("");
    return letters.match(new RegExp(`.{${width}}`, "g")).reverse();
  }

  /** The message of the UnfixedError that the steps throw. */
  function refusal(steps) {
    try {
      steps();
    } catch (error) {
      if (error instanceof UnfixedError) return error.message;
      throw error;
    }
    throw new Error("The steps were not refused.");
  }

  const indexBuffer = (indices) => raw.createBuffer(gl, indices, gl.ELEMENT_ARRAY_BUFFER);
  const texture = (width, pixels) => raw.createTexture(gl, "rgba8unorm", width, pixels);
  const resources = { buffer, indexBuffer, texture, target, multisampledTarget };
  const drawing = { painter, use, render, rectangle, paint, read, resolve, picture, refusal };
  return { gl, gpu, createProgram, wrapContext, createKit, countObjects, ...resources, ...drawing };
}

const kit = createKit();

export type Kit = typeof kit;

export async function run(steps: string, args: string) {
  // A program keeps its uniforms, so each test starts by putting back those that others change.
  kit.render((pass) => {
    kit.use(pass, {});
    for (const [name, value] of Object.entries({ size: [8, 8], pointSize: 1, instanceStep: [0, 0] })) {
      pass.setUniform(name, value);
    }
  });
  return JSON.stringify(await new Function(`return ${steps}`)()(kit, ...JSON.parse(args)));
}
