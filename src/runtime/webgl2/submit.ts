import { intersect, isEmpty, type Rect } from "../../draw/overlap/hints.ts";
import { bindAttributes, bindBlocks, bindDefaults, bindOutput, bindTextures } from "./bind.ts";
import { callsFor, type Call } from "./calls.ts";
import type { Device } from "./device.ts";
import type { Draw, Setup } from "./draw.ts";
import { geometryOf, type Geometry } from "./geometry.ts";
import { oneCopy } from "./methods/one-copy.ts";
import { hardware } from "./methods/hardware.ts";
import { levels } from "./methods/levels.ts";
import { measured } from "./methods/measured.ts";
import type { Job } from "./methods/method.ts";
import { subDraws } from "./methods/sub-draws.ts";
import type { GlProgram } from "./programs.ts";
import { schedule, type CutJob } from "./schedule.ts";
import type { Target } from "./target.ts";

/** The cheapest first. */
const methods = [hardware, oneCopy, levels, measured, subDraws];

function jobFor(device: Device, draw: Draw): Job {
  const { setup, hint } = draw;
  let geometry: Geometry | undefined;
  return {
    draw,
    region: hint.region ? intersect(hint.region, setup.clip) : setup.clip,
    geometry: () => (geometry ??= geometryOf(device, draw)),
  };
}

function cutUp(device: Device, target: Target, jobs: readonly Job[]): CutJob[] {
  const cuts = new Map<Job, CutJob>();
  for (const method of methods) {
    const taken = method.take(
      jobs.filter((job) => !cuts.has(job)),
      target,
    );
    if (taken.length === 0) continue;
    method.cut(taken, device, target).forEach((parts, i) => cuts.set(taken[i], { ...parts, job: taken[i] }));
    device.counters.methods[method.name] += taken.length;
  }
  return jobs.map((job) => cuts.get(job)!);
}

/** Makes the calls, and sets only what differs from the last. */
class Issuer {
  readonly #device: Device;
  readonly #target: Target;
  #setup: Setup | undefined;
  #program: GlProgram | undefined;
  #firstInstance = -1;

  constructor(device: Device, target: Target) {
    this.#device = device;
    this.#target = target;
  }

  copy(targets: Iterable<number>, region: Rect): void {
    for (const index of targets) this.#target.copy(index, region);
    this.#setup = undefined;
  }

  draw({ draw: { setup, blocks }, mode, indices, start, count, firstInstance, instanceCount }: Call): void {
    const device = this.#device;
    const { gl } = device;
    if (setup !== this.#setup) {
      this.#program = device.program(setup.variant);
      this.#program.use(device.state);
      bindOutput(device, this.#target, setup);
      bindTextures(device, this.#target, setup);
    }
    if (setup !== this.#setup || firstInstance !== this.#firstInstance) {
      bindAttributes(device, setup, firstInstance);
      this.#program!.setFirstInstance(firstInstance);
    }
    this.#setup = setup;
    this.#firstInstance = firstInstance;
    bindBlocks(device, setup, blocks);

    device.counters.draws++;
    if (!indices) return gl.drawArraysInstanced(mode, start, count, instanceCount);
    device.vertexArray.indices(indices.buffer);
    gl.drawElementsInstanced(mode, count, indices.type, start, instanceCount);
  }
}

/** Draws a pass. Whatever can be refused is refused before the first pixel changes. */
export function submit(device: Device, target: Target, draws: readonly Draw[]): void {
  const { gl, state, counters } = device;
  const visible = draws.filter(({ count, instanceCount, setup }) => count * instanceCount > 0 && !isEmpty(setup.clip));
  if (visible.length === 0) return;
  for (const variant of new Set(visible.map(({ setup }) => setup.variant))) device.program(variant).check();

  bindDefaults(device);
  device.uniforms.upload(gl.UNIFORM_BUFFER, state.buffer(gl.UNIFORM_BUFFER));
  device.vertices.upload(gl.ARRAY_BUFFER, state.buffer(gl.ARRAY_BUFFER));
  const jobs = visible.map((draw) => jobFor(device, draw));
  const steps = schedule(cutUp(device, target, jobs), [0, 0, ...target.size]);
  const calls = steps.map(({ shares }) => shares.flatMap((share) => callsFor(share, device.indices)));
  device.indices.upload(gl.ELEMENT_ARRAY_BUFFER, device.vertexArray.indices);

  const issuer = new Issuer(device, target);
  steps.forEach(({ region, shares }, i) => {
    const reads = isEmpty(region) ? [] : shares.flatMap(({ cut }) => cut.job.draw.setup.reads);
    if (reads.length > 0) issuer.copy(new Set(reads), region);
    if (reads.length > 0 || i === 0) counters.passes++;
    for (const call of calls[i]) issuer.draw(call);
  });
}
