// Every part of OpenGL.
import { unlisted, type Feature } from "./api/commands.ts";
import { occlusionFeature } from "./draw/occlusion.ts";
import { rasterFeature } from "./feedback/raster-position.ts";
import { renderModeFeature } from "./feedback/render-mode.ts";
import { blitFeature } from "./framebuffers/blit.ts";
import { colorBufferFeature } from "./framebuffers/buffers.ts";
import { clearFeature } from "./framebuffers/clear.ts";
import { framebufferFeature } from "./framebuffers/objects.ts";
import { listFeature } from "./lists/lists.ts";
import { bitmapFeature } from "./pixels/bitmap.ts";
import { drawPixelsFeature } from "./pixels/draw-pixels.ts";
import { pixelModeFeature } from "./pixels/modes.ts";
import { readPixelsFeature } from "./pixels/read-pixels.ts";
import { shaderFeatures } from "./shaders/features.ts";
import { stackFeature } from "./state/attribute-stacks.ts";
import { queryFeature } from "./state/get.ts";
import { lightingFeature } from "./state/lighting.ts";
import { matrixFeature } from "./state/matrices.ts";
import { setterFeature } from "./state/setters.ts";
import { textureFeature } from "./textures/binding.ts";
import { textureImageFeature } from "./textures/images.ts";
import { textureQueryFeature } from "./textures/queries.ts";
import { arrayFeature } from "./vertices/array-commands.ts";
import { arrayDrawFeature } from "./vertices/array-draws.ts";
import { attributeFeature } from "./vertices/attributes.ts";
import { bufferFeature } from "./vertices/buffers.ts";
import { evaluatorFeature } from "./vertices/evaluators.ts";

// A page cannot wait for the GPU, and only a read could tell, which waits by itself.
const flush = unlisted((gl) => gl.recorder.flush());

const parts: readonly Feature[] = [
  { commands: { flush, finish: flush } },
  attributeFeature,
  arrayFeature,
  arrayDrawFeature,
  bufferFeature,
  evaluatorFeature,
  listFeature,
  matrixFeature,
  lightingFeature,
  setterFeature,
  rasterFeature,
  renderModeFeature,
  occlusionFeature,
  ...shaderFeatures,
  textureFeature,
  textureImageFeature,
  textureQueryFeature,
  pixelModeFeature,
  bitmapFeature,
  drawPixelsFeature,
  readPixelsFeature,
  clearFeature,
  colorBufferFeature,
  framebufferFeature,
  blitFeature,
];

const stacks = stackFeature(parts);

export const features: readonly Feature[] = [...parts, stacks, queryFeature([...parts, stacks])];
