// The shaders that draw a shape in a mode.
import { GlProgram, GpuProgram, Shader, Texture } from "pixi.js";
import type { Language } from "../../blend/text.ts";
import type { Format } from "../../state/state.ts";
import { modeCode } from "./modes.ts";

export interface ShaderOptions {
  readonly mode: string;
  readonly format: Format;
  /** The target is a canvas that shows no alpha. */
  readonly opaque: boolean;
  /** The texture's colours are not premultiplied. */
  readonly straight: boolean;
  /** Texels that are all zeros are not part of the shape. */
  readonly cutOut: boolean;
  /** Otherwise the hardware blends, and the shader only gives the source. */
  readonly readsBackdrop: boolean;
}

const glslVertex = `#version 300 es
in vec2 aPosition;
in vec2 aUV;
in vec4 aColor;
out vec2 vUV;
out vec4 vColor;

void main() {
  gl_Position = vec4(aPosition, 0.0, 1.0);
  gl_PointSize = 1.0;
  vUV = aUV;
  vColor = aColor;
}`;

const glslFragment = ({ mode, format, straight, cutOut, readsBackdrop }: ShaderOptions): string => `#version 300 es
precision highp float;
precision highp int;
uniform highp sampler2D uTexture;
uniform highp sampler2D uBackdrop;
in vec2 vUV;
in vec4 vColor;
out vec4 finalColor;

${modeCode(mode, "glsl", format)}

void main() {
  vec4 texel = texture(uTexture, vUV);
  ${cutOut ? "if (texel == vec4(0.0)) discard;" : ""}
  ${straight ? "texel.rgb *= texel.a;" : ""}
  finalColor = texel * vColor;
  ${readsBackdrop ? "finalColor = unfixedBlend(finalColor, texelFetch(uBackdrop, ivec2(gl_FragCoord.xy), 0));" : ""}
}`;

const wgslVarying = `
struct Varying {
  @builtin(position) position: vec4<f32>,
  @location(0) uv: vec2<f32>,
  @location(1) color: vec4<f32>,
}`;

// Old versions of Pixi find an attribute only if a comma follows it.
const wgslVertex = `${wgslVarying}

@vertex
fn main(@location(0) aPosition: vec2<f32>, @location(1) aUV: vec2<f32>, @location(2) aColor: vec4<f32>,) -> Varying {
  return Varying(vec4<f32>(aPosition, 0.0, 1.0), aUV, aColor);
}`;

const wgslFragment = ({
  mode,
  format,
  opaque,
  straight,
  cutOut,
  readsBackdrop,
}: ShaderOptions): string => `${wgslVarying}

@group(0) @binding(0) var uTexture: texture_2d<f32>;
@group(0) @binding(1) var uSampler: sampler;
@group(0) @binding(2) var uBackdrop: texture_2d<f32>;

${modeCode(mode, "wgsl", format)}

@fragment
fn main(input: Varying) -> @location(0) vec4<f32> {
  var texel = textureSample(uTexture, uSampler, input.uv);
  var backdrop = textureLoad(uBackdrop, vec2<i32>(input.position.xy), 0);
  ${cutOut ? "if all(texel == vec4<f32>()) { discard; }" : ""}
  ${straight ? "texel = vec4<f32>(texel.rgb * texel.a, texel.a);" : ""}
  ${opaque ? "backdrop.a = 1.0;" : ""}
  return ${readsBackdrop ? "unfixedBlend(texel * input.color, backdrop)" : "texel * input.color"};
}`;

/**
 * Draws one texture, in clip space, against a copy of the target that lies at the same pixels. The mode's function is
 * there even where the hardware blends: Pixi tells WebGPU pipelines with factors that it does not know by their text.
 */
export function createShader(language: Language, options: ShaderOptions): Shader {
  const { source } = Texture.EMPTY;
  const resources = { uTexture: source, uSampler: source.style, uBackdrop: source };
  const name = "unfixed-blend";
  if (language === "glsl") {
    const glProgram = GlProgram.from({ name, vertex: glslVertex, fragment: glslFragment(options) });
    return new Shader({ glProgram, resources });
  }
  const vertex = { source: wgslVertex, entryPoint: "main" };
  const fragment = { source: wgslFragment(options), entryPoint: "main" };
  return new Shader({ gpuProgram: GpuProgram.from({ name, vertex, fragment }), resources });
}
