// Runs the worker inside a frame that has no origin and no network. The frame keeps a script from the page, and the
// worker keeps an endless loop from freezing it.
import { element } from "../ui/dom.ts";
import { RETURNED, type Reply, type Request } from "./messages.ts";

const SCRIPT_SECONDS = 5;
/** Starting a device and compiling its shaders may be slow, and are not the script's doing. */
const DEVICE_SECONDS = 60;

/**
 * A worker from a data URL takes on the frame's policy, and is a secure context, which WebGPU needs. One from a blob is
 * not. Its code comes as a message, or each line of a stack trace would hold all of it.
 */
const FRAME = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; worker-src data:">
<script>
  onmessage = ({ source, data, ports }) => {
    if (source !== parent) return;
    const worker = new Worker("data:text/javascript,onmessage = ({ data }) => { onmessage = null; (0, eval)(data); }");
    worker.postMessage(data);
    worker.postMessage("port", ports);
  };
</script>`;

const endless = `The script was stopped, because it ran for ${SCRIPT_SECONDS} seconds at a stretch. Does it have an endless loop?`;

/** How long each wait may last, and what to say after that. */
const waits = {
  open: [DEVICE_SECONDS, "OpenGL did not start in the sandbox."],
  run: [SCRIPT_SECONDS, endless],
  frame: [SCRIPT_SECONDS, endless],
  [RETURNED]: [DEVICE_SECONDS, "The GPU did not finish the picture. Does a shader have an endless loop?"],
} as const;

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

  /** Gives nothing if the sandbox is closed first. */
  async function ask(request: Request): Promise<Reply | undefined> {
    await Promise.race([started, closed]);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const reply = new Promise<Reply>((resolve, reject) => {
      const wait = ([seconds, message]: readonly [number, string]) => {
        clearTimeout(timer);
        timer = setTimeout(() => reject(new Error(message)), 1000 * seconds);
      };
      port.onmessage = ({ data }) => (data === RETURNED ? wait(waits[RETURNED]) : resolve(data));
      wait(waits[request.kind]);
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
