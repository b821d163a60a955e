// The passes that every compiler has. Those of one phase run in this order.
import type { Pass } from "../pass.ts";
import { alphaTest } from "./alpha-test.ts";
import { alphaToCoverage } from "./alpha-to-coverage.ts";
import { alphaToOne } from "./alpha-to-one.ts";
import { bitmap } from "./bitmap.ts";
import { blend } from "./blend.ts";
import { clipPlanes } from "./clip-planes.ts";
import { fog } from "./fog.ts";
import { pointSize } from "./point-size.ts";
import { polygonStipple } from "./polygon-stipple.ts";
import { twoSidedColor } from "./two-sided-color.ts";

export const builtInPasses: readonly Pass[] = [
  bitmap,
  polygonStipple,
  clipPlanes,
  twoSidedColor,
  pointSize,
  fog,
  alphaToCoverage,
  alphaToOne,
  alphaTest,
  blend,
];
