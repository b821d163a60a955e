import { arrayTypes, levelSize, type Job, type JobTexture, type Numbers } from "./job.ts";
import { checked, readTexture, uploadTexture } from "./webgpu.ts";

const vertexTypes: Record<string, string> = { f32: "float32", f16: "float32", i32: "sint32", u32: "uint32" };

/** Draws with raw WebGPU calls, and gives each target's stored values. */
export function runOnWebGpu(device: GPUDevice, job: Job): Promise<(Numbers | null)[]> {
  return checked(device, () => {
    const { width, height } = job;
    const targets = job.targets.map((target) => target && uploadTexture(device, { ...target, width, height }));
    const groups = createBindGroups(device, job);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: targets.map((view) => view && { view: view.createView(), loadOp: "load", storeOp: "store" }),
    });
    const bindGroupLayouts = groups.map(({ layout }) => layout);
    pass.setPipeline(createPipeline(device, job, device.createPipelineLayout({ bindGroupLayouts })));
    pass.setBlendConstant([...job.blendConstant]);
    groups.forEach(({ group }, index) => pass.setBindGroup(index, group));
    if (!job.draw.buffers) {
      job.attributes.forEach(({ data }, slot) => pass.setVertexBuffer(slot, createBuffer(device, data)));
    }
    pass.draw(job.vertexCount, job.instanceCount);
    pass.end();
    device.queue.submit([encoder.finish()]);

    const read = async (texture: GPUTexture | null, index: number) =>
      texture && new arrayTypes[job.targets[index]!.format](await readTexture(device, texture));
    return Promise.all(targets.map(read));
  });
}

function createPipeline(device: GPUDevice, job: Job, layout: GPUPipelineLayout) {
  const stage = ({ code, entryPoint }: Job["vertex"]) => ({ module: device.createShaderModule({ code }), entryPoint });
  const packed = job.attributes.map(({ scalar, components, location }) => {
    const format = (vertexTypes[scalar] + (components > 1 ? `x${components}` : "")) as GPUVertexFormat;
    return { arrayStride: 4 * components, attributes: [{ format, offset: 0, shaderLocation: location }] };
  });
  return device.createRenderPipeline({
    layout,
    vertex: { ...stage(job.vertex), buffers: [...(job.draw.buffers ?? packed)] },
    fragment: { ...stage(job.fragment), targets: job.targets.map((target) => target && target.state) },
    primitive: { topology: job.draw.topology, frontFace: job.draw.swapFrontFace ? "cw" : "ccw" },
  });
}

function createBindGroups(device: GPUDevice, { resources }: Job) {
  const length = Math.max(0, ...resources.map(({ group }) => group + 1));
  return Array.from({ length }, (_, index) => {
    const members = resources.filter(({ group }) => group === index);
    const layout = device.createBindGroupLayout({ entries: members.map((member) => member.layout) });
    const entries = members.map((member) => ({ binding: member.binding, resource: createResource(device, member) }));
    return { layout, group: device.createBindGroup({ layout, entries }) };
  });
}

function createResource(device: GPUDevice, { bytes, texture, layout }: Job["resources"][number]): GPUBindingResource {
  if (bytes) return { buffer: createBuffer(device, bytes) };
  if (layout.sampler) return device.createSampler(texture?.sampler);
  const dimension = layout.texture?.viewDimension ?? "2d";
  return createTexture(device, texture!, dimension).createView({ dimension });
}

function createBuffer(device: GPUDevice, data: Numbers) {
  const { VERTEX, UNIFORM, STORAGE, COPY_DST } = GPUBufferUsage;
  const buffer = device.createBuffer({ size: data.byteLength, usage: VERTEX | UNIFORM | STORAGE | COPY_DST });
  device.queue.writeBuffer(buffer, 0, data as GPUAllowSharedBufferSource);
  return buffer;
}

export function createTexture(device: GPUDevice, source: JobTexture, view: GPUTextureViewDimension) {
  const levels = [source.data, ...(source.mipmaps ?? [])];
  const texture = device.createTexture({
    format: source.format,
    dimension: view === "1d" || view === "3d" ? view : "2d",
    size: levelSize(source, 0, false),
    mipLevelCount: levels.length,
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  levels.forEach((data, mipLevel) => {
    const size = levelSize(source, mipLevel, view === "3d");
    const layout = { bytesPerRow: data.byteLength / (size[1] * size[2]), rowsPerImage: size[1] };
    device.queue.writeTexture({ texture, mipLevel }, data as GPUAllowSharedBufferSource, layout, size);
  });
  return texture;
}
