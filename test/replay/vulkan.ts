import { createProgram, type Program, type State } from "../../src/index.ts";
import type { Backend, PixelGroup } from "./backend.ts";
import { layoutOf, packPixels, unpackPixels, wideFormat } from "./texels.ts";
import { openVulkan } from "./vulkan-device.ts";

const vertex = `#version 330
  void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;

/** Outputs the row that each of its textures holds. */
function rowProgram({ format, src1 }: PixelGroup): Program {
  const prefix = { uint: "u", sint: "i" }[layoutOf(format).kind as string] ?? "";
  const sources = src1 ? ["src", "src1"] : ["src"];
  const declarations = sources.map(
    (name, i) => `uniform ${prefix}sampler2D ${name};
      layout(location = 0${src1 ? `, index = ${i}` : ""}) out ${prefix}vec4 color${i};`,
  );
  const statements = sources.map((name, i) => `color${i} = texelFetch(${name}, ivec2(gl_FragCoord.x, 0), 0);`);
  const fragment = `#version 330\n${declarations.join("\n")}\nvoid main() { ${statements.join(" ")} }`;
  return createProgram({ vertex, fragment });
}

/** Vulkan's 16-bit formats, named as texels.ts names them: from the lowest bits up. */
const memoryOrders: Record<string, string> = {
  rgb565unorm: "b5g6r5unorm",
  rgb5a1unorm: "bgr5a1unorm",
  rgba4unorm: "abgr4unorm",
};

/** What tells the planner that the optional formats blend. Vulkan says so for each format. */
const blendFeatures = ["texture-formats-tier1", "float32-blendable"];

/** Replays pixel files through SPIR-V, reading the destination as an input attachment. */
export async function open({ native }: { native: boolean }): Promise<Backend> {
  const vulkan = await openVulkan();

  async function drawCase(group: PixelGroup, program: Program, recorded: State) {
    const { format, dst } = group;
    const wide = wideFormat(format);
    const attachment = vulkan.renders(format) ? format : wide;
    const targets = recorded.targets.map((target) =>
      target && attachment !== format ? { ...target, storedAs: wide } : target,
    );
    const state = { ...recorded, targets };
    const variant = program.lower(state, {
      target: "spirv",
      native: native && vulkan.blends(attachment),
      features: [...vulkan.features, ...blendFeatures],
      destination: "input-attachment",
    });

    const [width, height] = [group.src.length, 1];
    const bytes = new Uint8Array(variant.uniformSize);
    if (bytes.length > 0) variant.writeUniforms(bytes, state, { targetSize: [width, height] });
    const row = (name: string) => packPixels(name === "src1" ? group.src1! : group.src, wide);
    const layouts = (attachment === format ? [memoryOrders[format] ?? format] : [format, wide]) as [string, string?];
    const result = await vulkan.run({
      ...variant,
      width,
      height,
      targets: [{ state: variant.targets[0]!, format: attachment, data: packPixels(dst, ...layouts) }],
      blendConstant: state.blendConstant ?? [0, 0, 0, 0],
      vertexCount: 3,
      instanceCount: 1,
      attributes: [],
      resources: variant.bindings.map((binding) =>
        binding.added
          ? { ...binding, bytes }
          : { ...binding, texture: { format: wide, width, height, data: row(binding.name) } },
      ),
    });
    return unpackPixels(result.targets[0] as Uint8Array, ...layouts);
  }

  return {
    drawPixels(group) {
      const program = rowProgram(group);
      return Promise.all(group.cases.map(({ state }) => drawCase(group, program, state)));
    },
    close: vulkan.close,
  };
}
