// The depth and stencil tests, and polygon offset, as a pipeline takes them.
import { compares } from "../../state/names.ts";
import * as GL from "../api/enums.ts";
import { clamp } from "../api/scalars.ts";
import type { StateRecords } from "../state/state.ts";
import { stencilOperations } from "../state/tables.ts";
import type { Trie } from "../trie.ts";
import type { DrawTarget } from "./stages.ts";

type Face = StateRecords["stencilFaces"][number];

/** The tests of some faces of the primitives. */
export interface FaceTests {
  readonly depthStencil: GPUDepthStencilState | undefined;
  /** The face whose stencil reference applies. */
  readonly face: Face;
  /** Set where these are the tests of one face only. */
  readonly cullMode?: GPUCullMode;
}

export interface DepthStencil {
  /** A device has one stencil reference and one pair of masks, so faces that differ in them are drawn apart. */
  readonly tests: readonly FaceTests[];
  readonly writesDepthOrStencil: boolean;
}

const STENCIL_BITS = 0xff;

/** In the order of `stencilOperations`. */
// prettier-ignore
const operations: readonly GPUStencilOperation[] = [
  "keep", "zero", "replace", "invert", "increment-clamp", "decrement-clamp", "increment-wrap", "decrement-wrap",
];
const indexOf = (operation: number): number => stencilOperations.indexOf(operation);

export const referenceOf = ({ reference }: Face): number => clamp(reference, 0, STENCIL_BITS);

/** Points, lines and images face the front. */
const backOf = ({ stencil, stencilFaces }: StateRecords, corners: number): Face =>
  stencilFaces[corners < 3 ? 0 : stencil.twoSide ? 2 : 1];

const faceKey = ({ func, fail, depthFail, pass, valueMask, writeMask }: Face): number =>
  (func - GL.NEVER) |
  (indexOf(fail) << 3) |
  (indexOf(depthFail) << 6) |
  (indexOf(pass) << 9) |
  ((valueMask & STENCIL_BITS) << 12) |
  ((writeMask & STENCIL_BITS) << 20);

const hasOffset = ({ polygon }: StateRecords, corners: number): boolean => corners === 3 && polygon.offsetFill;

export function findDepthStencil<T>(from: Trie<T>, state: StateRecords, target: DrawTarget, corners: number): Trie<T> {
  const { depth, polygon } = state;
  const testsStencil = state.stencil.test && target.hasStencil;
  const testsDepth = depth.test && target.hasDepth;
  let node = from.at((testsDepth ? 2 * depth.func + Number(depth.writeMask) : 0) | (testsStencil ? 1 << 12 : 0));
  if (testsStencil) {
    const [front] = state.stencilFaces;
    const back = backOf(state, corners);
    node = node
      .at(back)
      .at(faceKey(front))
      .at(faceKey(back))
      .at(referenceOf(front) === referenceOf(back));
  }
  return hasOffset(state, corners) ? node.at(polygon.offsetFactor).at(Math.round(polygon.offsetUnits)) : node;
}

const faceState = ({ func, fail, depthFail, pass }: Face): GPUStencilFaceState => ({
  compare: compares[func - GL.NEVER],
  failOp: operations[indexOf(fail)],
  depthFailOp: operations[indexOf(depthFail)],
  passOp: operations[indexOf(pass)],
});

const compared = ({ func }: Face): boolean => func !== GL.ALWAYS && func !== GL.NEVER;
const uses = ({ fail, depthFail, pass }: Face, test: (operation: number) => boolean): boolean =>
  [fail, depthFail, pass].some(test);
const writes = (face: Face): boolean => uses(face, (operation) => operation !== GL.KEEP);
const needsReference = (face: Face): boolean => compared(face) || uses(face, (operation) => operation === GL.REPLACE);

/** Each number that a device has once, and when a face depends on it. */
const sharedNumbers: readonly [(face: Face) => number, (face: Face) => boolean][] = [
  [referenceOf, needsReference],
  [({ valueMask }) => valueMask & STENCIL_BITS, compared],
  [({ writeMask }) => writeMask & STENCIL_BITS, writes],
];

const finite = (value: number): number => (Number.isNaN(value) ? 0 : clamp(value, -(2 ** 30), 2 ** 30));

export function depthStencilOf(state: StateRecords, target: DrawTarget, corners: number): DepthStencil {
  const { depth, polygon } = state;
  const [front, back] = [state.stencilFaces[0], backOf(state, corners)];
  if (!target.depthStencil) return { tests: [{ depthStencil: undefined, face: front }], writesDepthOrStencil: false };

  const testsDepth = depth.test && target.hasDepth;
  const depthState: GPUDepthStencilState = {
    format: target.depthStencil.texture.format,
    depthCompare: testsDepth ? compares[depth.func - GL.NEVER] : "always",
    depthWriteEnabled: testsDepth && depth.writeMask,
    ...(hasOffset(state, corners) && {
      depthBias: Math.round(finite(polygon.offsetUnits)),
      depthBiasSlopeScale: finite(polygon.offsetFactor),
    }),
  };
  if (!state.stencil.test || !target.hasStencil) {
    return { tests: [{ depthStencil: depthState, face: front }], writesDepthOrStencil: depthState.depthWriteEnabled! };
  }

  const testsOf = (a: Face, b: Face, cullMode?: GPUCullMode): FaceTests => {
    const [face, reader, writer] = sharedNumbers.map(([, matters]) => (matters(a) ? a : b));
    const masks = {
      stencilReadMask: reader.valueMask & STENCIL_BITS,
      stencilWriteMask: writer.writeMask & STENCIL_BITS,
    };
    return {
      depthStencil: { ...depthState, stencilFront: faceState(a), stencilBack: faceState(b), ...masks },
      face,
      cullMode,
    };
  };
  const differ = sharedNumbers.some(
    ([number, matters]) => matters(front) && matters(back) && number(front) !== number(back),
  );
  const apart = [testsOf(front, front, "back"), testsOf(back, back, "front")];
  return {
    tests: !differ ? [testsOf(front, back)] : polygon.cull ? [apart[Number(polygon.cullFace === GL.FRONT)]] : apart,
    writesDepthOrStencil: depthState.depthWriteEnabled! || writes(front) || writes(back),
  };
}
