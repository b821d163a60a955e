import { afterAll, afterEach } from "vitest";
import { closeHosts } from "./lifetime.ts";
import { throwUncapturedErrors } from "./webgpu.ts";

afterEach(throwUncapturedErrors);
afterAll(closeHosts);
