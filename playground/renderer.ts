import { createProgram, type Program } from "unfixed";
import { glyph } from "../examples/text/font.ts";
import { openBackend } from "./backends.ts";
import { geometries, vertexLayout } from "./geometry.ts";
import { loadImage } from "./images.ts";
import { presets } from "./presets.ts";
import { defaultSettings, stateOf, type Settings, type Sketch } from "./sketch.ts";

const SIZE = 384;
const { vertex, fragment } = presets["Blend mode"];

/** Draws the image, as it is, over the whole target. */
export const imageProgram = createProgram({ vertex, fragment });

const textLines = [
  { text: "BIT", scale: 18, position: [39, 200] },
  { text: "MAPS", scale: 13, position: [42, 70] },
].map(({ text, scale, position }) => ({ glyphs: [...text].map((letter) => glyph(letter, scale)), position }));

export const topologyOf = ({ geometry }: Settings) => geometries[geometry]?.topology ?? "triangle-list";

export async function createRenderer() {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIZE, height: SIZE });
  const backend = await openBackend(canvas);
  const buffers = Object.fromEntries(
    Object.entries(geometries).map(([name, { data }]) => [name, backend.buffer(data)]),
  );
  const images = { image: { url: undefined, texture: undefined }, backdrop: { url: undefined, texture: undefined } };

  function record(pass, program: Program, settings: Settings, texture) {
    const primitive = { topology: topologyOf(settings) };
    pass.setPipeline(
      backend.gpu.createRenderPipeline({
        program,
        state: stateOf(settings),
        vertex: { buffers: [vertexLayout] },
        primitive,
      }),
    );
    for (const { name, kind, samplerOf } of program.bindings) {
      if (kind === "texture") pass.setTexture(name, texture, backend.sampler);
      if (kind === "sampler" && !samplerOf) pass.setSampler(name, backend.sampler);
    }
    if (!Object.hasOwn(geometries, settings.geometry)) {
      for (const { glyphs, position } of textLines) pass.drawBitmap(glyphs, { position, color: [1, 0.9, 0.6, 1] });
    } else {
      pass.setVertexBuffer(0, buffers[settings.geometry]);
      pass.draw(geometries[settings.geometry].count);
    }
  }

  return {
    name: backend.name,

    async setImages(sketch: Sketch) {
      for (const name of ["image", "backdrop"] as const) {
        if (images[name].url === sketch[name]) continue;
        const [url, source] = [sketch[name], await loadImage(name, sketch[name])];
        images[name] = { url, texture: backend.texture(source, images[name].texture) };
      }
    },

    /** Draws over the backdrop, and shows that on a 2D canvas. Gives the device's complaint, if it has one. */
    draw(into: HTMLCanvasElement, program: Program, settings: Settings): Promise<string | undefined> {
      const complaint = backend.frame((pass) => {
        record(pass, imageProgram, defaultSettings, images.backdrop.texture);
        record(pass, program, settings, images.image.texture);
      });
      const context = into.getContext("2d");
      context.globalCompositeOperation = "copy";
      context.drawImage(canvas, 0, 0, into.width, into.height);
      return complaint;
    },
  };
}

export type Renderer = Awaited<ReturnType<typeof createRenderer>>;
