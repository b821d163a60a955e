// Some choices show nothing by themselves, so the page changes a second control with them, and says so.
import type { Settings } from "../sketch.ts";

interface Companion {
  applies(before: Settings, after: Settings): boolean;
  change: Partial<Settings>;
  notice: string;
}

const companions: Companion[] = [
  {
    applies: (before, after) => before.logicOp === "none" && after.logicOp !== "none" && after.writeMask === "rgba",
    change: { writeMask: "rgb" },
    notice: "The write mask is now rgb, so that the logic op leaves alpha alone.",
  },
  {
    applies: (before, after) => before.logicOp !== "none" && after.logicOp === "none" && after.writeMask === "rgb",
    change: { writeMask: "rgba" },
    notice: "The write mask is rgba again.",
  },
  {
    applies: (before, after) => before.geometry !== "points" && after.geometry === "points" && after.pointMin === 0,
    change: { pointMin: 16 },
    notice: "The least point size is now 16, since a point is one pixel unless the shader sets its size.",
  },
];

export function withCompanion(before: Settings, change: Partial<Settings>) {
  const after = { ...before, ...change };
  const companion = companions.find(({ applies }) => applies(before, after));
  return { settings: { ...after, ...companion?.change }, notice: companion?.notice };
}
