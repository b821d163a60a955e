// Runs in the page.
import { arrayTypes, levelSize, type HostFormat, type Job, type JobTexture, type Numbers } from "./job.ts";

export const gl = document.createElement("canvas").getContext("webgl2", { antialias: false })!;
if (!gl) throw new Error("This browser has no WebGL2.");

const extensions = new Map((gl.getSupportedExtensions() ?? []).map((name) => [name, gl.getExtension(name)]));

/** The internal format, the channels and their type. */
const formats: Record<HostFormat, [number, number, number]> = {
  rgba8unorm: [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE],
  "rgba8unorm-srgb": [gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE],
  rgba32float: [gl.RGBA32F, gl.RGBA, gl.FLOAT],
  rgba32uint: [gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT],
  rgba32sint: [gl.RGBA32I, gl.RGBA_INTEGER, gl.INT],
  depth16unorm: [gl.DEPTH_COMPONENT16, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT],
};

/** The WebGL constant for each of WebGPU's words. */
export const constants: Record<string, number> = {
  "2d": gl.TEXTURE_2D,
  "1d": gl.TEXTURE_2D,
  "2d-array": gl.TEXTURE_2D_ARRAY,
  "3d": gl.TEXTURE_3D,
  cube: gl.TEXTURE_CUBE_MAP,
  "point-list": gl.POINTS,
  "line-list": gl.LINES,
  "line-strip": gl.LINE_STRIP,
  "triangle-list": gl.TRIANGLES,
  "triangle-strip": gl.TRIANGLE_STRIP,
  nearest: gl.NEAREST,
  linear: gl.LINEAR,
  "nearest nearest": gl.NEAREST_MIPMAP_NEAREST,
  "nearest linear": gl.NEAREST_MIPMAP_LINEAR,
  "linear nearest": gl.LINEAR_MIPMAP_NEAREST,
  "linear linear": gl.LINEAR_MIPMAP_LINEAR,
  "clamp-to-edge": gl.CLAMP_TO_EDGE,
  repeat: gl.REPEAT,
  "mirror-repeat": gl.MIRRORED_REPEAT,
  never: gl.NEVER,
  less: gl.LESS,
  equal: gl.EQUAL,
  "less-equal": gl.LEQUAL,
  greater: gl.GREATER,
  "not-equal": gl.NOTEQUAL,
  "greater-equal": gl.GEQUAL,
  always: gl.ALWAYS,
  add: gl.FUNC_ADD,
  subtract: gl.FUNC_SUBTRACT,
  "reverse-subtract": gl.FUNC_REVERSE_SUBTRACT,
  min: gl.MIN,
  max: gl.MAX,
  zero: gl.ZERO,
  one: gl.ONE,
  src: gl.SRC_COLOR,
  "one-minus-src": gl.ONE_MINUS_SRC_COLOR,
  "src-alpha": gl.SRC_ALPHA,
  "one-minus-src-alpha": gl.ONE_MINUS_SRC_ALPHA,
  dst: gl.DST_COLOR,
  "one-minus-dst": gl.ONE_MINUS_DST_COLOR,
  "dst-alpha": gl.DST_ALPHA,
  "one-minus-dst-alpha": gl.ONE_MINUS_DST_ALPHA,
  "src-alpha-saturated": gl.SRC_ALPHA_SATURATE,
  constant: gl.CONSTANT_COLOR,
  "one-minus-constant": gl.ONE_MINUS_CONSTANT_COLOR,
  "constant-alpha": gl.CONSTANT_ALPHA,
  "one-minus-constant-alpha": gl.ONE_MINUS_CONSTANT_ALPHA,
  src1: 0x88f9,
  "one-minus-src1": 0x88fa,
  "src1-alpha": 0x8589,
  "one-minus-src1-alpha": 0x88fb,
};
const CLIP_DISTANCE0 = 0x3000;

/** Undoes what the current job has made and switched on. */
const undo: (() => void)[] = [];

function owned<T>(object: T, remove: (object: T) => void): T {
  undo.push(() => remove.call(gl, object));
  return object;
}

