import type { State } from "./state.ts";

/** The state that draws bitmaps in place of another's primitives. */
export const stateForBitmaps = (state: State): State => ({
  ...state,
  bitmap: { channel: "r" },
  twoSidedColor: undefined,
  clipPlanes: undefined,
});
