// Turns OpenGL's state into what picks a pipeline. `findPipelineState` walks exactly the state that `describe` reads,
// leaving out numbers, so the description is made once for each combination.
import type { DrawPipelineDescriptor } from "../../draw/api.ts";
import { alphaTestBits, meanings, type Meanings } from "../../state/gl-meanings.ts";
import type { Blend, Fog, State } from "../../state/state.ts";
import * as GL from "../api/enums.ts";
import { clamp } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { MAX_LINE_WIDTH, MAX_POINT_SIZE } from "../limits.ts";
import type { StateRecords } from "../state/state.ts";
import type { Trie } from "../trie.ts";
import type { DrawTarget } from "./stages.ts";
import { depthStencilOf, findDepthStencil, type DepthStencil } from "./depth-stencil.ts";

/** What is drawn. */
export interface Subject {
  /** 1 to 3, or 0 for the fragments of a bitmap or an image. */
  corners: number;
  hasFixedVertexStage: boolean;
  writesPointSize: boolean;
  fog: Fog["mode"] | undefined;
}

export interface PipelineState extends Pick<DrawPipelineDescriptor, "primitive" | "multisample">, DepthStencil {
  readonly state: State;
  /** Whether the drawing layer must see whole polygons and strips. */
  readonly keepsTopology: boolean;
  readonly cullsAll: boolean;
}

type Mutable<T> = { -readonly [Field in keyof T]: T[Field] };

/** The state's name for an enum that a setter has accepted. */
const nameOf = <Name>({ names }: Meanings<Name>, value: number): Name => names.get(value)!;

/** Whether a face of a polygon that is not culled is drawn in this mode. */
function someFaceIs({ polygon: { mode, cull, cullFace } }: StateRecords, wanted: number): boolean {
  return (
    (mode[0] === wanted && !(cull && cullFace !== GL.BACK)) || (mode[1] === wanted && !(cull && cullFace !== GL.FRONT))
  );
}

export const hasPoints = (state: StateRecords, corners: number): boolean =>
  corners === 1 || (corners === 3 && someFaceIs(state, GL.POINT));
const hasLines = (state: StateRecords, corners: number): boolean =>
  corners === 2 || (corners === 3 && someFaceIs(state, GL.LINE));
export const isUnfilled = (state: StateRecords, corners: number): boolean =>
  corners === 3 && (hasPoints(state, 3) || hasLines(state, 3));

/** The rules of multisampling take the place of smoothing. */
const isMultisampled = (state: StateRecords, { target }: DrawTarget): boolean =>
  state.multisample.enabled && target.sampleCount > 1;

export const isTwoSided = (state: StateRecords, hasFixedVertexStage: boolean): boolean =>
  hasFixedVertexStage ? state.lighting.enabled && state.lightModel.twoSide : state.programs.twoSide;

export const colorMaskOf = ({ colorBuffer: { writeMask } }: StateRecords): number =>
  writeMask[0] | (writeMask[1] << 1) | (writeMask[2] << 2) | (writeMask[3] << 3);

const isReversed = ({ view }: StateRecords): boolean => view.depthRange[0] > view.depthRange[1];

const bit = (isSet: boolean, place: number): number => (isSet ? 1 << place : 0);

export function findPipelineState<T>(
  from: Trie<T>,
  state: StateRecords,
  target: DrawTarget,
  subject: Subject,
): Trie<T> {
  const { colorBuffer: color, polygon, line, point, multisample } = state;
  const { corners } = subject;
  let planes = 0;
  for (let i = 0; i < state.clipPlanes.length; i++) if (state.clipPlanes[i].enabled) planes++;

  let node = from.at(
    corners |
      (colorMaskOf(state) << 2) |
      (planes << 6) |
      bit(color.blend, 10) |
      bit(state.lighting.shadeModel === GL.FLAT, 11) |
      bit(isReversed(state), 12) |
      bit(multisample.enabled, 13) |
      (color.alphaTest ? (GL.ALWAYS - color.alphaFunc) << 14 : 0) |
      (color.logicOpEnabled ? (16 + color.logicOp - GL.CLEAR) << 17 : 0),
  );
  node = node.at(subject.fog);
  if (color.blend) {
    node = node
      .at(color.srcRgb)
      .at(color.dstRgb)
      .at(color.srcAlpha)
      .at(color.dstAlpha)
      .at(color.equationRgb)
      .at(color.equationAlpha);
    node = node.at(color.blendPremultiplied ? color.blendOverlap : -color.blendOverlap);
  }
  if (isMultisampled(state, target))
    node = node.at(bit(multisample.alphaToCoverage, 0) | bit(multisample.alphaToOne, 1)).at(sampleMask(state, target));
  if (corners === 3) {
    node = node.at(
      (polygon.cull ? polygon.cullFace & 15 : 0) |
        ((polygon.mode[0] & 3) << 4) |
        ((polygon.mode[1] & 3) << 6) |
        bit(polygon.frontFace === GL.CW, 8) |
        bit(polygon.stipple, 9) |
        bit(polygon.smooth, 10) |
        bit(polygon.offsetLine, 11) |
        bit(polygon.offsetPoint, 12) |
        bit(isTwoSided(state, subject.hasFixedVertexStage), 13),
    );
  }
  if (hasLines(state, corners)) node = node.at(bit(line.width === 1, 0) | bit(line.smooth, 1) | bit(line.stipple, 2));
  if (hasPoints(state, corners))
    node = node.at(
      bit(point.smooth, 0) |
        bit(point.sprite, 1) |
        bit(state.pointParameters.spriteOrigin === GL.UPPER_LEFT, 2) |
        bit(hasPlainPoints(state, subject), 3),
    );
  return findDepthStencil(node, state, target, corners);
}

