import { programsOf } from "./pixi.ts";

export const extract = async () => programsOf(await import("pixi-filters"));
