import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

/** Native objects, and the targets of new weak references, are freed only in a later task. */
export async function collectGarbage() {
  collect();
  await new Promise((resolve) => setTimeout(resolve));
  collect();
}