/** llvmpipe never does. Any other blend than the one that was made for it would leave a seam along every edge of a mesh. */
const smoothsPolygons = ({ polygon, colorBuffer: color }: StateRecords, corners: number): boolean =>
  corners === 3 && polygon.smooth && color.blend && color.srcRgb === GL.SRC_ALPHA_SATURATE;

const isAttenuated = ({ pointParameters: { attenuation } }: StateRecords): boolean =>
  attenuation[0] !== 1 || attenuation[1] !== 0 || attenuation[2] !== 0;

/** Points of one pixel need no size, and so WebGPU need not make quads of them. */
function hasPlainPoints(state: StateRecords, { hasFixedVertexStage }: Subject): boolean {
  const { point, pointParameters } = state;
  return (
    hasFixedVertexStage && !point.smooth && Math.max(point.size, pointParameters.sizeMin) <= 1 && !isAttenuated(state)
  );
}

function sampleMask({ multisample }: StateRecords, { target }: DrawTarget): number {
  if (!multisample.coverage) return 0xffffffff;
  const mask = 2 ** Math.floor(multisample.coverageValue * target.sampleCount) - 1;
  return (multisample.coverageInvert ? ~mask : mask) >>> 0;
}

function blendOf({ colorBuffer: color }: StateRecords): Blend | undefined {
  if (!color.blend) return undefined;
  const mode = meanings.mode.names.get(color.equationRgb);
  if (mode)
    return { mode, overlap: nameOf(meanings.overlap, color.blendOverlap), srcPremultiplied: color.blendPremultiplied };
  const part = (equation: number, src: number, dst: number): object => ({
    operation: nameOf(meanings.operation, equation),
    srcFactor: nameOf(meanings.factor, src),
    dstFactor: nameOf(meanings.factor, dst),
  });
  return {
    color: part(color.equationRgb, color.srcRgb, color.dstRgb),
    alpha: part(color.equationAlpha, color.srcAlpha, color.dstAlpha),
  };
}

/** The fields whose numbers `writeNumbers` fills have stand-ins here. */
export function stateOf(gl: Context, target: DrawTarget, subject: Subject): State {
  const { state } = gl;
  const { colorBuffer: color, polygon, line, point, multisample } = state;
  const { corners } = subject;
  const mask = colorMaskOf(state);
  const isSmoothed = !isMultisampled(state, target);
  const fields: Mutable<State> & { reversedDepth?: true; offEyePlane?: true; discPoints?: true } = {
    targets: target.colors.map(
      (one) =>
        one && { format: one.format, storedAs: one.storedAs, writeMask: mask & one.channels, blend: blendOf(state) },
    ),
  };
  if (color.blend) fields.blendConstant = [0, 0, 0, 0];
  if (color.logicOpEnabled) fields.logicOp = nameOf(meanings.logicOp, color.logicOp);
  if (color.alphaTest && color.alphaFunc !== GL.ALWAYS) {
    fields.alphaTest = {
      compare: nameOf(meanings.compare, color.alphaFunc),
      reference: 0,
      bits: alphaTestBits(target.colors[0]?.format),
    };
  }
  if (!isSmoothed)
    Object.assign(fields, { alphaToCoverage: multisample.alphaToCoverage, alphaToOne: multisample.alphaToOne });
  if (subject.fog) fields.fog = { mode: subject.fog, color: [0, 0, 0], density: 1, start: 0, end: 1 };

  if (corners > 0) {
    const planes = state.clipPlanes.filter(({ enabled }) => enabled);
    if (planes.length > 0) fields.clipPlanes = planes.map(() => [0, 0, 0, 0]);
    if (state.lighting.shadeModel === GL.FLAT && corners > 1) fields.flatShading = true;
    if (isReversed(state)) fields.reversedDepth = true;
    if (gl.device.capabilities.failsAtZeroW && corners > 1) fields.offEyePlane = true;
  }
  if (corners === 3) {
    if (isTwoSided(state, subject.hasFixedVertexStage)) fields.twoSidedColor = true;
    if (smoothsPolygons(state, corners)) fields.polygonSmooth = true;
    if (polygon.stipple) fields.polygonStipple = [...state.polygonStipple.rows];
  }
  if (isUnfilled(state, corners)) {
    fields.polygonMode = {
      front: nameOf(meanings.polygonMode, polygon.mode[0]),
      back: nameOf(meanings.polygonMode, polygon.mode[1]),
    };
    fields.edgeFlags = true;
    if (polygon.offsetLine || polygon.offsetPoint)
      fields.polygonOffset = { factor: 0, units: 0, line: polygon.offsetLine, point: polygon.offsetPoint };
  }
  if (hasLines(state, corners)) {
    if (line.width !== 1) fields.lineWidth = 2;
    if (line.smooth && isSmoothed) fields.lineSmooth = true;
    if (line.stipple) fields.lineStipple = { factor: 1, pattern: 0 };
  }
  if (hasPoints(state, corners)) {
    if (point.smooth && !point.sprite && isSmoothed) fields.discPoints = true;
    if (!hasPlainPoints(state, subject)) fields.pointSize = { min: 1, max: 1 };
    fields.point = {
      shape: point.sprite || point.smooth || !isSmoothed ? "sprite" : "square",
      origin: nameOf(meanings.pointOrigin, state.pointParameters.spriteOrigin),
    };
  }
  return fields;
}

