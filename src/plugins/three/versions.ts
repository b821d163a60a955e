// All that differs between the versions of three.js, and the check that one has what the plugin leans on.
import { REVISION } from "three";
import { failField } from "../../base/error.ts";

const revision = Number.parseInt(REVISION);

const oldest = { WebGLRenderer: 160, WebGPURenderer: 180 };

type RendererName = keyof typeof oldest;

/** WebGLRenderer calls a material's `onBeforeRender`, which two revisions dropped. */
export const callsMaterialBeforeRender = revision < 166 || revision > 167;

/** WebGLRenderer takes `outputBufferType`. */
export const hasOutputBuffer = revision >= 182;

/** A node material hands its final colour to `context.getOutput`. */
export const hasOutputHook = revision >= 182;

/** WebGPURenderer divides its picture by alpha before it converts it for the canvas. */
export const convertsStraightColors = revision >= 185;

/** A node material with no alpha test discards clear fragments, which many modes must see. */
export const discardsClearFragments = revision < 181;

/** WebGPURenderer draws all the sprites that share a shader about the `center` of the first. */
export const sharesSpriteCenters = revision < 187;

export const isSupported = (renderer: RendererName): boolean => revision >= oldest[renderer];

export function refuseVersion(problem: string): never {
  const ranges = Object.entries(oldest).map(([name, first]) => `${name} from r${first}`);
  failField("three", "", `${problem}. The plugin is made for ${ranges.join(" and ")}, to r188; this is r${REVISION}.`);
}

export function requireVersion(renderer: RendererName): void {
  if (!isSupported(renderer)) refuseVersion(`Blend modes cannot work on this ${renderer}`);
}

/** Refuses a version of three.js in which an object lacks one of these members. A dot goes a level down. */
export function requireInternals(owner: object, ownerName: string, paths: readonly string[]): void {
  for (const path of paths) {
    const member = path.split(".").reduce<unknown>((at, name) => (at as Record<string, unknown>)?.[name], owner);
    if (member === undefined) refuseVersion(`Blend modes need ${ownerName}.${path}, which is missing`);
  }
}

/** An old WebGPURenderer goes on calling the method that its class had when it was made. */
export function replaceObjectHandler(renderer: object, original: unknown, wrapped: unknown): void {
  const name = "_handleObjectFunction";
  if (Reflect.get(renderer, name) === original) Reflect.set(renderer, name, wrapped);
}

export interface OcclusionState {
  lastOcclusionObject?: { occlusionTest?: boolean } | null;
  occlusionQueryIndex: number;
}

interface Backend {
  get(context: object): object;
  getOcclusionData?(context: object): object;
}

/** Where the WebGPU backend keeps the open occlusion query. */
export const occlusionStateOf = (backend: Backend, context: object): OcclusionState =>
  (backend.getOcclusionData?.(context) ?? backend.get(context)) as OcclusionState;
