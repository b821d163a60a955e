// The program of one choice, with the memory of its uniforms and the places of its textures.
import type { Resource } from "../../device/device.ts";
import type { Recorder, UniformBlock } from "../../draw/api.ts";
import { unitTexture } from "../../fixed/fragment.ts";
import { UNITS } from "../../fixed/keys.ts";
import { borderUniform, detailUniform } from "../../fixed/sampling.ts";
import { builtInPasses } from "../../passes/index.ts";
import { raster } from "../../raster.ts";
import type { Program } from "../../program/api.ts";
import { passSetOf } from "../../program/pass-set.ts";
import { LinkedProgram } from "../../program/program.ts";
import type { Context } from "../context.ts";
import { glPasses } from "../draw/passes.ts";
import type { ActiveProgram } from "../draw/stages.ts";
import { Dirty } from "../state/dirty.ts";
import { slotOf } from "./attributes.ts";
import type { Choice } from "./choice.ts";
import { fragmentModule, vertexModule, withInvariantPosition } from "./modules.ts";
import { pixelModules, pixelUniform, type PixelStages } from "./pixel-stages.ts";
import { stateUniform, type Source } from "./state-uniforms.ts";
import { UniformCopy } from "./uniform-copy.ts";
import { fogModeOf } from "./user-stage.ts";

const passes = passSetOf(builtInPasses, raster, glPasses);

/** Lights change far less often than matrices and materials, so they have a block that most draws need not send. */
const blockOf = (name: string): string | undefined => (/^gl_Light(Source|Model\b)/.test(name) ? "lights" : undefined);

/** The position in `Choice.sampled` of each texture, by its name. */
const texturePlaces = (choice: Choice): Map<string, number> =>
  new Map([
    ...Array.from({ length: UNITS }, (_, unit) => [unitTexture(unit), unit] as const),
    ...choice.userTextures.map(({ name }, i) => [name, UNITS + i] as const),
  ]);

function samplingUniforms({ sampled }: Choice, places: Map<string, number>): Map<string, Source> {
  const sources = new Map<string, Source>();
  const add = (name: string, refresh: Source["refresh"]): unknown =>
    sources.set(name, { dirty: Dirty.textures, values: new Float32Array(4), refresh });
  for (const [texture, at] of places) {
    if (!sampled[at]) continue;
    add(borderUniform(texture), (out) => out.set(sampled[at]!.border));
    add(detailUniform(texture), (out) => out.set(sampled[at]!.detail));
  }
  return sources;
}

export class ChosenProgram implements ActiveProgram {
  readonly program: Program;
  readonly inputs: ActiveProgram["inputs"];
  readonly hasFixedVertexStage: boolean;
  readonly writesPointSize: boolean;
  readonly hasFixedFragmentStage: boolean;
  readonly readsOnlyEyeSpace: boolean;
  readonly readsMaterials: boolean;
  readonly fogMode: ActiveProgram["fogMode"];
  readonly #copies: UniformCopy[];
  /** What each of the program's bindings has now. */
  readonly #bindings: (() => Resource | UniformBlock | undefined)[];

  constructor(gl: Context, choice: Choice, pixels?: PixelStages) {
    const fragment = fragmentModule(gl, choice);
    const modules = pixels
      ? pixelModules(pixels, fragment)
      : { vertex: withInvariantPosition(vertexModule(gl, choice, fragment)), fragment };
    const program = new LinkedProgram({ readers: [], writers: [gl.setup.writer], passes }, modules, {
      blockOf,
      lenient: true,
    });
    this.program = program;
    this.inputs = program.attributes.map(({ name, location }) => ({ slot: slotOf(name, choice.vertex)!, location }));
    this.hasFixedVertexStage = !choice.vertex;
    this.writesPointSize = modules.vertex.outputs.some(({ builtin }) => builtin === "point-size");
    this.hasFixedFragmentStage = !choice.fragment;
    this.readsOnlyEyeSpace =
      !choice.vertex && !choice.fragment && !program.uniforms.some(({ name }) => /Normal|ObjectPlane/.test(name));
    this.fogMode = fogModeOf(choice.fragment?.options);

    const { buffers } = program.createUniforms();
    const bufferAt = (binding: number): (typeof buffers)[number] => buffers.find((one) => one.binding === binding)!;
    const places = texturePlaces(choice);
    const ofTextures = samplingUniforms(choice, places);
    this.#copies = program.uniforms.map((uniform) => {
      const { name } = uniform;
      const values = pixels && pixelUniform(pixels, name);
      if (values) return new UniformCopy({ dirty: Dirty.all, values }, uniform, bufferAt(uniform.binding));
      const source =
        choice.vertex?.uniform(name) ??
        choice.fragment?.uniform(name) ??
        ofTextures.get(name) ??
        stateUniform(gl, name)!;
      return new UniformCopy(source, uniform, bufferAt(uniform.binding));
    });
    this.readsMaterials =
      !!(choice.vertex ?? choice.fragment) && this.#copies.some((one) => one.dirty & Dirty.material);
    this.#bindings = program.bindings.map(({ kind, name, samplerOf, binding }) => {
      const block = kind === "uniform-buffer" && gl.setup.drawer.createBlock(bufferAt(binding));
      if (block) return () => block;
      const at = places.get(samplerOf ?? name);
      if (at === undefined) return () => pixels!.resources[name];
      return kind === "sampler" ? () => choice.sampled[at]!.sampler : () => choice.sampled[at]!.view;
    });
  }

  bind(recorder: Recorder, dirty: number): void {
    const copies = this.#copies;
    for (let i = 0; i < copies.length; i++) if (copies[i].dirty & dirty) copies[i].update();
    if (!(dirty & (Dirty.textures | Dirty.program | Dirty.recorder))) return;
    for (let i = 0; i < this.#bindings.length; i++) recorder.bind(i, this.#bindings[i]());
  }
}
