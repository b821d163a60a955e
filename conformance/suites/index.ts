import type { Engine } from "../corpus/shaders.ts";
import { targets } from "../judge.ts";
import type { Suite } from "../suite.ts";
import { mustFail, mustPass } from "./compiler-tests.ts";
import { engineShaders } from "./engines.ts";
import { glTests } from "./gl.ts";
import { shaderTests } from "./shader-tests.ts";
import { transitionPictures } from "./transitions.ts";

const versions = ["1.10", "1.20", "3.30", "es-1.00", "es-3.00"];
const engines: Engine[] = ["gl-transitions", "pixi.js", "pixi-filters", "babylon", "babylon-vk450", "playcanvas"];

export const shaderSuites: Suite[] = [
  ...(["webgpu", "webgl2"] as const).flatMap((api) => [
    shaderTests(`piglit-${api}`, api, versions),
    shaderTests(`piglit-1.30-${api}`, api, ["1.30"]),
  ]),
  mustFail("must-fail", ["1.10", "1.20", "es-3.00"]),
  // The reader is lenient on purpose about much that these forbid.
  mustFail("must-fail-others", ["1.30", "3.30", "es-1.00", "glslparsertest"]),
  ...targets.map((target) => mustPass(`must-pass-${target}`, target, [...versions, "1.30", "glslparsertest"])),
  ...targets.map((target) => engineShaders(`engines-${target}`, target, engines)),
  ...targets.map((target) => engineShaders(`three-${target}`, target, ["three"])),
  ...targets.map((target) => transitionPictures(`transitions-${target}`, target)),
];

/** These take long to build, so they run only as `npm run conformance -- gl`. */
export const glSuites: Suite[] = [glTests("webgpu"), glTests("webgl2")];

export const suites = [...shaderSuites, ...glSuites];
