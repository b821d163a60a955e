// Runs in the page: draws the sketches of the shared suite with `wrapContext`.
import { UnfixedError } from "../../../src/index.ts";
import * as core from "../../../src/api/webgl2/core.ts";
import { wrapContext } from "../../../src/api/webgl2/index.ts";
import * as raw from "../../replay/webgl2-textures.ts";
import type { Sketch } from "../sketch.ts";
import { paintStroke, type Host } from "../strokes.ts";

function openContext(bare: boolean) {
  const gl = document.createElement("canvas").getContext("webgl2", { antialias: false })!;
  if (bare) gl.getExtension = () => null;
  return { gl, wrappers: {} };
}

function hostOf(gl, gpu): Host {
  function sampler(addressMode) {
    const made = gl.createSampler();
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.samplerParameteri(made, filter, gl.NEAREST);
    gl.samplerParameteri(made, gl.TEXTURE_WRAP_S, addressMode === "repeat" ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    return made;
  }
  return {
    gpu,
    sampler,
    buffer: (usage, data) => raw.createBuffer(gl, data, usage === "INDEX" ? gl.ELEMENT_ARRAY_BUFFER : gl.ARRAY_BUFFER),
    texture: (pixels) => raw.createTexture(gl, "rgba8unorm", pixels.length, pixels),
  };
}

function draw(gl, gpu, { size, clear = [0, 0, 0, 0], backdrop, sampleCount, strokes }: Sketch) {
  const [width, height] = size;
  const formats = strokes[0].state.targets.map((target) =>
    (target!.storedAs ?? target!.format).replace("bgra", "rgba"),
  );
  const pixels = backdrop ?? Array(width * height).fill([0, 0, 0, 0]);
  const textures = formats.map((format) => raw.createTexture(gl, format, width, pixels));
  const resolved = raw.createFramebuffer(gl, textures);
  const framebuffer = sampleCount ? raw.createMultisampledFramebuffer(gl, width, height) : resolved;
  raw.attachDepthStencil(gl, width, height, sampleCount);
  gl.drawBuffers(formats.map((_, index) => gl.COLOR_ATTACHMENT0 + index));
  if (!backdrop) formats.forEach((format, index) => /int/.test(format) || gl.clearBufferfv(gl.COLOR, index, clear));

  const pass = gpu.beginRenderPass({ framebuffer, size });
  const results = strokes.map((stroke) => paintStroke(hostOf(gl, gpu), pass, stroke));
  pass.end();

  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, resolved);
  if (sampleCount) gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, resolved);
  const pictures = formats.map((format, index) => {
    gl.readBuffer(gl.COLOR_ATTACHMENT0 + index);
    const stored = raw.readPixels(gl, format, width, height);
    return Array.from({ length: height }, (_, y) => stored.slice(y * width, (y + 1) * width));
  });
  return { pictures, results };
}

const contexts = {};

export function run(json: string) {
  const { options = {}, fresh, core: isCore, bare = false, ...sketch } = JSON.parse(json);
  const { gl, wrappers } = (contexts[bare] ??= openContext(bare));
  const wrap = isCore ? core.wrapContext : wrapContext;
  const gpu = fresh || isCore ? wrap(gl, options) : (wrappers[JSON.stringify(options)] ??= wrapContext(gl, options));
  gpu.resetCounters();
  try {
    return JSON.stringify({ ...draw(gl, gpu, sketch), counters: gpu.counters });
  } catch (error) {
    if (error instanceof UnfixedError) return JSON.stringify({ refusal: error.message });
    throw error;
  }
}
