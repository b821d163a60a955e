// The sketches in the Shaders tab's list. An empty vertex shader is written by the page.
import { defaultSettings, type Settings, type Sketch } from "../sketch.ts";

const textured = {
  vertex: "",
  fragment: `#version 120
uniform sampler2D image;

void main() {
  gl_FragColor = texture2D(image, gl_TexCoord[0].st);
}
`,
};

const plainColor = `#version 120
void main() {
  gl_FragColor = gl_Color;
}
`;

const lit = {
  vertex: `#version 120
void main() {
  float light = 0.3 + 0.7 * abs(dot(gl_Normal, normalize(vec3(0.5, 0.4, 1.0))));
  gl_FrontColor = vec4(light * vec3(1.0, 0.45, 0.15), 1.0);
  gl_BackColor = vec4(light * vec3(0.2, 0.6, 1.0), 1.0);
  gl_Position = ftransform();
}
`,
  fragment: plainColor,
};

const sprites = {
  vertex: `#version 120
attribute float size;

void main() {
  gl_Position = ftransform();
  gl_FrontColor = gl_Color;
  gl_PointSize = size;
}
`,
  fragment: `#version 120
void main() {
  float radius = length(gl_PointCoord - 0.5);
  gl_FragColor = gl_Color * (1.0 - smoothstep(0.4, 0.5, radius));
}
`,
};

const module = `struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
}

@vertex
fn place(@location(0) position: vec2f, @location(1) uv: vec2f) -> Corner {
  return Corner(vec4f(position, 0.5, 1), uv);
}
`;

const rings = `@fragment
fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
  let wave = 0.5 + 0.5 * cos(40 * length(uv - 0.5) + vec3f(0, 2, 4));
  return vec4f(wave, 1);
}
`;

const tinted = `#version 300 es
precision highp float;

uniform sampler2D image;
uniform vec3 tintColor;
uniform float amount;

in vec2 uv;
out vec4 result;

void main() {
  vec2 ripple = 0.08 * amount * sin(20.0 * uv.yx);
  result = texture(image, uv + ripple) * vec4(tintColor, 1.0);
}
`;

const waves = `void mainImage(out vec4 color, in vec2 at) {
  vec2 p = (2.0 * at - iResolution.xy) / iResolution.y;
  float wave = sin(6.0 * p.x + 2.0 * sin(3.0 * p.y + iTime));
  color = vec4(0.5 + 0.5 * cos(wave + vec3(0, 2, 4) + iTime), 1);
}
`;

type Preset = Pick<Sketch, "vertex" | "fragment" | "settings" | "inputs">;

const preset = (shaders: Pick<Preset, "vertex" | "fragment">, settings: Partial<Settings>): Preset => ({
  ...shaders,
  inputs: {},
  settings: { ...defaultSettings, ...settings },
});

export const presets: Record<string, Preset> = {
  "Blend mode": preset(textured, { blend: "overlay" }),
  "Logic op": preset(textured, { logicOp: "xor", writeMask: "rgb" }),
  "Alpha test": preset(textured, { alphaCompare: "greater", alphaReference: 0.9 }),
  "Two-sided colour": preset(lit, { geometry: "ribbon", twoSidedColor: true }),
  "Point size": preset(sprites, { geometry: "points", pointMin: 10, pointMax: 44, blend: "screen" }),
  Bitmap: preset({ ...textured, fragment: plainColor }, { geometry: "bitmap", blend: "difference" }),
  "Flat shading": preset(lit, { geometry: "ribbon", flatShading: true }),
  "Clip plane": preset(textured, { clipPlane: true, blend: "src-over" }),
  "Polygon stipple": preset(textured, { stipple: true, blend: "src-over" }),
  "WGSL source": preset({ vertex: module, fragment: rings }, { blend: "hue" }),
  "Your own uniforms": preset({ vertex: "", fragment: tinted }, { blend: "hard-light" }),
  "Shadertoy style": preset({ vertex: "", fragment: waves }, { blend: "soft-light" }),
};
