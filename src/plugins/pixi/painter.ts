// Draws shapes and layers in the plugin's modes, copying the target only for those that the shader must blend.
import {
  Bounds,
  color32BitToUniform,
  Texture,
  type Geometry,
  type Instruction,
  type InstructionPipe,
  type Shader,
} from "pixi.js";
import { scheduleLevels } from "../../draw/overlap/levels.ts";
import { hardwareFactors, stateFor } from "./hardware.ts";
import { Pieces, VERTEX_FLOATS, type Piece, type Space } from "./pieces.ts";
import type { Renderer } from "./renderer.ts";
import { Scratch } from "./scratch.ts";
import { createShader } from "./shaders.ts";
import { patch, shapesOf, type Box, type Drawable } from "./shapes.ts";
import { backdropFor, boundSurface, copyRegion, interruptPass, requireShaders, type Surface } from "./surface.ts";
import { pushTarget } from "./versions.ts";

export interface Blended {
  readonly drawable: Drawable;
  readonly mode: string;
}

/** Something that only Pixi can draw. It is drawn apart, and the picture is blended. */
export interface Layer {
  readonly mode: string;
  /** The layer covers only the pixels that get some colour. Otherwise it covers its filter's whole area. */
  readonly cutOut: boolean;
  /** If a filter is round the whole layer, the last of these closes it. */
  readonly instructions: readonly Instruction[];
}

/** Pieces of one level that need the same shader and texture. */
type Draw = readonly Piece[];

const WHITE = [1, 1, 1, 1];

function currentSpace({ globalUniforms }: Renderer): Space {
  const { projectionMatrix, worldTransformMatrix, worldColor, offset } = globalUniforms.globalUniformData;
  const toClip = worldTransformMatrix.clone().translate(-offset.x, -offset.y).prepend(projectionMatrix);
  const tint = new Float32Array(4);
  color32BitToUniform(worldColor, tint, 0);
  return { toClip, tint };
}

/** Pieces that read the copy overlap nothing before them in their level, so they go first, in any order. */
function groupIntoDraws(pieces: readonly Piece[]): Draw[] {
  const reading = new Map<string, Piece[]>();
  const inOrder: Piece[][] = [];
  let lastKey = "";
  for (const piece of pieces) {
    const key = `${piece.shape.source.uid} ${piece.shape.topology} ${piece.mode}`;
    if (piece.readsBackdrop) {
      if (!reading.has(key)) reading.set(key, []);
      reading.get(key)!.push(piece);
    } else {
      if (key !== lastKey) inOrder.push([]);
      inOrder.at(-1)!.push(piece);
      lastKey = key;
    }
  }
  return [...reading.values(), ...inOrder];
}

