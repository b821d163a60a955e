// Holds the plugin to the development server's `server.fs` rules. A browser can ask for any id, and both lowered code
// and error pages show what a file holds.
import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isFileLoadingAllowed, normalizePath, type Environment } from "vite";

/** Gives a function that throws for a file that `?raw` could not read. As for `?raw`, builds and SSR have no limit. */
export function accessCheckFor({ mode, config }: Environment): ((path: string) => void) | undefined {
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
