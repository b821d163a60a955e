import { createProgram, type Target } from "../src/index.ts";
import type { Device } from "../src/api/webgpu/index.ts";
import { readTexture, untilDrawn } from "../test/support/webgpu.ts";
import { builds } from "./builds.ts";
import {
  BACKDROP,
  buildFor,
  scatter,
  spriteLayout,
  spriteShaders,
  type Frame,
  type SpriteScene,
  type Way,
} from "./sprites.ts";

const format = "rgba8unorm";
const overlay: Target = { format, blend: { mode: "overlay" } };
const sourceOver: Target = { format, blend: { mode: "src-over" } };

interface Stage {
  gpu: Device;
  scene: SpriteScene;
  target: GPUTexture;
  vertices: GPUBuffer;
  /** In rows from the top. */
  bounds: Float32Array;
}

const attachment = (view: GPUTextureView, loadOp: GPULoadOp): GPURenderPassDescriptor => ({
  colorAttachments: [{ view, loadOp, clearValue: [...BACKDROP], storeOp: "store" }],
});

/** What one would write without the runtime: raw calls that copy just the sprite's box before each sprite. */
function copyPerSprite({ gpu: { device }, scene, target, vertices, bounds }: Stage) {
  const variant = createProgram(spriteShaders(scene)).lower({ targets: [overlay] }, { target: "wgsl" });
  const stage = ({ code }: { code: string }) => ({ module: device.createShaderModule({ code }) });
  const pipeline = device.createRenderPipeline({
    layout: "auto",
    vertex: { ...stage(variant.vertex), buffers: [spriteLayout] },
    fragment: { ...stage(variant.fragment), targets: variant.targets },
  });
  const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING;
  const copy = device.createTexture({ format, size: [scene.width, scene.height], usage });
  const { group, binding } = variant.bindings.find(({ role }) => role === "destination")!;
  const entries = [{ binding, resource: copy.createView() }];
  const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries });
  const view = target.createView();

  return () => {
    const encoder = device.createCommandEncoder();
    encoder.beginRenderPass(attachment(view, "clear")).end();
    for (let i = 0; i < scene.count; i++) {
      const origin = [bounds[4 * i], bounds[4 * i + 1]];
      encoder.copyTextureToTexture({ texture: target, origin }, { texture: copy, origin }, [scene.size, scene.size]);
      const pass = encoder.beginRenderPass(attachment(view, "load"));
      pass.setPipeline(pipeline);
      pass.setBindGroup(group, bindGroup);
      pass.setVertexBuffer(0, vertices);
      pass.draw(6, 1, 6 * i);
      pass.end();
    }
    device.queue.submit([encoder.finish()]);
  };
}

function oneDraw({ gpu, scene, target, vertices, bounds }: Stage, way: Way) {
  const state = { targets: [way === "hardware source-over" ? sourceOver : overlay] };
  const pipeline = gpu.createRenderPipeline({
    program: spriteShaders(scene),
    state,
    vertex: { buffers: [spriteLayout] },
  });
  const view = target.createView();

  return () => {
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginRenderPass(attachment(view, "clear"));
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, vertices);
    if (way.startsWith("with bounds")) pass.setOverlap({ bounds, primitivesPerBox: 2 });
    pass.draw(6 * scene.count);
    pass.end();
    gpu.queue.submit([encoder.finish()]);
  };
}

export function webGpuFrame(device: GPUDevice, scene: SpriteScene, way: Way): Frame {
  const gpu = builds[buildFor(way)].module.wrapDevice(device);
  const sprites = scatter(scene);
  const vertices = gpu.createBuffer({
    size: sprites.vertices.byteLength,
    usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST,
  });
  gpu.queue.writeBuffer(vertices, 0, sprites.vertices);
  const target = gpu.createTexture({
    format,
    size: [scene.width, scene.height],
    usage: GPUTextureUsage.RENDER_ATTACHMENT,
  });
  const bounds = sprites.bounds.map((value, i) => (i % 4 === 1 ? scene.height - scene.size - value : value));
  const stage = { gpu, scene, target, vertices, bounds };
  const isRaw = way === "a copy per sprite";
  const submit = isRaw ? copyPerSprite(stage) : oneDraw(stage, way);

  return {
    async draw() {
      gpu.resetCounters();
      submit();
      await untilDrawn(gpu);
    },
    async inspect() {
      const pixels = new Uint8Array(await readTexture(device, target));
      if (isRaw) return { passes: scene.count + 1, method: "raw calls", pixels };
      const [method] = Object.entries(gpu.counters.methods).find(([, draws]) => draws > 0)!;
      return { passes: gpu.counters.passes, method, bytes: gpu.scratchBytes, pixels };
    },
    destroy: () => [gpu, vertices, target].forEach((each) => each.destroy()),
  };
}
