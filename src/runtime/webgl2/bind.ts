import type { Device } from "./device.ts";
import type { BufferAt, Setup } from "./draw.ts";
import { blendFactors, blendOperations } from "./enums.ts";
import { EXT } from "./extensions.ts";
import { NO_POINTER } from "./gl-state.ts";
import { resourcesOf } from "./programs.ts";
import type { Target } from "./target.ts";

const MAX_CLIP_DISTANCES = 8;
/** With this divisor an attribute never advances, which is what a stride of 0 means to WebGPU. */
const NEVER_ADVANCES = 2 ** 31 - 1;

/** Switches off what the caller may have left on, and no pipeline asks for. */
export function bindDefaults({ gl, state, vertexArray }: Device): void {
  // This comes first so that it is put back last, when the caller's program is current again.
  state.isCapturing(false);
  for (const capability of [gl.DITHER, gl.SAMPLE_COVERAGE]) state.enable(capability)(false);
  state.clipControl?.(EXT.LOWER_LEFT, EXT.NEGATIVE_ONE_TO_ONE);
  vertexArray.bind();
}

export function bindBlocks({ state }: Device, { variant }: Setup, blocks: readonly BufferAt[]): void {
  resourcesOf(variant).blocks.forEach(({ binding }, point) => {
    const size = 16 * Math.ceil((binding.size ?? variant.uniformSize) / 16);
    state.uniformBuffer(point)(blocks[point].buffer, blocks[point].offset, size);
  });
}

export function bindTextures({ state }: Device, target: Target, { variant, textures }: Setup): void {
  // Making a copy's texture takes a unit, so all are made before any is bound.
  const handles = textures.map(({ texture }) => (typeof texture === "number" ? target.copyOf(texture) : texture));
  resourcesOf(variant).textures.forEach((use, unit) => {
    state.unit(unit).texture(use.target)(handles[unit]);
    state.unit(unit).sampler(textures[unit].sampler);
  });
}

/** Attributes that the program lacks are left as they are, and WebGL ignores them. */
export function bindAttributes({ state, vertexArray }: Device, { attributes }: Setup, firstInstance: number): void {
  for (const source of attributes) {
    const { location, scalar } = source.attribute;
    const isInteger = scalar === "i32" || scalar === "u32";
    if (!source.feed) {
      vertexArray.pointer(location)(...NO_POINTER);
      state.constantAttribute(location)(isInteger ? scalar : "f32", ...source.value);
      continue;
    }
    const { size, type, kind, stride, offset, perInstance } = source.feed;
    const reading = isInteger ? "integer" : kind === "normalized" ? kind : "float";
    const start = source.from.offset + offset + (perInstance ? firstInstance * stride : 0);
    const divisor = stride === 0 ? NEVER_ADVANCES : Number(perInstance);
    vertexArray.pointer(location)(source.from.buffer, size, type, reading, stride, start, divisor);
  }
}

function bindClipping({ gl, state, extensions }: Device, target: Target, setup: Setup): void {
  const { variant, fixed, viewport, clip } = setup;
  state.viewport(...viewport.rect);
  state.depthRange(...viewport.depthRange);
  // Wide points can spill out of the viewport, so the scissor keeps them in.
  const isCut = clip[2] < target.size[0] || clip[3] < target.size[1];
  state.enable(gl.SCISSOR_TEST)(isCut);
  if (isCut) state.scissor(...clip);
  if (extensions.names.has("EXT_depth_clamp")) state.enable(EXT.DEPTH_CLAMP)(fixed.clampsDepth);
  if (!extensions.names.has("WEBGL_clip_cull_distance")) return;
  for (let i = 0; i < MAX_CLIP_DISTANCES; i++) state.enable(EXT.CLIP_DISTANCE0 + i)(i < variant.draw.clipDistances);
}

function bindRasterizer({ gl, state }: Device, { variant, fixed, topology }: Setup): void {
  const { swapFrontFace, cullMode, alphaToCoverage } = variant.draw;
  const culls = fixed.cullFace !== 0 && cullMode !== "none";
  state.enable(gl.RASTERIZER_DISCARD)(false);
  state.frontFace(fixed.isClockwise === swapFrontFace ? gl.CCW : gl.CW);
  state.enable(gl.CULL_FACE)(culls);
  if (culls) state.cullFace(fixed.cullFace);
  state.enable(gl.POLYGON_OFFSET_FILL)(fixed.bias !== undefined);
  if (fixed.bias) state.polygonOffset(...fixed.bias);
  state.enable(gl.SAMPLE_ALPHA_TO_COVERAGE)(alphaToCoverage);
  if (topology.startsWith("line")) state.lineWidth(1);
  if (variant.varyings.some(({ interpolation }) => interpolation === "flat")) {
    state.provokingVertex?.(EXT.LAST_VERTEX_CONVENTION);
  }
}

function bindDepthAndStencil({ gl, state }: Device, { fixed: { depth, stencil }, stencilReference }: Setup): void {
  state.enable(gl.DEPTH_TEST)(depth !== undefined);
  if (depth) {
    state.depthFunc(depth.compare);
    state.depthMask(depth.writes);
  }
  state.enable(gl.STENCIL_TEST)(stencil !== undefined);
  if (!stencil) return;
  for (const face of [gl.FRONT, gl.BACK]) {
    const { compare, operations } = face === gl.FRONT ? stencil.front : stencil.back;
    // WebGPU takes the reference's low bits, where WebGL would clamp it.
    state.stencil(face).func(compare, stencilReference & 0xff, stencil.readMask);
    state.stencil(face).operations(...operations);
    state.stencil(face).mask(stencil.writeMask);
  }
}

function bindBlend({ state }: Device, buffer: number, target: GPUColorTargetState | null, setup: Setup): void {
  const { enable, equations, factors, mask } = state.blending(buffer);
  const { blend, writeMask = 15 } = target ?? {};
  enable(blend !== undefined);
  mask((writeMask & 1) !== 0, (writeMask & 2) !== 0, (writeMask & 4) !== 0, (writeMask & 8) !== 0);
  if (!blend) return;
  const { color, alpha } = blend;
  const names = [
    color.srcFactor ?? "one",
    color.dstFactor ?? "zero",
    alpha.srcFactor ?? "one",
    alpha.dstFactor ?? "zero",
  ];
  const [source, destination, sourceAlpha, destinationAlpha] = names.map((name) => blendFactors[name]);
  equations(blendOperations[color.operation ?? "add"], blendOperations[alpha.operation ?? "add"]);
  factors(source, destination, sourceAlpha, destinationAlpha);
  if (names.some((name) => name.includes("constant"))) state.blendColor(...setup.blendConstant);
}

function bindTargets(device: Device, target: Target, setup: Setup): void {
  const { targets } = setup.variant;
  const written = targets.map((state) => state !== null && state.writeMask !== 0);
  target.bind(written);
  // Without the extension, lowering has made the written targets alike.
  const buffers = device.extensions.indexed ? targets : [targets[written.indexOf(true)] ?? null];
  buffers.forEach((state, buffer) => bindBlend(device, buffer, state, setup));
}

/** Sets all that decides where fragments go and what becomes of them. */
export function bindOutput(device: Device, target: Target, setup: Setup): void {
  bindClipping(device, target, setup);
  bindRasterizer(device, setup);
  bindDepthAndStencil(device, setup);
  bindTargets(device, target, setup);
}
