// WebGLRenderer: the material's GLSL is wrapped, and the renderer copies the target before each of its draws.
import {
  GLSL3,
  Vector2,
  Vector4,
  type Material,
  type Texture,
  type WebGLProgramParametersWithUniforms,
  type WebGLRenderer,
} from "three";
import { failField } from "../../base/error.ts";
import { backdropOf, holdsOutput, howToBlend, isFloat, isSrgb } from "./backdrop.ts";
import { requireLanguage, type Blend } from "./blend.ts";
import { blendOf, requireHooks, type Hooks } from "./material.ts";
import { piecesOf } from "./pieces.ts";
import { shaderCode } from "./shader.ts";

/** Set before each draw, so all materials share them. */
const uniforms = {
  unfixedBackdrop: { value: null as Texture | null },
  unfixedHow: { value: new Vector4() },
  unfixedInstances: { value: new Vector2() },
};

/** Runs `after` when the shader's own `main` has returned. */
const wrapMain = (shader: string, declarations: string, after: string): string => `#define main unfixedMain
${shader}
#undef main
${declarations}
void main() {
  unfixedMain();
  ${after}
}`;

function outputName({ glslVersion, isRawShaderMaterial, fragmentShader }: WebGLProgramParametersWithUniforms): string {
  if (glslVersion !== GLSL3) {
    if (isRawShaderMaterial)
      failField("options", "material", "To blend, a RawShaderMaterial needs glslVersion: GLSL3.");
    return "gl_FragColor";
  }
  const code = fragmentShader.replace(/\/\/.*|\/\*[^]*?\*\//g, "");
  const outputs = [...code.matchAll(/(?:location\s*=\s*(\d+)\s*\)\s*)?\bout\s+(?:\w+p\s+)?vec4\s+(\w+)\s*;/g)];
  const first = outputs.find(([, location = "0"]) => location === "0");
  return first?.[2] ?? failField("options", "material", "To blend, the shader needs an `out vec4` at location 0.");
}

function editShaders(parameters: WebGLProgramParametersWithUniforms, blend: Blend): void {
  requireLanguage(blend, "glsl");
  const { library, main } = shaderCode(blend, "glsl");
  const color = outputName(parameters);
  Object.assign(parameters.uniforms, uniforms);
  parameters.vertexShader = wrapMain(
    parameters.vertexShader,
    "uniform highp vec2 unfixedInstances;",
    `highp float instance = float(gl_InstanceID);
  if (instance < unfixedInstances.x || instance >= unfixedInstances.y) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);`,
  );
  parameters.fragmentShader = wrapMain(
    parameters.fragmentShader,
    `precision highp float;\nuniform highp sampler2D unfixedBackdrop;\nuniform vec4 unfixedHow;\n${library}${main}`,
    `${color} = unfixedMerge(${color}, texelFetch(unfixedBackdrop, ivec2(gl_FragCoord.xy), 0), unfixedHow);`,
  );
}

interface Framebuffers {
  readonly __webglFramebuffer: WebGLFramebuffer | WebGLFramebuffer[];
  readonly __webglMultisampledFramebuffer?: WebGLFramebuffer;
}

/** A multisampled target cannot be copied, so it is first resolved into its own texture. */
function copyTarget(renderer: WebGLRenderer, backdrop: Texture): void {
  const target = renderer.getRenderTarget();
  const framebuffers = target && (renderer.properties.get(target) as Framebuffers);
  const multisampled = framebuffers?.__webglMultisampledFramebuffer;
  if (!target || !multisampled) return renderer.copyFramebufferToTexture(backdrop);

  const { state } = renderer;
  const { width, height } = target;
  const gl = renderer.getContext() as WebGL2RenderingContext;
  const [resolved] = [framebuffers.__webglFramebuffer].flat();
  state.bindFramebuffer(gl.READ_FRAMEBUFFER, multisampled);
  state.bindFramebuffer(gl.DRAW_FRAMEBUFFER, resolved);
  gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  state.bindFramebuffer(gl.READ_FRAMEBUFFER, resolved);
  renderer.copyFramebufferToTexture(backdrop);
  state.bindFramebuffer(gl.FRAMEBUFFER, multisampled);
}

function prepare(renderer: WebGLRenderer, material: Material, { srgb }: Blend): Texture {
  const target = renderer.getRenderTarget();
  const backdrop = backdropOf(renderer);
  if (!target && !renderer.getContextAttributes()?.alpha) backdrop.internalFormat = "RGB8";

  const wantsSrgb = isSrgb(target ? target.texture.colorSpace : renderer.outputColorSpace);
  const shadesSrgb = wantsSrgb && (!target || holdsOutput(target));
  uniforms.unfixedHow.value = howToBlend(material, (srgb || wantsSrgb) && !shadesSrgb, isFloat(target));
  uniforms.unfixedBackdrop.value = backdrop;
  // A material keeps the uniforms of the last program that it compiled, even when it goes back to an earlier one.
  const compiled = renderer.properties.get(material) as { uniforms?: object };
  if (compiled.uniforms) Object.assign(compiled.uniforms, uniforms);
  return backdrop;
}

const wrapped = new WeakSet<WebGLRenderer>();

function wrapDraws(renderer: WebGLRenderer): void {
  if (wrapped.has(renderer)) return;
  requireHooks(renderer, "WebGLRenderer", ["renderBufferDirect", "copyFramebufferToTexture"]);
  requireHooks(renderer.state, "WebGLRenderer.state", ["useProgram", "bindFramebuffer"]);
  wrapped.add(renderer);
  const draw = renderer.renderBufferDirect.bind(renderer);
  renderer.renderBufferDirect = (camera, scene, geometry, material, object, group) => {
    const blend = blendOf(material);
    if (!blend) return draw(camera, scene, geometry, material, object, group);
    const backdrop = prepare(renderer, material, blend);
    for (const piece of piecesOf({ object, geometry, material, camera, group }, blend)) {
      copyTarget(renderer, backdrop);
      uniforms.unfixedInstances.value = piece.instances;
      // The copy unbinds a texture, and three.js sets a material's textures again only when the program changes.
      renderer.state.useProgram(null as unknown as WebGLProgram);
      draw(camera, scene, geometry, material, object, piece.group as typeof group);
    }
  };
}

export const webglHooks: Hooks = (material, blend): Partial<Material> => {
  const onBeforeCompile = material.onBeforeCompile.bind(material);
  const onBeforeRender = material.onBeforeRender.bind(material);
  return {
    onBeforeCompile(parameters, renderer) {
      onBeforeCompile(parameters, renderer);
      editShaders(parameters, blend);
    },
    onBeforeRender(renderer, ...rest) {
      onBeforeRender(renderer, ...rest);
      wrapDraws(renderer);
    },
  };
};
