import type { Program, State } from "../../src/index.ts";
import type { Topology } from "../../src/draw/primitives.ts";
import type { JobTexture } from "../../test/support/job.ts";
import type { ShaderTest, VertexData } from "./parse.ts";
import { memoize, type PipelineDescriptor, type Surface } from "./surface.ts";
import { emptyTexture } from "./textures.ts";

const vertexFormats = { float: "float32", int: "sint32", uint: "uint32" };

/** The OpenGL state that a test's commands change, and the draws and probes that use it. */
export class Machine {
  clearColor = [0, 0, 0, 0];
  tolerance = [0.01, 0.01, 0.01, 0.01];
  color = [1, 1, 1, 1];
  flatShading = false;
  readonly enabled = new Set<string>();
  readonly clipPlanes = Array.from({ length: 8 }, () => [0, 0, 0, 0]);
  /** By texture unit. */
  readonly textures = new Map<number, JobTexture>();
  activeUnit = 0;
  hasDrawn = false;

  readonly test: ShaderTest;
  readonly #program: Program;
  readonly #surface: Surface;
  readonly #uniforms: [string, number[]][] = [];
  readonly #samplerUnits = new Map<string, number>();
  readonly #pipelineFor = memoize((key: string): PipelineDescriptor => ({
    ...JSON.parse(key),
    program: this.#program,
  }));
  #pixels?: Uint8Array;

  constructor(test: ShaderTest, program: Program, surface: Surface) {
    this.test = test;
    this.#program = program;
    this.#surface = surface;
  }

  setUniform(name: string, values: number[]) {
    const isSampler = this.#program.bindings.some((binding) => binding.kind === "texture" && binding.name === name);
    if (isSampler) this.#samplerUnits.set(name, values[0]);
    else this.#uniforms.push([name, values]);
  }

  /** OpenGL's own uniforms exist only where the shaders use them. */
  setBuiltIn(name: string, values: number[]) {
    const withoutIndex = name.replace(/\[\d+\]$/, "");
    if (this.#program.uniforms.some((uniform) => uniform.name === withoutIndex)) this.setUniform(name, values);
  }

  clear() {
    this.#surface.clear(this.clearColor);
    this.#pixels = undefined;
  }

  /** `place` and `texture` are each x, y, width and height. */
  drawRectangle(place: number[], texture = [0, 0, 0, 0]) {
    const corner = ([x, y, width, height]: number[], index: number) => [
      x + width * (index & 1),
      y + height * (index >> 1),
    ];
    const values = [0, 1, 2, 3].flatMap((index) => [...corner(place, index), ...corner(texture, index)]);
    const { attributes } = this.#program;
    const named = (...names: string[]) => attributes.find(({ name }) => names.includes(name));
    // OpenGL's generic attribute 0 is the vertex position too.
    const position = named("piglit_vertex", "gl_Vertex") ?? attributes.find(({ location }) => location === 0);
    const columns = [position, named("piglit_texcoord", "gl_MultiTexCoord0")].map((attribute) => ({
      name: attribute?.name ?? "",
      type: "float" as const,
      components: 2,
    }));
    this.draw("triangle-strip", { columns, values }, 0, 4);
  }

  draw(topology: Topology, data: VertexData | undefined, first: number, count: number) {
    const { attributes, bindings } = this.#program;
    const buffers = data ? [this.#layoutOf(data)] : [];
    const textures = bindings.flatMap(({ name, layout: { texture: layout } }) => {
      if (!layout) return [];
      const texture = this.textures.get(this.#samplerUnits.get(name) ?? 0) ?? emptyTexture(layout);
      return { name, texture, dimension: layout.viewDimension ?? "2d" };
    });
    this.#surface.draw({
      pipeline: this.#pipelineFor(
        JSON.stringify({ state: this.#state(), vertex: { buffers }, primitive: { topology } }),
      ),
      vertices: data && wordsOf(data),
      first,
      count,
      uniforms: this.#uniforms.splice(0),
      constantAttributes: attributes.some(({ name }) => name === "gl_Color") ? [["gl_Color", this.color]] : [],
      textures,
    });
    this.#pixels = undefined;
    this.hasDrawn = true;
  }

  /** Throws unless every pixel of the rectangle has the colour, which may leave out alpha. */
  async probe([left, bottom, width, height]: number[], color: number[]) {
    const pixels = (this.#pixels ??= await this.#surface.read());
    for (let y = bottom; y < bottom + height; y++) {
      for (let x = left; x < left + width; x++) {
        const at = 4 * (y * this.test.size[0] + x);
        if (color.every((value, i) => Math.abs(pixels[at + i] / 255 - value) <= this.tolerance[i])) continue;
        const found = Array.from(pixels.subarray(at, at + color.length), (value) => +(value / 255).toFixed(3));
        throw new Error(`A probe found another colour.\n(${x}, ${y}) is ${found.join(" ")}, not ${color.join(" ")}`);
      }
    }
  }

  #state(): State {
    const planes = this.clipPlanes.filter((_, index) => this.enabled.has(`GL_CLIP_PLANE${index}`));
    // For a shader that has clip distances, the enables switch those on instead of the planes.
    const usesPlanes = planes.length > 0 && !hasClipDistances(this.test);
    return {
      targets: [{ format: "rgba8unorm" }],
      flatShading: this.flatShading,
      twoSidedColor: this.enabled.has("GL_VERTEX_PROGRAM_TWO_SIDE"),
      clipPlanes: usesPlanes ? (planes as [number, number, number, number][]) : undefined,
    };
  }

  #layoutOf({ columns }: VertexData) {
    let arrayStride = 0;
    const attributes = columns.map(({ name, type, components }) => {
      const offset = arrayStride;
      arrayStride += 4 * components;
      return { name, format: vertexFormats[type] + (components > 1 ? `x${components}` : ""), offset };
    });
    const isUsed = ({ name }: { name: string }) => this.#program.attributes.some((used) => used.name === name);
    return { arrayStride, attributes: attributes.filter(isUsed) };
  }
}

export function hasClipDistances({ vertex }: ShaderTest) {
  return vertex.some((code) => code.replace(/\/\*[^]*?\*\/|\/\/.*/g, "").includes("gl_ClipDistance"));
}

function wordsOf({ columns, values }: VertexData) {
  const types = columns.flatMap(({ type, components }) => Array<string>(components).fill(type));
  const floatBits = new Uint32Array(Float32Array.from(values).buffer);
  return Uint32Array.from(values, (value, index) =>
    types[index % types.length] === "float" ? floatBits[index] : value,
  );
}
