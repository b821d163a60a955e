import { createProgram, type State, type Variant } from "unfixed";
import { canvas, requestAdapter } from "../page.ts";
import { sunset } from "../sunset.ts";

const dots = createProgram({
  vertex: `#version 120
    attribute vec3 spot; // x, y and size, in pixels
    void main() {
      gl_Position = vec4(spot.xy / vec2(320.0, 200.0) - 1.0, 0.0, 1.0);
      gl_PointSize = spot.z;
      gl_FrontColor = vec4(0.6 + 0.4 * cos(spot.x / 100.0 + vec3(0.0, 2.1, 4.2)), 1.0);
    }`,
  fragment: `#version 120
    void main() { gl_FragColor = gl_Color * (1.0 - smoothstep(0.46, 0.5, distance(gl_PointCoord, vec2(0.5)))); }`,
});

const device = await (await requestAdapter()).requestDevice();
const format = navigator.gpu.getPreferredCanvasFormat();
const context = canvas.getContext("webgpu")!;
context.configure({ device, format, usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC });

const state: State = { targets: [{ format, blend: { mode: "overlay" } }] };
const variant = dots.lower(state, { target: "wgsl", topology: "point-list" });

function createBuffer(data: ArrayBufferView<ArrayBuffer>, usage: number) {
  const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return { buffer };
}

// The variant reads one copy of the canvas, so it is exact only because these points do not overlap.
const spots = Array.from({ length: 160 }, (_, i) => {
  const [x, y] = [20 + 40 * (i % 16), 20 + 40 * Math.floor(i / 16)];
  return [x, y, 27 + 11 * Math.sin((x + y) / 70)];
});
const copy = device.createTexture({
  size: canvas,
  format,
  usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
});

/** Each binding that lowering added says by its role what it takes. */
function resourceFor(role: string | undefined, variant: Variant, state: State): GPUBindingResource {
  if (role === "destination") return copy.createView();
  if (role === "vertex-buffer") return createBuffer(new Float32Array(spots.flat()), GPUBufferUsage.STORAGE);
  const uniforms = new Uint8Array(variant.uniformSize);
  variant.writeUniforms(uniforms, state, { targetSize: canvas });
  return createBuffer(uniforms, GPUBufferUsage.UNIFORM);
}

function draw(encoder: GPUCommandEncoder, variant: Variant<"wgsl">, state: State, vertexCount: number) {
  // These shaders bind nothing of their own, so all that lowering added is in group 0.
  const { vertex, fragment, bindings, targets } = variant;
  const layout = device.createBindGroupLayout({ entries: bindings.map(({ layout }) => layout) });
  const entries = bindings.map(({ binding, role }) => ({ binding, resource: resourceFor(role, variant, state) }));
  const pipeline = device.createRenderPipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    vertex: { module: device.createShaderModule({ code: vertex.code }) },
    fragment: { module: device.createShaderModule({ code: fragment.code }), targets },
    primitive: { topology: variant.draw.topology },
  });
  const view = context.getCurrentTexture().createView();
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "load", storeOp: "store" }] });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
  pass.draw(vertexCount * variant.draw.verticesPerVertex);
  pass.end();
}

const opaque: State = { targets: [{ format }] };
const encoder = device.createCommandEncoder();
draw(encoder, createProgram(sunset).lower(opaque, { target: "wgsl" }), opaque, 3);
encoder.copyTextureToTexture({ texture: context.getCurrentTexture() }, { texture: copy }, canvas);
draw(encoder, variant, state, spots.length);
device.queue.submit([encoder.finish()]);
