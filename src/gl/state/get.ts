// `glEnable`, `glGet` and their kin, which find state by its `pname`: in the state tables, or among features' queries.
import { listed, unlisted, type Answer, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum, invalidOperation } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { fixedFunctionExtensions, shaderExtensions } from "../extensions.ts";
import { RenderMode } from "../feedback/render-mode.ts";
import * as limits from "../limits.ts";
import { arrayPointerOf, clientArrayOf } from "../vertices/array-commands.ts";
import type { Named } from "./state.ts";
import { answerOf, store, writeAnswer, type AnyRecord } from "./table.ts";

function recordOf(gl: Context, { records }: Named): object {
  if (records.length === 1) return records[0];
  const unit = gl.state.activeUnit;
  return unit < limits.MAX_TEXTURE_UNITS
    ? records[unit]
    : invalidOperation("The active texture unit is only for shaders.");
}

function capabilityOf(gl: Context, pname: number): Named {
  const named = gl.state.named.get(pname);
  return named?.entry.kind === "capability" ? named : invalidEnum(pname, "a capability");
}

const switchTo = (isOn: boolean): Command =>
  listed((gl, pname: number) => {
    // Like Mesa, this also takes an array.
    const array = gl.state.named.has(pname) ? undefined : clientArrayOf(gl, pname);
    if (array) return void (array.enabled = isOn);
    const named = capabilityOf(gl, pname);
    store(gl, recordOf(gl, named), named.entry, isOn);
  });

const sizes = (most: number): number[] => [1, most];
const GRANULARITY = 0.1;

const constants: Record<number, Answer> = {
  [GL.MAX_LIGHTS]: limits.MAX_LIGHTS,
  [GL.MAX_CLIP_PLANES]: limits.MAX_CLIP_PLANES,
  [GL.MAX_TEXTURE_UNITS]: limits.MAX_TEXTURE_UNITS,
  [GL.MAX_TEXTURE_COORDS]: limits.MAX_TEXTURE_UNITS,
  [GL.MAX_VERTEX_ATTRIBS]: limits.MAX_VERTEX_ATTRIBS,
  [GL.MAX_PROGRAM_MATRICES_ARB]: limits.MAX_PROGRAM_MATRICES,
  [GL.MAX_MODELVIEW_STACK_DEPTH]: limits.MAX_MATRIX_STACK_DEPTH,
  [GL.MAX_PROJECTION_STACK_DEPTH]: limits.MAX_MATRIX_STACK_DEPTH,
  [GL.MAX_TEXTURE_STACK_DEPTH]: limits.MAX_MATRIX_STACK_DEPTH,
  [GL.MAX_PROGRAM_MATRIX_STACK_DEPTH_ARB]: limits.MAX_MATRIX_STACK_DEPTH,
  [GL.MAX_ATTRIB_STACK_DEPTH]: limits.MAX_ATTRIB_STACK_DEPTH,
  [GL.MAX_CLIENT_ATTRIB_STACK_DEPTH]: limits.MAX_ATTRIB_STACK_DEPTH,
  [GL.MAX_NAME_STACK_DEPTH]: limits.MAX_NAME_STACK_DEPTH,
  [GL.MAX_LIST_NESTING]: limits.MAX_LIST_NESTING,
  [GL.MAX_EVAL_ORDER]: limits.MAX_EVAL_ORDER,
  [GL.MAX_ELEMENTS_VERTICES]: limits.MAX_DRAW_COUNT,
  [GL.MAX_ELEMENTS_INDICES]: limits.MAX_DRAW_COUNT,
  [GL.POINT_SIZE_RANGE]: sizes(limits.MAX_POINT_SIZE),
  [GL.ALIASED_POINT_SIZE_RANGE]: sizes(limits.MAX_POINT_SIZE),
  [GL.LINE_WIDTH_RANGE]: sizes(limits.MAX_LINE_WIDTH),
  [GL.ALIASED_LINE_WIDTH_RANGE]: sizes(limits.MAX_LINE_WIDTH),
  [GL.POINT_SIZE_GRANULARITY]: GRANULARITY,
  [GL.LINE_WIDTH_GRANULARITY]: GRANULARITY,
  [GL.SUBPIXEL_BITS]: 4,
  [GL.RGBA_MODE]: true,
  [GL.INDEX_MODE]: false,
  [GL.INDEX_BITS]: 0,
  [GL.STEREO]: false,
  [GL.AUX_BUFFERS]: 0,
};

export function queryFeature(features: readonly Feature[]): Feature {
  const queries = new Map(
    features.flatMap((feature) => Object.entries(feature.queries ?? {}).map(([pname, ask]) => [Number(pname), ask])),
  );

  const get = unlisted((gl, pname: number, out: Pointer) => {
    const named = gl.state.named.get(pname);
    const answer = queries.get(pname)?.(gl) ?? (named ? answerOf(recordOf(gl, named), named.entry) : constants[pname]);
    writeAnswer(out, answer ?? invalidEnum(pname, "the name of any state"));
  });

  function stringOf({ setup, device }: Context, name: number): string {
    const strings: Record<number, string> = {
      [GL.VENDOR]: "unfixed",
      [GL.RENDERER]: `unfixed on ${device.capabilities.language === "wgsl" ? "WebGPU" : "WebGL2"}`,
      [GL.VERSION]: "2.1 unfixed",
      [GL.SHADING_LANGUAGE_VERSION]: "1.20",
      [GL.EXTENSIONS]: [...fixedFunctionExtensions, ...(setup.readers ? shaderExtensions : [])].join(" "),
    };
    return strings[name] ?? invalidEnum(name, "the name of a string");
  }

  return {
    commands: {
      enable: switchTo(true),
      disable: switchTo(false),
      isEnabled: unlisted((gl, pname: number) => {
        const array = clientArrayOf(gl, pname);
        if (array) return array.enabled;
        const named = capabilityOf(gl, pname);
        return (recordOf(gl, named) as AnyRecord)[named.entry.field];
      }),
      getBooleanv: get,
      getIntegerv: get,
      getFloatv: get,
      getDoublev: get,
      getError: unlisted((gl) => {
        const { error } = gl;
        gl.error = GL.NO_ERROR;
        return error;
      }),
      getString: (_, caller) =>
        unlisted((gl, name: number) =>
          caller.text(features.map(({ strings }) => strings?.[name]).find(Boolean)?.(gl) ?? stringOf(gl, name)),
        ),
      getPointerv: unlisted((gl, pname: number, out: Pointer) => {
        const { feedback, selection } = gl.part(RenderMode);
        const buffer =
          pname === GL.FEEDBACK_BUFFER_POINTER
            ? feedback
            : pname === GL.SELECTION_BUFFER_POINTER
              ? selection
              : undefined;
        out.writePointer((buffer ? buffer.pointer : arrayPointerOf(gl, pname))?.value);
      }),
    },
  };
}
