// WebGPURenderer, on either backend: the renderer copies what it must before each draw of a material with a mode.
import type { Camera, GeometryGroup, Material, Mesh, Scene } from "three";
import * as WebGpu from "three/webgpu";
import { backdropOf } from "./backdrop.ts";
import { requireLanguage } from "./blend.ts";
import { withBlending } from "./hardware.ts";
import { blendOf, type HooksFor } from "./material.ts";
import { inputs, languageOf, nodeProperties } from "./node-material.ts";
import { copyRegions, nodeSurface, noteSpriteCenter, requireNoBundle, type NodeRenderer } from "./node-surface.ts";
import { Queue } from "./queue.ts";
import { howToBlend, type Draw } from "./surface.ts";
import { isSupported, replaceObjectHandler, requireInternals, requireVersion } from "./versions.ts";

type DrawArguments = [
  object: Mesh,
  material: Material,
  scene: Scene,
  camera: Camera,
  lights: unknown,
  group: GeometryGroup | null,
  clipping: unknown,
  passId: string | null,
];

interface Methods {
  _renderObjects: (this: NodeRenderer, list: Draw[], ...rest: unknown[]) => void;
  _renderObjectDirect: (this: NodeRenderer, ...args: DrawArguments) => void;
}

const checked = new WeakSet<NodeRenderer>();

function checkRenderer(renderer: NodeRenderer): void {
  if (checked.has(renderer)) return;
  requireVersion("WebGPURenderer");
  const internals = ["_currentRenderBundle", "_currentRenderContext.viewportValue", "backend.get"];
  requireInternals(renderer, "WebGPURenderer", internals);
  checked.add(renderer);
}

function wrapDraws(prototype: Methods): void {
  const { _renderObjects: renderList, _renderObjectDirect: render } = prototype;
  /** For the list in hand. A draw can start another render, such as a reflection's, which has its own. */
  let queue: Queue | undefined;

  prototype._renderObjects = function (list, ...rest) {
    replaceObjectHandler(this, render, prototype._renderObjectDirect);
    const outer = queue;
    // A function of the user's may draw each object as it likes.
    queue = new Queue(this.getRenderObjectFunction() ? [] : list);
    try {
      renderList.call(this, list, ...rest);
    } finally {
      queue = outer;
    }
  };

  prototype._renderObjectDirect = function (object, material, scene, camera, lights, group, clipping, passId) {
    const blend = blendOf(material);
    if (!blend) {
      queue?.interrupt();
      return render.call(this, object, material, scene, camera, lights, group, clipping, passId);
    }
    checkRenderer(this);
    requireLanguage(blend, languageOf(this));
    requireNoBundle(this);
    if (noteSpriteCenter(this, object)) queue?.interrupt();
    const surface = nodeSurface(this, camera);
    const plan = (queue ?? new Queue([])).plan({ object, geometry: object.geometry, material, group }, blend, surface);

    // The other render may come before this draw reads these.
    const { backdrop, how, route, instances } = inputs();
    const outer = [backdrop.value, how.value, route.value, instances.value] as const;
    [how.value, route.value] = howToBlend(material, blend, surface, plan.inHardware);
    if (!plan.inHardware) backdrop.value = backdropOf(this, surface.area);
    try {
      withBlending(material, plan.blending, () => {
        for (const piece of plan.pieces) {
          if (piece.regions.length > 0) copyRegions(this, backdropOf(this, surface.area), piece.regions, object);
          instances.value = piece.instances;
          // Uniforms are written before any of the frame's draws run, so each run needs its own, as a pass has.
          const pass = piece.run === 0 ? passId : `${passId}-unfixed-${piece.run}`;
          for (const range of piece.groups)
            render.call(this, object, material, scene, camera, lights, range, clipping, pass);
        }
      });
    } finally {
      [backdrop.value, how.value, route.value, instances.value] = outer;
    }
  };
}

let isWrapped = false;

/** No hook of a material is called with this renderer before a draw, so its class is wrapped, once. */
export const nodeHooks: HooksFor = (material, blend) => {
  const { WebGPURenderer, NodeMaterial } = WebGpu;
  // A version that is too old is refused only if this renderer is used.
  const works = isSupported("WebGPURenderer");
  if (works && !isWrapped) {
    const methods = ["_renderObjects", "_renderObjectDirect", "copyFramebufferToTexture", "getRenderObjectFunction"];
    requireInternals(WebGPURenderer.prototype, "WebGPURenderer", methods);
    requireInternals(NodeMaterial.prototype, "NodeMaterial", ["setup", "setupOutput", "setupHardwareClipping"]);
  }
  if (!isWrapped) wrapDraws(WebGPURenderer.prototype as unknown as Methods);
  isWrapped = true;
  return works ? { properties: nodeProperties(material, blend) } : {};
};
