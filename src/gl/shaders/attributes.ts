// Which `Slot` feeds an input of a vertex stage.
import { materialParts, UNITS } from "../../fixed/keys.ts";
import { MAX_VERTEX_ATTRIBS } from "../limits.ts";
import { genericSlot, materialSlot, Slot } from "../vertices/slots.ts";
import type { UserStage } from "./user-stage.ts";

const builtIn = new Map<string, number>([
  ["gl_Vertex", Slot.position],
  ["gl_Normal", Slot.normal],
  ["gl_Color", Slot.color],
  ["gl_SecondaryColor", Slot.secondaryColor],
  ["gl_FogCoord", Slot.fogCoord],
]);
for (let i = 0; i < UNITS; i++) builtIn.set(`gl_MultiTexCoord${i}`, Slot.texCoord + i);
for (let i = 0; i < MAX_VERTEX_ATTRIBS; i++) builtIn.set(`gl_Attrib[${i}]`, genericSlot(i));
materialParts.forEach((name, part) => {
  builtIn.set(`gl_FrontMaterial.${name}`, materialSlot(0, part)).set(`gl_BackMaterial.${name}`, materialSlot(1, part));
});

/** A column of a matrix is an input of its own, such as `m[1]`. */
export const slotOf = (input: string, stage: UserStage | undefined): number | undefined =>
  builtIn.get(input) ?? stage?.slots?.get(input);
