import type { GlName, Module, Slot } from "../../ir/module.ts";
import type { Reference, TextureCall, Variable } from "../../ir/nodes.ts";
import type { SamplerType } from "../../ir/types.ts";
import type { Printer } from "../printer.ts";
import { samplerType } from "./textures.ts";

const slotOf = ({ resource }: Variable): Slot => ({ group: resource!.group!, binding: resource!.binding! });

const keyOf = (handle: Variable | undefined): string =>
  handle ? `${handle.resource!.group} ${handle.resource!.binding} ${handle.type.id}` : "";

/** Declares uniform blocks and combined samplers, and lists what a caller must look up to bind them. */
export class Resources {
  readonly glNames: GlName[];
  readonly #printer: Printer;
  readonly #module: Pick<Module, "stage" | "resources">;
  /** The sampler halves of GLSL's combined samplers, by the name of the texture half. */
  readonly #ownSamplers: ReadonlyMap<string | undefined, Variable>;

  constructor(printer: Printer, module: Pick<Module, "stage" | "resources">, below?: Resources) {
    this.glNames = below?.glNames.slice() ?? [];
    this.#printer = printer;
    this.#module = module;
    this.#ownSamplers = below
      ? below.#ownSamplers
      : new Map(module.resources.map((handle) => [handle.resource?.samplerOf, handle]));
  }

  /** Each stage has its own block, since blocks of one name would have to match in every type's name. */
  block(buffer: Variable, instance: string, members: string): string {
    const name = this.#printer.names.global(`${buffer.resource!.blockName ?? buffer.name}_${this.#module.stage}`);
    this.glNames.push({ name, ...slotOf(buffer) });
    return `layout(std140) uniform ${name} {\n${members}} ${instance};`;
  }

  /** The uniform for a call's texture and sampler. A call with no sampler borrows one if it can. */
  sampler(node: TextureCall): string {
    const { declarations } = this.#printer;
    const texture = (node.operands.texture as Reference).variable;
    const sampler = (node.operands.sampler as Reference | undefined)?.variable ?? this.#ownSamplers.get(texture.name);
    const key = `${keyOf(texture)}, ${keyOf(sampler)}`;
    const known = declarations.nameOf(key);
    if (known !== undefined) return known;

    const compares = (sampler?.type as SamplerType | undefined)?.comparison ?? false;
    const name = declarations.setName(key, this.#samplerName(texture, sampler));
    const alone = `${keyOf(texture)}, `;
    if (!compares && declarations.nameOf(alone) === undefined) declarations.setName(alone, name);
    declarations.resources.push(`uniform highp ${samplerType(node, compares)} ${name};`);
    this.glNames.push({ name, ...slotOf(texture), ...(sampler && { sampler: slotOf(sampler) }) });
    return name;
  }

  /** Uniforms of one name are one uniform in both stages, so a name must tell which pair it is. */
  #samplerName(texture: Variable, sampler: Variable | undefined): string {
    const isOwn = !sampler || sampler.resource!.samplerOf === texture.name;
    return isOwn
      ? this.#printer.globalName(texture)
      : this.#printer.names.global(`${texture.name}_with_${sampler.name}`);
  }
}