export function describe(gl: Context, target: DrawTarget, subject: Subject): PipelineState {
  const { state } = gl;
  const { polygon } = state;
  const { corners } = subject;
  const culled = corners === 3 && polygon.cull ? polygon.cullFace : 0;
  return {
    state: stateOf(gl, target, subject),
    primitive: {
      frontFace: corners === 3 && polygon.frontFace === GL.CW ? "cw" : "ccw",
      cullMode: culled === GL.FRONT ? "front" : culled === GL.BACK ? "back" : "none",
    },
    multisample: {
      count: target.target.sampleCount,
      mask: isMultisampled(state, target) ? sampleMask(state, target) : undefined,
    },
    keepsTopology:
      isUnfilled(state, corners) || smoothsPolygons(state, corners) || (corners === 2 && state.line.stipple),
    cullsAll: culled === GL.FRONT_AND_BACK,
    ...depthStencilOf(state, target, corners),
  };
}

function copy(to: readonly number[], from: ArrayLike<number>): void {
  for (let i = 0; i < to.length; i++) (to as number[])[i] = from[i];
}

const edit = <T>(value: T): Mutable<T> => value;

/** Brings the numbers of a state from `stateOf` up to date, in place. */
export function writeNumbers({ state }: Context, numbers: State, subject: Subject): void {
  const { alphaTest, blendConstant, clipPlanes, polygonStipple, polygonOffset, lineStipple, pointSize } = numbers;
  if (alphaTest) edit(alphaTest).reference = state.colorBuffer.alphaReference;
  if (blendConstant) copy(blendConstant, state.colorBuffer.blendColor);
  if (polygonStipple) copy(polygonStipple, state.polygonStipple.rows);
  if (numbers.lineWidth) edit(numbers).lineWidth = Math.min(state.line.width, MAX_LINE_WIDTH);
  if (clipPlanes)
    for (let i = 0, used = 0; used < clipPlanes.length; i++)
      if (state.clipPlanes[i].enabled) copy(clipPlanes[used++], state.clipPlanes[i].equation);
  if (numbers.fog) {
    const fog = numbers.fog as { color: number[]; density: number; start: number; end: number };
    copy(fog.color, state.fog.color);
    fog.density = state.fog.density;
    fog.start = state.fog.start;
    fog.end = state.fog.end;
  }
  if (polygonOffset) {
    edit(polygonOffset).factor = state.polygon.offsetFactor;
    edit(polygonOffset).units = state.polygon.offsetUnits;
  }
  if (lineStipple) {
    edit(lineStipple).factor = state.line.stippleRepeat;
    edit(lineStipple).pattern = state.line.stipplePattern;
  }
  if (pointSize) {
    const { sizeMin, sizeMax } = state.pointParameters;
    const isComputed = subject.writesPointSize && (subject.hasFixedVertexStage || state.programs.pointSize);
    const max = clamp(sizeMax, 1, MAX_POINT_SIZE);
    const min = clamp(sizeMin, 1, max);
    // A smaller disc could miss every pixel's centre.
    const least = "discPoints" in numbers ? 2 : 1;
    edit(pointSize).min = isComputed ? min : Math.max(clamp(state.point.size, min, max), least);
    edit(pointSize).max = isComputed ? max : pointSize.min;
  }
}
