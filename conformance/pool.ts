import { fork, type ChildProcess } from "node:child_process";
import type { Case, Outcome } from "./suite.ts";

export interface Batch {
  suite: string;
  cases: Case[];
}

/** Many times what a batch takes on a busy machine. */
const secondsPerBatch = 180;

/** Asks first, so that the process takes its browser with it. One that is stuck in a driver cannot answer. */
function stop(child: ChildProcess) {
  child.kill("SIGTERM");
  setTimeout(() => child.kill("SIGKILL"), 10_000).unref();
}

/** A process that runs batches. A shader can hang a software driver or crash it, and then only this is lost. */
class Worker {
  #child?: ChildProcess;

  /** The outcomes, or what became of the process. */
  run(batch: Batch): Promise<Outcome[] | string> {
    const child = (this.#child ??= fork(new URL("worker.ts", import.meta.url)));
    return new Promise((resolve) => {
      const timer = setTimeout(() => stop(child), secondsPerBatch * 1000);
      const onExit = (code: number | null, signal: string | null) => {
        this.#child = undefined;
        settle(child.killed ? `It ran for more than ${secondsPerBatch} s.` : `The process ended (${signal ?? code}).`);
      };
      const settle = (result: Outcome[] | string) => {
        clearTimeout(timer);
        child.off("exit", onExit).off("message", settle);
        resolve(result);
      };
      child.on("exit", onExit).on("message", settle).send(batch);
    });
  }

  close() {
    this.#child?.disconnect();
  }
}

/** Runs every batch. The cases of one that is lost are run again singly, to find the one at fault. */
export async function runBatches(
  batches: Batch[],
  workerCount: number,
  report: (batch: Batch, outcomes: Outcome[]) => void,
) {
  const queue = [...batches];
  async function drain(worker: Worker) {
    for (let batch = queue.shift(); batch; batch = queue.shift()) {
      const { suite, cases } = batch;
      const result = await worker.run(batch);
      if (typeof result !== "string") report(batch, result);
      else if (cases.length === 1) report(batch, [{ status: "crash", cause: result }]);
      else queue.unshift(...cases.map((one) => ({ suite, cases: [one] })));
    }
    worker.close();
  }
  await Promise.all(Array.from({ length: workerCount }, () => drain(new Worker())));
}
