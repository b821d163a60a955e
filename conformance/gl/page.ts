// The page's half of a run: starts the host afresh for one test, and gathers what it prints.

interface Test {
  backend: string;
  args: string[];
  /** By path in the program's file system. */
  files: Record<string, Uint8Array>;
}

interface HostModule {
  FS: { mkdirTree(path: string): void; writeFile(path: string, bytes: Uint8Array): void };
  ENV: Record<string, string>;
  destroyGl?(): void;
}

declare const createHost: (settings: object) => Promise<HostModule>;

const LOG_LIMIT = 2000;

let host: WebAssembly.Module;

export async function load(scripts: string[], wasm: Uint8Array<ArrayBuffer>) {
  for (const text of scripts) document.head.append(Object.assign(document.createElement("script"), { text }));
  host = await WebAssembly.compile(wasm);
}

export async function run({ backend, args, files }: Test): Promise<string> {
  const log: string[] = [];
  const canvas = document.body.appendChild(document.createElement("canvas"));
  let module: HostModule | undefined;
  await new Promise<void>((end) => {
    const print = (line: string) => {
      if (log.length < LOG_LIMIT || line.includes("PIGLIT:")) log.push(line);
      if (line.includes('PIGLIT: {"result"')) end();
    };
    const crash = (error: unknown) => {
      log.push(`Crashed: ${(error instanceof Error && error.stack) || error}`);
      end();
    };
    onerror = (message, _file, _line, _column, error) => crash(error ?? message);
    onunhandledrejection = ({ reason }) => crash(reason);
    console.warn = console.error = (...words) => print(words.join(" "));
    function prepare(started: HostModule) {
      module = started;
      started.ENV.PIGLIT_SOURCE_DIR = "/";
      for (const [path, bytes] of Object.entries(files)) {
        started.FS.mkdirTree(path.replace(/[^/]*$/, ""));
        started.FS.writeFile(path, bytes);
      }
    }
    createHost({
      canvas,
      arguments: args,
      unfixed: { backend, debug: true },
      print,
      printErr: print,
      preRun: [prepare],
      quit: (status: number, thrown: Error) => {
        if (thrown.name === "ExitStatus") crash(`It exited with status ${status}.`);
        else crash(thrown);
        throw thrown;
      },
      instantiateWasm(imports: WebAssembly.Imports, done: (...result: unknown[]) => void) {
        WebAssembly.instantiate(host, imports).then((instance) => done(instance, host), crash);
        return {};
      },
    }).catch(crash);
  });
  module?.destroyGl?.();
  canvas.remove();
  const result = log.findIndex((line) => line.includes('PIGLIT: {"result"'));
  return log.slice(0, result < 0 ? undefined : result + 1).join("\n");
}
