// Runs the worker inside a frame that has no origin and no network. The frame keeps a script from the page, and the
// worker keeps an endless loop from freezing it.
import { element } from "../ui/dom.ts";
import type { Reply, Request } from "./messages.ts";

const PATIENCE_SECONDS = 5;

/** A worker that is made from a blob takes on the frame's policy. */
const FRAME = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; worker-src blob:">
<script>
  onmessage = ({ source, data, ports }) => {
    if (source === parent) new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" }))).postMessage(0, ports);
  };
</script>`;

const tooSlow: Record<Request["kind"], string> = {
  open: "OpenGL did not start in the sandbox.",
  run: `The script was stopped, because it was still running after ${PATIENCE_SECONDS} seconds. Does it have an endless loop?`,
  frame: `The script was stopped, because one frame took more than ${PATIENCE_SECONDS} seconds. Does it have an endless loop?`,
};

export function createSandbox() {
  const { port1: port, port2: workersPort } = new MessageChannel();
  const frame = element("iframe", { hidden: true, srcdoc: FRAME });
  frame.sandbox.add("allow-scripts");
  const loaded = new Promise((resolve) => frame.addEventListener("load", resolve));
  document.body.append(frame);
  const started = Promise.all([import("virtual:worker-text"), loaded]).then(([text]) =>
    frame.contentWindow?.postMessage(text.default, "*", [workersPort]),
  );
  let onClose: (nothing: undefined) => void;
  const closed = new Promise<undefined>((resolve) => (onClose = resolve));

  /** Removing the frame ends its worker, even in the middle of a loop. */
  function close() {
    frame.remove();
    port.close();
    onClose(undefined);
  }

  /** Gives nothing if the sandbox is closed first. Starting a device may be slow, and is not the script's doing. */
  async function ask(request: Request): Promise<Reply | undefined> {
    await Promise.race([started, closed]);
    let timer;
    const reply = new Promise<Reply>((resolve, reject) => {
      port.onmessage = ({ data }) => resolve(data);
      const seconds = request.kind === "open" ? 12 * PATIENCE_SECONDS : PATIENCE_SECONDS;
      timer = setTimeout(() => reject(new Error(tooSlow[request.kind])), 1000 * seconds);
    });
    port.postMessage(request);
    try {
      return await Promise.race([closed, reply]);
    } finally {
      clearTimeout(timer);
    }
  }

  return { ask, close };
}

export type Sandbox = ReturnType<typeof createSandbox>;
