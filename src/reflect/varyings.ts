// Describes the values that pass from the vertex stage to the fragment stage.
import { typeName } from "../ir/types.ts";
import type { Varyings } from "../link/varyings.ts";
import type { ScalarName, Varying } from "./reflection.ts";

export function describeVaryings({ carried }: Varyings): Varying[] {
  const varyings: Varying[] = [];
  carried.forEach(({ name, type, io, added, route }) => {
    const wire = "input" in route ? route : route[0][0];
    const component = "input" in route ? 0 : route[0][1];
    varyings.push({
      name,
      type: typeName(type),
      scalar: type.scalar as ScalarName,
      components: type.size,
      location: wire.input.io!.location!,
      component,
      interpolation: io.interpolation ?? "perspective",
      added,
    });
  });
  return varyings;
}
