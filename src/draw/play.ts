// Gives a recorded pass to the device, in several parts if its draws read copies of the target.

import type { Rect, Texture } from "../device/device.ts";
import type { Batch } from "./batch.ts";
import { needsRewrite, rewrite } from "./indices.ts";
import { planParts, type Part } from "./overlap/plan.ts";
import { expand } from "./pulling.ts";
import type { Command, DrawRecord, RecordedPass } from "./records.ts";
import type { Waiting } from "./timeline.ts";
import { withFirstInstance } from "./uniforms.ts";

function playCommands({ device, shared }: Batch, commands: readonly Command[], start: number, end: number): void {
  const { counters } = shared;
  counters.passes++;
  try {
    for (let i = start; i < end; i++) {
      const command = commands[i];
      if (typeof command === "function") {
        command();
        continue;
      }
      device.draw(command);
      counters.draws++;
    }
  } finally {
    device.endPass();
  }
}

/** The textures that a pass's shaders read in place of its target. Each is right only where it has been copied to. */
class TargetCopies {
  readonly #batch: Batch;
  readonly #pass: RecordedPass;
  readonly #textures: Texture[] = [];

  constructor(batch: Batch, pass: RecordedPass) {
    this.#batch = batch;
    this.#pass = pass;
  }

  bindTo({ form, bindings }: DrawRecord): void {
    const { target } = this.#pass;
    for (const { position, index } of form.destinations) {
      this.#textures[index] ??= this.#batch.shared.scratch.texture(`copy ${index}`, {
        format: target.colorFormat(index),
        width: target.width,
        height: target.height,
        sampleCount: form.variant.bindings[position].layout.texture?.multisampled ? target.sampleCount : 1,
      });
      bindings.resources[position] = this.#textures[index].view;
    }
  }

  /** Brings the copies that some commands read up to date within a region. */
  update(commands: readonly Command[], region: Rect): void {
    const { device, shared } = this.#batch;
    let copied = 0;
    for (const command of commands) {
      if (typeof command === "function") continue;
      for (const { index } of command.form.destinations) {
        if (copied & (1 << index)) continue;
        copied |= 1 << index;
        shared.counters.pixelsCopied += device.copyTarget(this.#pass.target, index, region, this.#textures[index]);
        shared.counters.copies++;
      }
    }
  }
}

export function playPlainPass(batch: Batch, { target, clear, start, end, drawCount }: RecordedPass): void {
  batch.upload();
  batch.device.beginPass(target, clear, true, true);
  playCommands(batch, batch.commands, start, end);
  batch.shared.counters.methods.hardware += drawCount;
}

export function* playPass(batch: Batch, pass: RecordedPass): Waiting<void> {
  const { device } = batch;
  const { target, clear, start, end } = pass;
  const commands = batch.commands.slice(start, end);
  const copies = new TargetCopies(batch, pass);
  for (let i = 0; i < commands.length; i++) {
    const command = commands[i];
    if (typeof command === "function") continue;
    copies.bindTo(command);
    if (needsRewrite(batch, command)) commands[i] = yield* rewrite(batch, command);
  }
  const parts: Part[] = yield* planParts(batch, target, commands);
  // The first copy must see the clear.
  if (parts.length === 0 || (clear && parts[0].copy)) parts.unshift({ commands: [] });
  for (const { commands } of parts) {
    commands.forEach((draw, i) => {
      if (typeof draw !== "function")
        commands[i] = withFirstInstance(batch, draw.form.pulls ? expand(draw) : draw, target);
    });
  }
  batch.upload();
  parts.forEach(({ copy, commands }, i) => {
    if (copy) copies.update(commands, copy);
    device.beginPass(target, i === 0 ? clear : undefined, i === 0, i === parts.length - 1);
    playCommands(batch, commands, 0, commands.length);
  });
}