export function features() {
  return [...extensions.keys()];
}

/** Draws with raw WebGL2 calls, and gives each target's stored values. */
export function run(job: Job): (Numbers | null)[] {
  try {
    attachTargets(job);
    const program = link(job);
    bindResources(program, job);
    bindAttributes(job);
    setBlending(job);
    gl.viewport(0, 0, job.width, job.height);
    gl.frontFace(job.draw.swapFrontFace ? gl.CW : gl.CCW);
    for (let i = 0; i < job.draw.clipDistances; i++) gl.enable(owned(CLIP_DISTANCE0 + i, gl.disable));
    gl.drawArraysInstanced(constants[job.draw.topology], 0, job.vertexCount, job.instanceCount);
    return job.targets.map((target, index) => target && readTarget(job, target.format, index));
  } finally {
    finish();
  }
}

/** Deletes what is owned, and throws if any call has failed. */
export function finish() {
  for (const step of undo.splice(0)) step();
  const error = gl.getError();
  if (error !== gl.NO_ERROR) throw new Error(`WebGL error 0x${error.toString(16)}.`);
}

export function link({ vertex, fragment }: Pick<Job, "vertex" | "fragment">) {
  const program = owned(gl.createProgram(), gl.deleteProgram);
  const shaders = [vertex, fragment].map((stage) => {
    const shader = owned(gl.createShader(stage === vertex ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER)!, gl.deleteShader);
    gl.shaderSource(shader, stage.code);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    const logs = shaders.map((shader) => gl.getShaderInfoLog(shader));
    throw new Error(`WebGL2 refused the program: ${logs.join("")}${gl.getProgramInfoLog(program)}`);
  }
  gl.useProgram(program);
  return program;
}

export function attachTargets({ targets, width, height }: Pick<Job, "targets" | "width" | "height">) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, owned(gl.createFramebuffer(), gl.deleteFramebuffer));
  targets.forEach((target, index) => {
    const texture = target && createTexture({ ...target, width, height }, gl.TEXTURE_2D);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + index, gl.TEXTURE_2D, texture, 0);
  });
  gl.bindTexture(gl.TEXTURE_2D, null);
  const isWritten = (target: Job["targets"][number]) => target && target.state.writeMask !== 0;
  gl.drawBuffers(targets.map((target, index) => (isWritten(target) ? gl.COLOR_ATTACHMENT0 + index : gl.NONE)));
}

export function readTarget({ width, height }: Pick<Job, "width" | "height">, format: HostFormat, index: number) {
  const pixels = new arrayTypes[format](width * height * 4);
  gl.readBuffer(gl.COLOR_ATTACHMENT0 + index);
  gl.readPixels(0, 0, width, height, formats[format][1], formats[format][2], pixels);
  return pixels;
}

function setBlending({ targets, blendConstant: [red, green, blue, alpha] }: Job) {
  const indexed = extensions.get("OES_draw_buffers_indexed") as OES_draw_buffers_indexed;
  const factors = ({ srcFactor = "one", dstFactor = "zero" }: GPUBlendComponent = {}) =>
    [constants[srcFactor], constants[dstFactor]] as const;
  const operation = ({ operation = "add" }: GPUBlendComponent = {}) => constants[operation];
  gl.blendColor(red, green, blue, alpha);
  targets.forEach((target, index) => {
    const { blend, writeMask = 15 } = target?.state ?? {};
    indexed.colorMaskiOES(index, !!(writeMask & 1), !!(writeMask & 2), !!(writeMask & 4), !!(writeMask & 8));
    indexed[blend ? "enableiOES" : "disableiOES"](gl.BLEND, index);
    indexed.blendEquationSeparateiOES(index, operation(blend?.color), operation(blend?.alpha));
    indexed.blendFuncSeparateiOES(index, ...factors(blend?.color), ...factors(blend?.alpha));
  });
}

