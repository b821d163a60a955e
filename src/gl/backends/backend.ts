// What a context needs of one graphics API. Each is a module of its own, so a page loads only the one that it uses.
import type { Device, OpenOptions } from "../../device/device.ts";
import type { Writer } from "../../ir/module.ts";

export interface Backend {
  readonly name: "webgpu" | "webgl2";
  readonly writer: Writer;
  open(options: OpenOptions): Device;
}
