// Holds the plugin to the development server's `server.fs` rules. A browser can ask for any id, and both lowered code
// and error pages show what a file holds.
import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
// A version that is too old must get as far as the message below, which a named import would prevent.
import * as vite from "vite";
import { failField } from "../../base/error.ts";

const { isFileLoadingAllowed, normalizePath, version } = vite;

export function requireViteVersion(): void {
  if (!isFileLoadingAllowed) failField("vite", "", `unfixed/vite needs Vite 6 or later, and this is ${version}.`);
}

/** Gives a function that throws for a file that `?raw` could not read. As for `?raw`, builds and SSR have no limit. */
export function accessCheckFor({ mode, config }: vite.Environment): ((path: string) => void) | undefined {
  if (mode !== "dev" || config.consumer !== "client") return undefined;
  return (path) => {
    const followsLinks = !config.resolve.preserveSymlinks && existsSync(path);
    const names = [resolve(path), ...(followsLinks ? [realpathSync.native(path)] : [])].map(normalizePath);
    const id = names.find((name) => !isFileLoadingAllowed(config, name));
    if (id === undefined) return;
    // The server answers an error with this code as it answers its own refusals.
    throw Object.assign(new Error(`server.fs does not let the server read "${id}".`), { code: "ERR_DENIED_ID", id });
  };
}
