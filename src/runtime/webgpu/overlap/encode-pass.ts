import { failField } from "../../../internal.ts";
import { isCall, readsDestination, type Command, type Draw } from "../commands.ts";
import { isUnsettled, settle } from "../geometry.ts";
import { PassWriter } from "../pass-writer.ts";
import type { Pass } from "../pass.ts";
import type { Submission } from "../submission.ts";
import type { Waiting } from "../timeline.ts";
import { hardware } from "./hardware.ts";
import { levels } from "./levels.ts";
import { lists } from "./lists.ts";
import { measured } from "./measured.ts";
import type { OverlapMethod } from "./method.ts";
import { hasNoOverlap, oneCopy } from "./one-copy.ts";
import { subDraws } from "./sub-draws.ts";

/** A draw takes the first that accepts it. */
const methods: readonly OverlapMethod[] = [levels, hardware, oneCopy, measured, lists, subDraws];

function checkDivisible(draw: Draw): void {
  if (!readsDestination(draw) || !draw.shading.numbersPrimitives || hasNoOverlap(draw)) return;
  const problem =
    "This draw reads the destination, so it is drawn in parts, and each would count primitive_index from 0.";
  failField("pass", "", `${problem} Promise that nothing overlaps, or pass the number as an attribute.`);
}

function* chooseMethods(draws: readonly Draw[], writer: PassWriter): Waiting<Map<Draw, OverlapMethod>> {
  const chosen = new Map<Draw, OverlapMethod>();
  for (const method of methods) {
    const accepted = draws.filter((draw) => !chosen.has(draw) && method.accepts(draw, writer));
    const refused = new Set(method.prepare && (yield* method.prepare(accepted, writer)));
    for (const draw of accepted) if (!refused.has(draw)) chosen.set(draw, method);
  }
  return chosen;
}

function* encodeWithSplits(commands: readonly Command[], writer: PassWriter): Waiting<void> {
  const draws = commands.filter((command): command is Draw => !isCall(command));
  draws.forEach(checkDivisible);
  const chosen = yield* chooseMethods(draws, writer);

  for (let start = 0, end = 1; start < commands.length; start = end++) {
    const method = chosen.get(commands[start] as Draw);
    if (!method) {
      writer.add(commands[start]);
      continue;
    }
    while (chosen.get(commands[end] as Draw) === method) end++;
    method.encode(commands.slice(start, end) as Draw[], writer);
    writer.submission.runtime.counters.methods[method.name] += end - start;
  }
}

export function* encodePass(submission: Submission, pass: Pass): Waiting<void> {
  const { attachments, commands } = pass;
  const writer = new PassWriter(submission, attachments);
  if (pass.isPlain) {
    writer.endWith(commands);
    submission.runtime.counters.methods.hardware += pass.drawCount;
    return;
  }

  const settled: Command[] = [];
  for (const command of commands) {
    settled.push(!isCall(command) && isUnsettled(command) ? yield* settle(submission, command) : command);
  }
  yield* encodeWithSplits(settled, writer);
  writer.endWith([]);
}
