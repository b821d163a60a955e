// The runtime that `emcc-flags` links.
import { readers } from "../../gl/shaders/readers.ts";
import type { Host } from "./host.ts";
import { createRuntime, type Runtime } from "./runtime.ts";

export default (host: Host): Runtime => createRuntime(host, readers);
