// `glPushAttrib` and `glPushClientAttrib`, which save the records of the state tables and what features add to them.
import { listed, unlisted, type Feature, type Saved } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { raise } from "../api/errors.ts";
import type { Context } from "../context.ts";
import { MAX_ATTRIB_STACK_DEPTH } from "../limits.ts";
import { saveRows } from "./table.ts";

/** An entry is the functions that restore it. */
type Stack = (() => void)[][];

class AttributeStacks {
  readonly server: Stack = [];
  readonly client: Stack = [];
}

const stackOf = (gl: Context, isClient: boolean): Stack => gl.part(AttributeStacks)[isClient ? "client" : "server"];

function push(gl: Context, extras: readonly Saved[], isClient: boolean, mask: number): void {
  const stack = stackOf(gl, isClient);
  if (stack.length === MAX_ATTRIB_STACK_DEPTH) raise(GL.STACK_OVERFLOW, "The attribute stack is full.");
  const restorers: (() => void)[] = [];
  for (const { table, record, bit } of gl.state.groups[isClient ? "client" : "server"]) {
    if (mask & bit) restorers.push(saveRows(gl, record, table.entries));
    else if (!isClient && mask & GL.ENABLE_BIT && table.capabilities.length > 0)
      restorers.push(saveRows(gl, record, table.capabilities));
  }
  for (const extra of extras) if (!!extra.isClient === isClient && mask & extra.bit) restorers.push(extra.save(gl));
  stack.push(restorers);
}

function pop(gl: Context, isClient: boolean): void {
  for (const restore of stackOf(gl, isClient).pop() ?? raise(GL.STACK_UNDERFLOW, "The attribute stack is empty."))
    restore();
}

export function stackFeature(features: readonly Feature[]): Feature {
  const extras = features.flatMap(({ saved }) => saved ?? []);
  return {
    queries: {
      [GL.ATTRIB_STACK_DEPTH]: (gl) => stackOf(gl, false).length,
      [GL.CLIENT_ATTRIB_STACK_DEPTH]: (gl) => stackOf(gl, true).length,
    },
    commands: {
      pushAttrib: listed((gl, mask: number) => push(gl, extras, false, mask)),
      popAttrib: listed((gl) => pop(gl, false)),
      pushClientAttrib: unlisted((gl, mask: number) => push(gl, extras, true, mask)),
      popClientAttrib: unlisted((gl) => pop(gl, true)),
    },
  };
}
