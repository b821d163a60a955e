// Makes the vertex that the device draws out of those that the user's shader gives.
import type { Value } from "../../builder/pass.ts";
import { f32 } from "../../builder/values.ts";
import { remainder, verticesPerPrimitive, type Expander, type ShadedVertex } from "../expander.ts";
import { lanesOf, type Placement, type ShadedPrimitive } from "./geometry.ts";
import { placeOnLine, stippleSteps } from "./lines.ts";
import { placePoint } from "./points.ts";
import { placeOnPolygon } from "./polygons.ts";
import { shadePrimitive, sumOverRun } from "./primitives.ts";
import { clipSegment, type Segment } from "./segment.ts";

/** Vertices that are not shown all go to one place outside the view. */
const shownAt = (b: Expander, { isShown, position }: Pick<Placement, "isShown" | "position">): Value =>
  b.select(isShown, position, b.vector(2, 2, 2, 1));

function placeOnOwnLine(b: Expander, number: Value, line: ShadedPrimitive): Placement {
  const segmentOf = ({ corners }: ShadedPrimitive): Segment => clipSegment(b, corners[0].position, corners[1].position);
  const counter = b.draft.context.raster.stipplesLines
    ? sumOverRun(b, number, (earlier) => stippleSteps(b, segmentOf(shadePrimitive(b, earlier))))
    : undefined;
  return placeOnLine(b, segmentOf(line), counter);
}

/** By differences from the first value, so that one that is the same at every corner stays exact. */
function interpolate(b: Expander, [first, ...others]: readonly Value[], weights: Value): Value {
  const shares = lanesOf(b, b.convert(weights, first.type.scalar)).slice(1);
  return others.reduce((sum, value, i) => b.add(sum, b.multiply(b.subtract(value, first), shares[i])), first);
}

/** A vertex of the triangles that stand for a line or a polygon. `drawn` is its number in the draw. */
function expandPrimitive(b: Expander, drawn: Value): ShadedVertex {
  const { context, varyings, linked } = b.draft;
  const count = verticesPerPrimitive(context.raster, context.primitive);
  const number = b.divide(drawn, count);
  if (context.raster.front !== context.primitive || context.raster.back !== context.primitive)
    b.changedBy.add("polygonMode");
  const primitive = shadePrimitive(b, number);
  const placed =
    context.primitive === "line"
      ? placeOnOwnLine(b, number, primitive)
      : placeOnPolygon(b, number, remainder(b, drawn, count), primitive);

  const { corners } = primitive;
  const ws = b.vector(...corners.map(({ position }) => b.swizzle(position, "w")));
  const onScreen = b.divide(b.multiply(placed.weights, ws), b.swizzle(placed.position, "w"));
  const values = new Map(Object.entries(placed.varyings));
  for (const name of corners[0].varyings.keys()) {
    const given = corners.map((corner) => corner.varyings.get(name)!);
    const { interpolation } = varyings.carried.get(name)!.io;
    if (interpolation === "flat") values.set(name, given.at(linked.conventions.provokingVertex === "last" ? -1 : 0)!);
    else values.set(name, interpolate(b, given, interpolation === "linear" ? onScreen : placed.weights));
  }
  const clipDistances = corners[0].clipDistances.map((_, i) =>
    interpolate(
      b,
      corners.map((corner) => corner.clipDistances[i]),
      placed.weights,
    ),
  );
  return { position: shownAt(b, placed), pointSize: undefined, clipDistances, varyings: values };
}

/** A point as the device draws it, or one corner of its quad. */
function expandPoint(b: Expander, point: ShadedVertex): ShadedVertex {
  const placed = placePoint(b, point.position, point.pointSize ?? b.constant(f32, 1));
  return {
    ...point,
    position: shownAt(b, placed),
    pointSize: b.draft.context.pointsAsQuads ? undefined : point.pointSize,
    varyings: new Map([...point.varyings, ...Object.entries(placed.varyings)]),
  };
}

export function expand(b: Expander): ShadedVertex {
  const { expands, pointShape } = b.draft.context.raster;
  if (pointShape) b.changedBy.add("point");
  return expands ? expandPrimitive(b, b.drawnVertex()) : expandPoint(b, b.shade());
}
