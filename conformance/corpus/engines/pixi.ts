import type { EngineProgram } from "../shaders.ts";

// PixiJS asks what the browser is as it loads.
Object.defineProperty(globalThis, "navigator", { value: { userAgent: "" } });
const pixi = await import("pixi.js");

/** Some filters paint a gradient on a 2D canvas. Every call on this stand-in succeeds and gives it back. */
const blank: object = new Proxy(() => blank, { get: () => blank });
const createCanvas = () => ({ style: {}, getContext: (kind: string) => (kind === "2d" ? blank : null) }) as never;
pixi.DOMAdapter.set({ ...pixi.BrowserAdapter, createCanvas });
Object.assign(globalThis, { document: { createElement: createCanvas } });

const texture = pixi.Texture.WHITE;
const maxTextures = 16;
const filterOptions = { sprite: new pixi.Sprite(texture), colorMap: texture, lightMap: texture, horizontal: true };

/** What to give the constructors that need more than their defaults. */
const constructorArguments: Record<string, unknown> = {
  DefaultShader: maxTextures,
  SmoothShader: maxTextures,
  SdfShader: maxTextures,
  BlurFilterPass: filterOptions,
  ColorMapFilter: filterOptions,
  DisplacementFilter: filterOptions,
  MaskFilter: filterOptions,
  SimpleLightmapFilter: filterOptions,
};

/** These take their source from the caller. */
const baseClasses = ["Filter", "BlendModeFilter"];

/** Makes one of each shader class that a package exports, and notes every program that it makes on the way. */
export function programsOf(exports: object): EngineProgram[] {
  const programs: EngineProgram[] = [];
  let name = "";
  const makeGl = pixi.GlProgram.from;
  const makeGpu = pixi.GpuProgram.from;
  pixi.GlProgram.from = (options) => {
    const program = makeGl(options);
    programs.push({ name, language: "glsl", vertex: program.vertex, fragment: program.fragment });
    return program;
  };
  pixi.GpuProgram.from = (options) => {
    programs.push({ name, language: "wgsl", vertex: options.vertex?.source, fragment: options.fragment?.source });
    return makeGpu(options);
  };
  for (const [key, value] of Object.entries(exports)) {
    if (!(value?.prototype instanceof pixi.Shader) || baseClasses.includes(key)) continue;
    name = key;
    try {
      new value(constructorArguments[key]);
    } catch (error) {
      // Some need a browser for their textures, but by then they have made their programs.
      if (programs.at(-1)?.name !== name) throw error;
    }
  }
  return programs;
}

export const extract = () => programsOf(pixi);
