// Draws a program over the backdrop, with every input that it asks for.
import type { Binding, Program } from "unfixed";
import type { RenderPass } from "unfixed/webgl2";
import { defaultSettings, SIZE, stateOf, type Sketch } from "../sketch.ts";
import { constantOf, feedOf, vertexLayoutOf } from "./attributes.ts";
import type { Backend } from "./backend.ts";
import { drawLetters } from "./bitmap-text.ts";
import { geometries, geometryNamed, topologyOf } from "./geometry.ts";
import type { Pictures } from "./pictures.ts";
import { presets } from "./presets.ts";
import { readProgram } from "./program.ts";
import { sourceOf, texelsFor, unavailableKind } from "./textures.ts";
import { textOf, valueOf, type Live } from "./uniforms.ts";
import { openWebGl2 } from "./webgl2.ts";
import { openWebGpu } from "./webgpu.ts";

export interface Scene extends Pick<Sketch, "settings" | "inputs"> {
  /** With none, there is only the backdrop. */
  program?: Program;
  pictures: Pictures;
  live: Live;
}

/** Draws the image, as it is, over the whole target. */
export const imageProgram = readProgram("", presets["Blend mode"].fragment).program;

/** A page's pixels are not premultiplied. */
function imageDataOf(pixels: Uint8Array) {
  const data = new Uint8ClampedArray(pixels);
  for (let alpha = 3; alpha < data.length; alpha += 4) {
    if (data[alpha] === 255) continue;
    for (let i = alpha - 3; i < alpha; i++) data[i] *= 255 / data[alpha];
  }
  return new ImageData(data, SIZE, SIZE);
}

function createRenderer(backend: Backend) {
  const buffers = new Map(Object.values(geometries).map((geometry) => [geometry, backend.buffer(geometry.data)]));
  const [linear, nearest, comparison] = (["linear", "nearest", "comparison"] as const).map(backend.sampler);
  const textures = new Map<string, ReturnType<Backend["texture"]>>();
  let texturesFrom: Pictures | undefined;

  function textureFor(binding: Binding, { inputs, pictures }: Scene) {
    if (pictures !== texturesFrom) {
      textures.forEach((texture) => texture.destroy());
      textures.clear();
      texturesFrom = pictures;
    }
    const [layout, source] = [binding.layout.texture!, sourceOf(binding, inputs)];
    const key = `${layout.sampleType} ${layout.viewDimension} ${source}`;
    if (!textures.has(key)) textures.set(key, backend.texture(texelsFor(layout, source, pictures)));
    return textures.get(key)!.handle;
  }

  function samplerFor(binding: Binding | undefined, { settings }: Scene) {
    const type = binding?.layout.sampler!.type;
    return type === "comparison" ? comparison : type === "filtering" && settings.filter !== "sharp" ? linear : nearest;
  }

  function setInputs(pass: RenderPass, program: Program, scene: Scene) {
    for (const binding of program.bindings) {
      const { name, kind, samplerOf } = binding;
      const ownSampler = program.bindings.find((other) => other.samplerOf === name);
      if (kind === "texture") pass.setTexture(name, textureFor(binding, scene), samplerFor(ownSampler, scene));
      if (kind === "sampler" && !samplerOf) pass.setSampler(name, samplerFor(binding, scene));
    }
    for (const uniform of program.uniforms)
      pass.setUniform(uniform.name, valueOf(uniform, textOf(uniform, scene.inputs), scene.live));
    for (const attribute of program.attributes) {
      if (feedOf(attribute, program, scene.inputs) === "constant")
        pass.setConstantAttribute(attribute.name, constantOf(attribute));
    }
  }

  function record(pass: RenderPass, program: Program, scene: Scene) {
    const { settings, inputs } = scene;
    const geometry = geometryNamed(settings.geometry);
    pass.setPipeline(
      backend.gpu.createRenderPipeline({
        program,
        state: stateOf(settings),
        vertex: { buffers: [vertexLayoutOf(program, inputs)] },
        primitive: { topology: topologyOf(settings.geometry) },
      }),
    );
    setInputs(pass, program, scene);
    if (!geometry) return drawLetters(pass, program);
    pass.setVertexBuffer(0, buffers.get(geometry)!);
    pass.draw(geometry.count);
  }

  async function draw(scene: Scene): Promise<ImageData> {
    const { program, settings } = scene;
    const missing = program?.bindings.find(unavailableKind);
    if (missing)
      throw new Error(
        `The page cannot draw this: ${missing.name} is ${unavailableKind(missing)}, and it has none to bind.`,
      );
    const backdrop = {
      settings: { ...defaultSettings, filter: settings.filter },
      inputs: { "texture image": "backdrop" },
    };
    const frame = backend.frame((pass) => {
      record(pass, imageProgram, { ...scene, ...backdrop });
      if (program) record(pass, program, scene);
    });
    const checkDevice = () => {
      if (backend.isLost())
        throw new Error(
          `The ${backend.name} device was lost, which an endless loop in a shader can cause. The next change tries again.`,
        );
    };
    return imageDataOf(await frame.finally(checkDevice));
  }

  return { name: backend.name, isLost: backend.isLost, draw };
}

export type Renderer = ReturnType<typeof createRenderer>;

const renderers = new Map<string, Renderer>();

/** WebGL2 stands in where WebGPU gives no device. A renderer is kept until its device is lost. */
export async function rendererFor(api: string): Promise<Renderer> {
  if (renderers.get(api)?.isLost() !== false) {
    const backend = api === "WebGL2" ? openWebGl2() : await openWebGpu().catch(openWebGl2);
    renderers.set(api, createRenderer(backend));
  }
  return renderers.get(api)!;
}
