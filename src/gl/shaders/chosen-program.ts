// The program of one choice, with the memory of its uniforms and the places of its textures.
import type { Recorder, UniformBlock } from "../../draw/api.ts";
import { unitTexture } from "../../fixed/fragment.ts";
import { UNITS } from "../../fixed/keys.ts";
import { borderUniform, detailUniform } from "../../fixed/sampling.ts";
import { programOf } from "../../internal.ts";
import type { Program } from "../../program/api.ts";
import type { Context } from "../context.ts";
import { glPasses } from "../draw/passes.ts";
import type { ActiveProgram } from "../draw/stages.ts";
import { Dirty } from "../state/dirty.ts";
import { slotOf } from "./attributes.ts";
import type { Choice } from "./choice.ts";
import { fragmentModule, vertexModule } from "./modules.ts";
import { stateUniform, type Source } from "./state-uniforms.ts";
import { UniformCopy } from "./uniform-copy.ts";
import { fogModeOf } from "./user-stage.ts";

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
  readonly hasFixedFragmentStage: boolean;
  readonly fogMode: ActiveProgram["fogMode"];
  readonly #sampled: Choice["sampled"];
  readonly #copies: UniformCopy[];
  /** For each of the program's bindings: a block, or the position in `#sampled` of a texture or a sampler. */
  readonly #bindings: { block: UniformBlock | undefined; at: number; isSampler: boolean }[];

  constructor(gl: Context, choice: Choice) {
    const fragment = fragmentModule(gl, choice);
    const modules = { vertex: vertexModule(gl, choice, fragment), fragment };
    const program = programOf(modules, gl.setup.writer, { blockOf, lenient: true, passes: glPasses });
    this.program = program;
    this.inputs = program.attributes.map(({ name, location }) => ({ slot: slotOf(name, choice.vertex)!, location }));
    this.hasFixedVertexStage = !choice.vertex;
    this.hasFixedFragmentStage = !choice.fragment;
    this.fogMode = fogModeOf(choice.fragment?.options);
    this.#sampled = choice.sampled;

    const { buffers } = program.createUniforms();
    const bufferAt = (binding: number): (typeof buffers)[number] => buffers.find((one) => one.binding === binding)!;
    const places = texturePlaces(choice);
    const ofTextures = samplingUniforms(choice, places);
    this.#copies = program.uniforms.map((uniform) => {
      const { name } = uniform;
      const source =
        choice.vertex?.uniform(name) ?? choice.fragment?.uniform(name) ?? ofTextures.get(name) ?? stateUniform(gl, name)!;
      return new UniformCopy(source, uniform, bufferAt(uniform.binding));
    });
    this.#bindings = program.bindings.map(({ kind, name, samplerOf, binding }) => ({
      block: kind === "uniform-buffer" ? gl.setup.drawer.createBlock(bufferAt(binding)) : undefined,
      at: places.get(samplerOf ?? name) ?? 0,
      isSampler: kind === "sampler",
    }));
  }

  bind(recorder: Recorder, dirty: number): void {
    const copies = this.#copies;
    for (let i = 0; i < copies.length; i++) if (copies[i].dirty & dirty) copies[i].update();
    if (!(dirty & (Dirty.textures | Dirty.program | Dirty.recorder))) return;
    for (let i = 0; i < this.#bindings.length; i++) {
      const { block, at, isSampler } = this.#bindings[i];
      recorder.bind(i, block ?? (isSampler ? this.#sampled[at]!.sampler : this.#sampled[at]!.view));
    }
  }
}