export class Painter {
  readonly scratch = new Scratch();
  readonly #renderer: Renderer;
  readonly #pieces = new Pieces();
  readonly #shaders = new Map<string, Shader>();
  #openLayers = 0;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
  }

  execute(instruction: Instruction): void {
    const pipes = this.#renderer.renderPipes as unknown as Record<string, InstructionPipe<Instruction>>;
    pipes[instruction.renderPipeId].execute!(instruction);
  }

  surface(): Surface {
    return boundSurface(this.#renderer);
  }

  drawShapes(items: readonly Blended[], surface: Surface): void {
    requireShaders(this.#renderer);
    const space = currentSpace(this.#renderer);
    this.#pieces.clear();
    for (const { drawable, mode } of items) {
      for (const shape of shapesOf(drawable, this.#renderer)) this.#pieces.add(shape, mode, space, surface);
    }
    this.#drawPieces(surface);
  }

  drawLayer(layer: Layer, surface: Surface): void {
    requireShaders(this.#renderer);
    const { renderTarget, projectionMatrix } = this.#renderer.renderTarget;
    const { format, resolution } = renderTarget.colorTexture;
    const [, , width, height] = surface.viewport;
    const options = { format, width, height, resolution, antialias: surface.multisampled };
    const texture = this.scratch.texture(`layer ${this.#openLayers}`, options);

    let filtered: Box | undefined;
    interruptPass(this.#renderer, () => (filtered = this.#fill(texture, layer)));
    const whole = { minX: 0, minY: 0, maxX: texture.width, maxY: texture.height };
    const shape = patch(texture, filtered ?? whole, layer.cutOut || !filtered);
    this.#pieces.clear();
    this.#pieces.add(shape, layer.mode, { toClip: projectionMatrix, tint: WHITE }, surface);
    this.#drawPieces(surface);
  }

  destroy(): void {
    for (const shader of this.#shaders.values()) shader.destroy();
    this.scratch.clear();
  }

  /** The texture stands in for the target, with the same coordinates. Gives the area of the layer's filter, if any. */
  #fill(texture: Texture, { instructions }: Layer): Box | undefined {
    const { renderTarget, globalUniforms } = this.#renderer;
    const origin = globalUniforms.globalUniformData.offset;
    pushTarget(this.#renderer, texture);
    globalUniforms.push({});
    this.#openLayers++;
    try {
      for (const instruction of instructions.slice(0, -1)) this.execute(instruction);
      // An open filter makes its bounds the offset.
      const { offset } = globalUniforms.globalUniformData;
      const area = offset !== origin && offset instanceof Bounds ? offset.clone() : undefined;
      this.execute(instructions.at(-1)!);
      if (!area) return undefined;
      const [x, y] = [origin.x, origin.y];
      return { minX: area.minX - x, minY: area.minY - y, maxX: area.maxX - x, maxY: area.maxY - y };
    } finally {
      this.#openLayers--;
      renderTarget.finishRenderPass();
      renderTarget.pop();
      globalUniforms.pop();
    }
  }

  #drawPieces(surface: Surface): void {
    const { list, bounds } = this.#pieces;
    if (list.length === 0) return;
    const reads = list.map((piece) => piece.readsBackdrop);
    const levels = scheduleLevels(bounds, surface.viewport, reads).map(({ items, region }) => ({
      region,
      draws: groupIntoDraws(Array.from(items, (item) => list[item])),
    }));
    const geometry = this.#upload(levels.flatMap(({ draws }) => draws.flat()));
    const backdrop = reads.includes(true) ? backdropFor(this.#renderer, this.scratch, surface) : Texture.EMPTY;

    let start = 0;
    for (const { region, draws } of levels) {
      if (region[2] > 0) copyRegion(this.#renderer, backdrop, region);
      for (const draw of draws) start += this.#draw(draw, { geometry, start, backdrop, surface });
    }
  }

  #upload(inOrder: readonly Piece[]): Geometry {
    return this.scratch.geometry(this.#pieces.vertexCount, (vertices) => {
      let written = 0;
      for (const piece of inOrder) {
        vertices.set(this.#pieces.verticesOf(piece), written);
        written += (piece.end - piece.start) * VERTEX_FLOATS;
      }
    });
  }

  /** Gives the number of vertices drawn. */
  #draw(draw: Draw, at: { geometry: Geometry; start: number; backdrop: Texture; surface: Surface }): number {
    const { geometry, start, backdrop, surface } = at;
    const [{ shape, mode, readsBackdrop }] = draw;
    const { source, topology } = shape;
    const size = draw.reduce((sum, piece) => sum + piece.end - piece.start, 0);
    const shader = this.#shaderFor(draw[0], surface);
    Object.assign(shader.resources, { uTexture: source, uSampler: source.style, uBackdrop: backdrop.source });
    const state = stateFor(this.#renderer, readsBackdrop ? undefined : hardwareFactors(mode, surface));
    this.#renderer.encoder.draw({ geometry, shader, state, topology, start, size });
    // A shader must not hold a texture that may be destroyed.
    const empty = Texture.EMPTY.source;
    Object.assign(shader.resources, { uTexture: empty, uSampler: empty.style, uBackdrop: empty });
    return size;
  }

  #shaderFor({ mode, shape, readsBackdrop }: Piece, { language, format, opaque }: Surface): Shader {
    const straight = shape.source.alphaMode === "no-premultiply-alpha";
    const options = { mode, format, opaque, straight, cutOut: shape.cutOut ?? false, readsBackdrop };
    const key = Object.values(options).join();
    if (!this.#shaders.has(key)) this.#shaders.set(key, createShader(language, options));
    return this.#shaders.get(key)!;
  }
}
