import type { Binding, Program, UniformValue, UniformValues } from "../../index.ts";
import type { Arena, BufferRange } from "./arena.ts";
import { autoLayouts, type GroupLayout } from "./layouts.ts";

/** What the pipelines of one program share: the values of its uniforms, and the layout that "auto" stands for. */
export class ProgramData {
  readonly bindings: readonly Binding[];
  readonly #device: GPUDevice;
  readonly #values: UniformValues;
  /** For each of the values' buffers. */
  readonly uniformBindings: readonly Binding[];
  readonly #views: readonly Uint8Array[];
  readonly #versions: number[];
  #autoLayouts?: readonly GroupLayout[];
  /** Where each buffer's present value lies in `#arena`. A change makes a new list, since draws keep the old one. */
  #ranges: readonly (BufferRange | undefined)[] = [];
  #arena?: Arena;
  #complete = false;

  constructor(device: GPUDevice, program: Program) {
    this.#device = device;
    this.bindings = program.bindings;
    this.#values = program.createUniforms();
    const { buffers } = this.#values;
    this.uniformBindings = buffers.map((buffer) =>
      this.bindings.find(({ group, binding }) => group === buffer.group && binding === buffer.binding)!,
    );
    this.#views = buffers.map(({ data }) => new Uint8Array(data));
    this.#versions = buffers.map(({ version }) => version);
  }

  get autoLayouts(): readonly GroupLayout[] {
    return (this.#autoLayouts ??= autoLayouts(this.#device, this.bindings));
  }

  /** Gives the buffer that holds the uniform, or nothing if the code does not use it. */
  set(name: string, value: UniformValue): Binding | undefined {
    this.#values.set(name, value);
    const { buffers } = this.#values;
    const index = buffers.findIndex(({ version }, i) => version !== this.#versions[i]);
    if (index < 0) return undefined;
    this.#versions[index] = buffers[index].version;
    this.#ranges = this.#ranges.map((range, i) => (i === index ? undefined : range));
    this.#complete = false;
    return this.uniformBindings[index];
  }

  /** The uniform buffers as they are now, for a draw to keep. */
  capture(arena: Arena): readonly BufferRange[] {
    if (!this.#complete || this.#arena !== arena) {
      const kept = this.#arena === arena ? this.#ranges : [];
      this.#ranges = this.#views.map((bytes, i) => kept[i] ?? arena.add(bytes));
      this.#arena = arena;
      this.#complete = true;
    }
    return this.#ranges as readonly BufferRange[];
  }
}