function bindAttributes({ attributes }: Job) {
  gl.bindVertexArray(owned(gl.createVertexArray(), gl.deleteVertexArray));
  for (const { location, components, scalar, data } of attributes) {
    createBuffer(gl.ARRAY_BUFFER, data);
    gl.enableVertexAttribArray(location);
    if (scalar.startsWith("f")) gl.vertexAttribPointer(location, components, gl.FLOAT, false, 0, 0);
    else gl.vertexAttribIPointer(location, components, scalar === "i32" ? gl.INT : gl.UNSIGNED_INT, 0, 0);
  }
}

function bindResources(program: WebGLProgram, { vertex, fragment, resources }: Job) {
  const find = (slot?: { group: number; binding: number }) =>
    resources.find(({ group, binding }) => group === slot?.group && binding === slot.binding);
  const names = new Map([...(vertex.glNames ?? []), ...(fragment.glNames ?? [])].map((entry) => [entry.name, entry]));
  [...names.values()].forEach((entry, unit) => {
    const { bytes, texture, layout } = find(entry)!;
    if (bytes) {
      const block = gl.getUniformBlockIndex(program, entry.name);
      if (block === gl.INVALID_INDEX) return;
      gl.uniformBlockBinding(program, block, unit);
      gl.bindBufferBase(gl.UNIFORM_BUFFER, unit, createBuffer(gl.UNIFORM_BUFFER, bytes));
    } else {
      const kind = constants[layout.texture?.viewDimension ?? "2d"];
      gl.activeTexture(gl.TEXTURE0 + unit);
      createTexture(texture!, kind);
      setSampling(kind, find(entry.sampler)?.texture?.sampler);
      gl.uniform1i(gl.getUniformLocation(program, entry.name), unit);
    }
  });
}

export function createBuffer(kind: number, data: Numbers) {
  const buffer = owned(gl.createBuffer(), gl.deleteBuffer);
  gl.bindBuffer(kind, buffer);
  gl.bufferData(kind, data, gl.STATIC_DRAW);
  return buffer;
}

export function createTexture(source: JobTexture, kind: number) {
  const texture = owned(gl.createTexture(), gl.deleteTexture);
  const [internal, channels, type] = formats[source.format];
  const levels = [source.data, ...(source.mipmaps ?? [])];
  gl.bindTexture(kind, texture);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  gl.texParameteri(kind, gl.TEXTURE_MAX_LEVEL, levels.length - 1);
  levels.forEach((data, level) => {
    const [width, height, layers] = levelSize(source, level, kind === gl.TEXTURE_3D);
    if (kind === gl.TEXTURE_3D || kind === gl.TEXTURE_2D_ARRAY) {
      return gl.texImage3D(kind, level, internal, width, height, layers, 0, channels, type, data);
    }
    for (let face = 0; face < layers; face++) {
      const image = kind === gl.TEXTURE_CUBE_MAP ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : kind;
      gl.texImage2D(image, level, internal, width, height, 0, channels, type, data, (face * data.length) / layers);
    }
  });
  return texture;
}

export function setSampling(kind: number, sampler: GPUSamplerDescriptor = {}) {
  const { magFilter = "nearest", minFilter = "nearest", mipmapFilter = "nearest", compare } = sampler;
  gl.texParameteri(kind, gl.TEXTURE_MAG_FILTER, constants[magFilter]);
  gl.texParameteri(kind, gl.TEXTURE_MIN_FILTER, constants[`${minFilter} ${mipmapFilter}`]);
  gl.texParameteri(kind, gl.TEXTURE_WRAP_S, constants[sampler.addressModeU ?? "clamp-to-edge"]);
  gl.texParameteri(kind, gl.TEXTURE_WRAP_T, constants[sampler.addressModeV ?? "clamp-to-edge"]);
  gl.texParameteri(kind, gl.TEXTURE_WRAP_R, constants[sampler.addressModeW ?? "clamp-to-edge"]);
  gl.texParameterf(kind, gl.TEXTURE_MIN_LOD, sampler.lodMinClamp ?? 0);
  gl.texParameterf(kind, gl.TEXTURE_MAX_LOD, sampler.lodMaxClamp ?? 32);
  if (!compare) return;
  gl.texParameteri(kind, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.texParameteri(kind, gl.TEXTURE_COMPARE_FUNC, constants[compare]);
}
