// The runtime that `emcc-flags --no-shaders` links, which has no readers.
import type { Host } from "./host.ts";
import { createRuntime, type Runtime } from "./runtime.ts";

export default (host: Host): Runtime => createRuntime(host, undefined);
