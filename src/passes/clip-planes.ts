import { definePass, f32, vectorOf } from "../pass.ts";
import type { Vector4 } from "../state/state.ts";

const vec4 = vectorOf(f32, 4);

/** Where distances travel as varyings, four share each. */
const groupsOf = (count: number): { name: string; first: number; size: number }[] =>
  [0, 4]
    .filter((first) => first < count)
    .map((first) => ({ name: `unfixed_clip${first}`, first, size: Math.min(count - first, 4) }));

/** Keeps what is on the positive side of each plane (OpenGL 2.1, section 2.12), or of the shader's own distances. */
export const clipPlanes = definePass<readonly Vector4[]>({
  name: "clipPlanes",
  phase: "coverage",
  reason: "The shader computes the distances. The device clips by them if it can; otherwise the shader discards.",
  fallback: [],
  dynamic: true,
  uniforms: { clipPlanes: (planes) => planes.flatMap((plane) => [...plane]) },
  vertex(b, planes, context) {
    if (planes.length > 0 && context.ownClipDistances > 0) {
      context.fail("clipPlanes", "The vertex shader writes its own clip distances, so it cannot have planes too.");
    }
    const vertex = b.output("clipVertex") ?? b.output("position")!;
    const distances = planes.map((_, i) =>
      b.math("dot", b.uniformElement("clipPlanes", vec4, planes.length, i), vertex),
    );
    if (context.hasClipDistances) return distances.forEach((distance) => b.addClipDistance(distance));

    const all = [...b.clipDistances, ...distances];
    for (const { name, first, size } of groupsOf(all.length))
      b.setVarying(name, b.vector(...all.slice(first, first + size)));
  },
  fragment(b, planes, { hasClipDistances, ownClipDistances }) {
    if (hasClipDistances) return;
    for (const { name, size } of groupsOf(planes.length || ownClipDistances)) {
      const outside = b.compare("less", b.varying(name, vectorOf(f32, size)), 0);
      b.discardIf(size > 1 ? b.math("any", outside) : outside);
    }
  },
});
