// Finds the vertices of a line or a triangle, and runs the user's shader for each. Primitives count from the draw's start.
import type { Value } from "../../builder/pass.ts";
import { f32, toNode, toValue, u32 } from "../../builder/values.ts";
import { zero } from "../../ir/expressions.ts";
import { indexMarks, LONGEST_STIPPLE_RUN } from "../../state/raster.ts";
import { drawNumbers } from "../draw-numbers.ts";
import { remainder, verticesPerStep, type Expander, type ShadedVertex } from "../expander.ts";
import type { StoredVertex } from "../pull.ts";
import { yes, type ShadedPrimitive } from "./geometry.ts";

/** The vertex or the index, among those that the caller draws, of one corner of a primitive. */
function cornerOf(b: Expander, number: Value, corner: number): StoredVertex {
  const { settings, purpose, addedResources, linked } = b.draft;
  let element = b.add(b.multiply(number, verticesPerStep(settings.topology)), corner);
  // Every other triangle of a strip has two corners swapped, which keeps its winding and its provoking vertex.
  const swaps = linked.conventions.provokingVertex === "last" ? [1, -1, 0] : [0, 1, -1];
  if (settings.topology === "triangle-strip" && swaps[corner]) {
    element = swaps[corner] > 0 ? b.add(element, b.and(number, 1)) : b.subtract(element, b.and(number, 1));
  }
  if (purpose === "caller")
    element = b.add(element, toValue(addedResources.uniform("first", "first", u32, drawNumbers.first)));
  return b.puller!.vertexAt(element);
}

function hasMark(b: Expander, { marks }: StoredVertex, mark: number): Value {
  return marks ? b.compare("not-equal", b.and(marks, mark), 0) : b.not(yes(b));
}

export function shadePrimitive(b: Expander, number: Value): ShadedPrimitive {
  const { context, builtInState, settings } = b.draft;
  const keep = (value: Value): Value => toValue(b.statements.keep(toNode(value)));
  const [corners, isOutline]: [ShadedVertex[], Value[]] = [[], []];
  for (let corner = 0; corner < (context.primitive === "line" ? 2 : 3); corner++) {
    const stored = cornerOf(b, number, corner);
    const { position, pointSize, clipDistances, varyings } = b.shade(stored);
    corners.push({
      position: keep(position),
      pointSize: pointSize && context.pointsAsQuads ? keep(pointSize) : undefined,
      clipDistances: clipDistances.map(keep),
      varyings: new Map([...varyings].map(([name, value]) => [name, keep(value)])),
    });
    isOutline.push(b.not(hasMark(b, stored, indexMarks.innerEdge)));
    if (!builtInState.edgeFlags || settings.topology !== "triangle-list") continue;
    b.changedBy.add("edgeFlags");
    isOutline[corner] = b.and(isOutline[corner], b.compare("not-equal", b.attribute("edgeFlag", f32), 0));
  }
  return { corners, isOutline };
}

/** Whether the stipple pattern comes into this primitive from the one before. */
function runsOn(b: Expander, number: Value): Value {
  if (b.draft.settings.topology === "line-strip")
    return b.compare("not-equal", remainder(b, number, LONGEST_STIPPLE_RUN), 0);
  return b.and(b.compare("greater", number, 0), hasMark(b, cornerOf(b, number, 0), indexMarks.runsOn));
}

/** Adds up `term` of the primitives before this one, for as long as the pattern runs on. */
export function sumOverRun(b: Expander, number: Value, term: (earlier: Value) => Value): Value {
  const { topology, indexFormat } = b.draft.settings;
  if (topology !== "line-strip" && indexFormat !== "uint32") return b.constant(f32, 0);

  const at = toValue(b.statements.declare("earlier", toNode(number)));
  const sum = toValue(b.statements.declare("stipple_counter", zero(f32)));
  const isNear = b.compare("less", b.subtract(number, at), LONGEST_STIPPLE_RUN);
  b.statements.repeatWhile(toNode(b.and(runsOn(b, at), isNear)), () => {
    b.statements.assign(toNode(at), toNode(b.subtract(at, 1)));
    b.statements.assign(toNode(sum), toNode(b.add(sum, term(at))));
  });
  return sum;
}
