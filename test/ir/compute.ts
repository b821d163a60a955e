import { partCount, partType, typeName } from "../../src/ir/types.ts";
import { floatToBits, scalarsOf } from "../../src/ir/values.ts";
import { checked, getDevice, idly } from "../support/webgpu.ts";

const CASES_PER_SHADER = 100;
const views = { f32: Float32Array, i32: Int32Array, u32: Uint32Array, bool: Uint32Array };

const partsOf = (type, each: (type, i: number) => string[] | string) =>
  Array.from({ length: partCount(type) }, (_, i) => each(partType(type), i)).flat();

async function runBatch(device: GPUDevice, cases): Promise<number[][]> {
  const words: number[] = [];
  const load = (type, numbers: number[]): string => {
    if (type.kind !== "scalar") return `${typeName(type)}(${partsOf(type, (part) => load(part, numbers))})`;
    const word = `data[${words.push(type.scalar === "f32" ? floatToBits(numbers.shift()) : numbers.shift()) - 1}]`;
    return type.scalar === "bool" ? `bool(${word})` : `bitcast<${type.scalar}>(${word})`;
  };
  const store = (type, text: string): string[] =>
    type.kind === "scalar"
      ? [`data[${words.push(0) - 1}] = ${type.scalar === "bool" ? "u32" : "bitcast<u32>"}(${text});`]
      : partsOf(type, (part, i) => store(part, `${text}[${i}]`));

  const starts: number[] = [];
  const blocks = cases.map(({ args, folded, print }) => {
    const result = print(...args.map(({ type, value }) => load(type, scalarsOf(value))));
    starts.push(words.length);
    return `{ let result = ${result}; ${store(folded.type, "result").join(" ")} }`;
  });
  const code = `@group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(1) fn main() { ${blocks.join("\n")} }`;

  const size = 4 * words.length;
  const data = device.createBuffer({
    size,
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
  });
  const readable = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  await checked(device, () => {
    device.queue.writeBuffer(data, 0, new Uint32Array(words));
    const pipeline = device.createComputePipeline({
      layout: "auto",
      compute: { module: device.createShaderModule({ code }) },
    });
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(
      0,
      device.createBindGroup({
        layout: pipeline.getBindGroupLayout(0),
        entries: [{ binding: 0, resource: { buffer: data } }],
      }),
    );
    pass.dispatchWorkgroups(1);
    pass.end();
    encoder.copyBufferToBuffer(data, 0, readable, 0, size);
    device.queue.submit([encoder.finish()]);
  });
  await idly(readable.mapAsync(GPUMapMode.READ));
  const bytes = readable.getMappedRange().slice(0);
  return cases.map(({ folded }, i) => [
    ...new views[folded.type.scalar](bytes, 4 * starts[i], scalarsOf(folded.value).length),
  ]);
}

/** Evaluates each case's WGSL on the device, with its arguments loaded from a buffer so that nothing is constant. */
export async function runOnGpu(cases): Promise<number[][]> {
  const device = await getDevice();
  const results = [];
  for (let i = 0; i < cases.length; i += CASES_PER_SHADER)
    results.push(...(await runBatch(device, cases.slice(i, i + CASES_PER_SHADER))));
  return results;
}
