// WebGPURenderer, on either backend: the material's output node is wrapped, and the renderer copies the target before
// each of its draws. The renderer turns a classic material into a node material with the same properties, hooks too.
import {
  FramebufferTexture,
  NoToneMapping,
  Vector2,
  Vector4,
  type Camera,
  type GeometryGroup,
  type Material,
  type Mesh,
  type Scene,
} from "three";
import { NodeMaterial, TSL, WebGPURenderer, type Node, type NodeBuilder } from "three/webgpu";
import { failField } from "../../base/error.ts";
import type { Language } from "../../blend/text.ts";
import { backdropOf, howToBlend, isFloat, isSrgb } from "./backdrop.ts";
import { requireLanguage, type Blend } from "./blend.ts";
import { blendOf, requireHooks, type Hooks } from "./material.ts";
import { piecesOf } from "./pieces.ts";
import { shaderCode } from "./shader.ts";

type Color = Node<"vec4">;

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

/** The parts of the renderer that its declarations leave out. */
type Renderer = WebGPURenderer & {
  _renderObjectDirect: (this: Renderer, ...args: DrawArguments) => void;
  _currentRenderBundle: unknown;
};

/** Set before each draw, so all materials share them. */
const backdrop = TSL.texture(new FramebufferTexture(1, 1));
const how = TSL.uniform(new Vector4());
const instances = TSL.uniform(new Vector2());

const languageOf = ({ backend }: { backend: object }): Language => ("isWebGPUBackend" in backend ? "wgsl" : "glsl");

function merge(color: Color, blend: Blend, language: Language): Color {
  const { library, main } = shaderCode(blend, language);
  const call = TSL[`${language}Fn`](main, [TSL[language](library)]);
  return call({ src: TSL.vec4(color), dst: backdrop.load(TSL.ivec2(TSL.screenCoordinate)), how }) as Color;
}

/** Moves the instances that are not in the piece out of view. */
function keepInstances(position: Color): Color {
  const instance = TSL.float(TSL.instanceIndex);
  const kept = TSL.float(instance.greaterThanEqual(instances.x).and(instance.lessThan(instances.y)));
  return position.mul(kept).add(TSL.vec4(2, 2, 2, 1).mul(kept.oneMinus()));
}

/** For the canvas, the renderer draws in a linear buffer and converts at the end. The blend is of what will be shown. */
function howFor(renderer: Renderer, material: Material, { srgb }: Blend): Vector4 {
  const target = renderer.getRenderTarget();
  if (target && Reflect.get(target, "isPostProcessingRenderTarget")) {
    return howToBlend(material, srgb || isSrgb(renderer.outputColorSpace), renderer.toneMapping !== NoToneMapping);
  }
  return howToBlend(material, srgb || (target !== null && isSrgb(target.texture.colorSpace)), isFloat(target));
}

function requireCopyable(renderer: Renderer): void {
  if (renderer._currentRenderBundle) {
    failField("options", "material", "A material with a blend mode cannot be drawn in a BundleGroup.");
  }
  if (renderer.getActiveCubeFace() > 0 || renderer.getActiveMipmapLevel() > 0) {
    failField("options", "material", "WebGPURenderer can blend only in the first layer and level of a render target.");
  }
}

let wrapped = false;

/** No hook of a material is called with this renderer before a draw, so its class is wrapped, once. */
function wrapDraws(): void {
  if (wrapped) return;
  const prototype = WebGPURenderer.prototype as Renderer;
  requireHooks(prototype, "WebGPURenderer", ["_renderObjectDirect", "copyFramebufferToTexture"]);
  requireHooks(NodeMaterial.prototype, "NodeMaterial", ["setupOutput", "setupHardwareClipping"]);
  wrapped = true;
  const draw = prototype._renderObjectDirect;
  prototype._renderObjectDirect = function (object, material, scene, camera, lights, group, clipping, passId) {
    const blend = blendOf(material);
    if (!blend) return draw.call(this, object, material, scene, camera, lights, group, clipping, passId);
    requireLanguage(blend, languageOf(this));
    requireCopyable(this);

    // A draw can start another render, such as a reflection's, before it reads these.
    const outer = [backdrop.value, how.value, instances.value] as const;
    const copy = backdropOf(this);
    [backdrop.value, how.value] = [copy, howFor(this, material, blend)];
    for (const piece of piecesOf({ object, geometry: object.geometry, material, camera, group }, blend)) {
      this.copyFramebufferToTexture(copy);
      instances.value = piece.instances;
      // Uniforms are written before any of the frame's draws run, so each run needs its own, as a pass has.
      const pass = piece.run === 0 ? passId : `${passId}-unfixed-${piece.run}`;
      draw.call(this, object, material, scene, camera, lights, piece.group, clipping, pass);
    }
    [backdrop.value, how.value, instances.value] = outer;
  };
}

export const nodeHooks: Hooks = (material, blend) => {
  wrapDraws();
  const own = { ...material } as Partial<NodeMaterial>;
  const inherited = (built: NodeMaterial): NodeMaterial => Object.getPrototypeOf(built) as NodeMaterial;
  return {
    // The renderer refreshes a material's uniforms for every draw only if one of its properties is a node.
    unfixedNode: how,

    /** This is the step that follows the clip position, wherever that came from. */
    setupHardwareClipping(this: NodeMaterial, builder: NodeBuilder): void {
      const { stack } = builder as unknown as { stack: { outputNode: Color } };
      stack.outputNode = keepInstances(stack.outputNode);
      (own.setupHardwareClipping ? own : inherited(this)).setupHardwareClipping!.call(this, builder);
    },

    setupOutput(this: NodeMaterial, builder: NodeBuilder, shaded: Color): Node {
      const color = (own.setupOutput ? own : inherited(this)).setupOutput!.call(this, builder, shaded) as Color;
      const language = languageOf(builder.renderer);
      if (this.fragmentNode) return merge(color, blend, language);

      // An `outputNode` comes after this step, and `getOutput` after that.
      const context = builder.context as { getOutput?: (color: Color, builder: NodeBuilder) => Color };
      const { getOutput } = context;
      context.getOutput = (last) => {
        TSL.output.assign(merge(getOutput?.(last, builder) ?? last, blend, language));
        return TSL.output;
      };
      return color;
    },
  };
};
