// Wraps the output of a node material. WebGPURenderer turns a classic material into one with the same properties.
import { FramebufferTexture, Vector4, type Material } from "three";
// Old versions lack some of these names, which a named import would not survive.
import * as WebGpu from "three/webgpu";
import type { Node, NodeBuilder, NodeMaterial } from "three/webgpu";
import type { Language } from "../../blend/text.ts";
import type { Blend } from "./blend.ts";
import { whileOverridden } from "./override.ts";
import { ALL_INSTANCES } from "./pieces.ts";
import { shaderCode } from "./shader.ts";
import { discardsClearFragments, hasOutputHook } from "./versions.ts";

type Color = Node<"vec4">;

const { TSL } = WebGpu;

export const languageOf = ({ backend }: { backend: object }): Language =>
  "isWebGPUBackend" in backend ? "wgsl" : "glsl";

interface Inputs {
  readonly backdrop: WebGpu.TextureNode;
  readonly how: WebGpu.UniformNode<"vec4", Vector4>;
  readonly route: WebGpu.UniformNode<"vec4", Vector4>;
  readonly instances: WebGpu.UniformNode<"vec2", typeof ALL_INSTANCES>;
}

let shared: Inputs | undefined;

/** They are set before each draw, so all materials share them. */
export const inputs = (): Inputs =>
  (shared ??= {
    backdrop: TSL.texture(new FramebufferTexture(1, 1)),
    how: TSL.uniform(new Vector4()),
    route: TSL.uniform(new Vector4()),
    instances: TSL.uniform(ALL_INSTANCES),
  });

function merge(color: Color, blend: Blend, language: Language): Color {
  const { backdrop, how, route } = inputs();
  const { library, main } = shaderCode(blend, language);
  const call = TSL[`${language}Fn`](main, [TSL[language](library)]);
  return call({ src: TSL.vec4(color), dst: backdrop.load(TSL.ivec2(TSL.screenCoordinate)), how, route }) as Color;
}

/** Moves the instances that are not in the piece out of view. */
function keepInstances(position: Color): Color {
  const { instances } = inputs();
  const instance = TSL.float(TSL.instanceIndex);
  const kept = TSL.float(instance.greaterThanEqual(instances.x).and(instance.lessThan(instances.y)));
  return position.mul(kept).add(TSL.vec4(2, 2, 2, 1).mul(kept.oneMinus()));
}

/** WebGLRenderer can build node materials too, and then has their GLSL wrapped like any other. */
const isForWebGlRenderer = ({ renderer }: NodeBuilder): boolean => Reflect.get(renderer, "isWebGLRenderer") === true;

/** The properties that make a material blend once it is built from nodes. They call the methods that it had. */
export function nodeProperties(material: Material, blend: Blend): object {
  const own = { ...material } as Partial<NodeMaterial>;
  const original = (built: NodeMaterial, name: keyof NodeMaterial): NodeMaterial =>
    (own[name] ? own : Object.getPrototypeOf(built)) as NodeMaterial;
  return {
    // The renderer refreshes a material's uniforms for every draw only if one of its properties is a node.
    unfixedNode: inputs().how,

    setup(this: NodeMaterial, builder: NodeBuilder): void {
      const changes: Partial<NodeMaterial> = {};
      // A transparent wide line would first mix itself with a copy of its own.
      if ("isLine2NodeMaterial" in this) changes.transparent = false;
      if (discardsClearFragments && !this.alphaTestNode && !this.alphaTest) changes.alphaTestNode = TSL.float(-1);
      if (!hasOutputHook && this.outputNode) {
        changes.outputNode = merge(this.outputNode as Color, blend, languageOf(builder.renderer));
      }
      whileOverridden(this, changes, () => original(this, "setup").setup.call(this, builder));
    },

    /** This is the step that follows the clip position, wherever that came from. */
    setupHardwareClipping(this: NodeMaterial, builder: NodeBuilder): void {
      const { stack } = builder as unknown as { stack: { outputNode: Color } };
      if (!isForWebGlRenderer(builder)) stack.outputNode = keepInstances(stack.outputNode);
      original(this, "setupHardwareClipping").setupHardwareClipping.call(this, builder);
    },

    setupOutput(this: NodeMaterial, builder: NodeBuilder, shaded: Color): Node {
      const color = original(this, "setupOutput").setupOutput.call(this, builder, shaded) as Color;
      if (isForWebGlRenderer(builder)) return color;
      const language = languageOf(builder.renderer);
      if (this.fragmentNode) return merge(color, blend, language);
      if (!hasOutputHook) return this.outputNode ? color : merge(color, blend, language);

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
}
