// Display lists (OpenGL 2.1, section 5.4). A command in a list meets its errors when the list runs.
import { listed, unlisted, type Command, type Feature } from "../api/commands.ts";
import { refuseInPrimitive } from "../api/entry-points.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum, invalidOperation, invalidValue, notNegative, oneOf } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import { readScalar, scalarByType } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { MAX_LIST_NESTING, MAX_LIST_RANGE } from "../limits.ts";
import { Mode } from "../mode.ts";
import { Names } from "../names.ts";
import { makeCall } from "../vertices/attributes.ts";
import { Call } from "../vertices/immediate.ts";
import { ListMaker, type DisplayList, type Step } from "./list-maker.ts";

const EMPTY: DisplayList = { steps: [], meshes: [] };

export class Lists {
  readonly names = new Names<DisplayList>();
  /** The list that is being made. */
  open: { readonly name: number; readonly mode: number; readonly maker: ListMaker } | undefined;
  readonly #gl: Context;
  #depth = 0;

  constructor(gl: Context) {
    this.#gl = gl;
  }

  /** Adds a command to the open list. `prepare` reads the caller's memory, and gives what is left to do. */
  compile(name: string, { inPrimitive = false }: Command, prepare: () => (() => unknown) | undefined): void {
    let run: (() => unknown) | undefined;
    try {
      run = prepare();
    } catch (error) {
      run = () => {
        throw error;
      };
    }
    if (typeof run !== "function") return;
    const step = { name, inPrimitive, run };
    this.open!.maker.addStep(step);
    if (this.open!.mode === GL.COMPILE_AND_EXECUTE) this.#alsoRun(step);
  }

  /** Adds a call of a `glBegin` block to the open list: a `Call`, or a slot and its value. */
  addVertexCall(call: number, x: number, y: number, z: number, w: number): void {
    this.open!.maker.addCall(call, x, y, z, w);
    if (this.open!.mode !== GL.COMPILE_AND_EXECUTE) return;
    this.#alsoRun({
      name: call === Call.end ? "end" : "begin",
      inPrimitive: true,
      run: () => makeCall(this.#gl, call, x, y, z, w),
    });
  }

  #alsoRun(step: Step): void {
    this.#gl.mode &= ~Mode.compiling;
    this.#run(step);
    this.#gl.mode |= Mode.compiling;
  }

  #run({ name, inPrimitive, run }: Step): void {
    const gl = this.#gl;
    try {
      if (gl.mode & Mode.inPrimitive && !inPrimitive) refuseInPrimitive();
      run();
    } catch (error) {
      gl.report(error, name, []);
    }
  }

  /** A list that does not exist, or that is nested too deeply, is passed over. */
  call(name: number): void {
    const list = this.names.get(name);
    if (!list || this.#depth === MAX_LIST_NESTING) return;
    this.#depth++;
    try {
      for (let i = 0; i < list.steps.length; i++) this.#run(list.steps[i]);
    } finally {
      this.#depth--;
    }
  }

  delete(name: number): void {
    for (const mesh of this.names.get(name)?.meshes ?? []) mesh.free(this.#gl);
    this.names.delete(name);
  }
}

/** The types of `glCallLists` that are several bytes, the highest first. */
const byteCounts: Record<number, number> = { [GL["2_BYTES"]]: 2, [GL["3_BYTES"]]: 3, [GL["4_BYTES"]]: 4 };

function callLists(gl: Context, count: number, type: number, pointer: Pointer): (() => void) | undefined {
  const size =
    byteCounts[type] ??
    (type !== GL.DOUBLE ? scalarByType.get(type)?.bytes : undefined) ??
    invalidEnum(type, "a type of list name");
  if (notNegative(count, "n") === 0 || pointer.isNull) return undefined;
  const source =
    typeof pointer.value === "string" ? pointer.retain().aim(new TextEncoder().encode(pointer.value)) : pointer;
  const view = source.view(count * size);
  const offsets = Array.from({ length: count }, (_, i) => {
    const at = source.start + i * size;
    if (!byteCounts[type]) return Math.trunc(readScalar(view, at, type));
    let offset = 0;
    for (let place = 0; place < size; place++) offset = 256 * offset + view.getUint8(at + place);
    return offset;
  });
  return () => {
    const { base } = gl.state.list;
    for (const offset of offsets) gl.lists.call((base + offset) >>> 0);
  };
}

export const listFeature: Feature = {
  queries: {
    [GL.LIST_INDEX]: ({ lists }) => lists.open?.name ?? 0,
    [GL.LIST_MODE]: ({ lists }) => lists.open?.mode ?? 0,
  },
  commands: {
    newList: unlisted((gl, name: number, mode: number) => {
      if (name === 0) invalidValue("There is no list 0.");
      oneOf(mode, [GL.COMPILE, GL.COMPILE_AND_EXECUTE], "a way to make a list");
      if (gl.lists.open) invalidOperation("The last glNewList has had no glEndList.");
      gl.lists.open = { name, mode, maker: new ListMaker(gl) };
      gl.mode |= Mode.compiling;
    }),
    endList: unlisted((gl) => {
      const { name, maker } = gl.lists.open ?? invalidOperation("There was no glNewList.");
      gl.lists.open = undefined;
      gl.mode &= ~Mode.compiling;
      maker.finishCalls();
      gl.lists.delete(name);
      gl.lists.names.set(name, { steps: maker.steps, meshes: maker.meshes });
    }),
    callList: listed((gl, name: number) => gl.lists.call(name || invalidValue("There is no list 0.")), {
      inPrimitive: true,
    }),
    callLists: { run: callLists, inList: "action", inPrimitive: true },
    genLists: unlisted(({ lists: { names } }, range: number) => {
      if (notNegative(range, "range") === 0 || range > MAX_LIST_RANGE) return 0;
      const first = names.reserve(range);
      for (let name = first; name < first + range; name++) names.set(name, EMPTY);
      return first;
    }),
    deleteLists: unlisted(({ lists }, first: number, range: number) => {
      const names =
        notNegative(range, "range") > lists.names.size
          ? [...lists.names.keys()]
          : Array.from({ length: range }, (_, i) => first + i);
      for (const name of names) if (name >= first && name < first + range) lists.delete(name);
    }),
    isList: unlisted(({ lists }, name: number) => lists.names.has(name)),
  },
};
