// Runs in the page. Nothing of the library is used here.
import type { JobTexture } from "../../test/support/job.ts";
import * as host from "../../test/support/job-webgl2.ts";

const { gl } = host;

/** `nudge` scales the coordinates. */
const vertexCode = `attribute vec2 position;
uniform vec2 nudge;
varying vec2 _uv;
void main() { _uv = (position * 0.5 + 0.5) * nudge; gl_Position = vec4(position, 0.0, 1.0); }`;

/** Makes GLSL ES 1.00 mean the same in 3.00, for a shader that uses the later syntax. */
const es300 = {
  vertex: "#version 300 es\n#define attribute in\n#define varying out\n",
  fragment:
    "#version 300 es\n#define varying in\n#define texture2D texture\n#define gl_FragColor _color\nout highp vec4 _color;",
};

function link(fragment: string) {
  const stage = (code: string) => ({ code, entryPoint: "main" });
  try {
    return host.link({ vertex: stage(vertexCode), fragment: stage(fragment) });
  } catch {
    const later = fragment.replace("#version 100", es300.fragment);
    return host.link({ vertex: stage(es300.vertex + vertexCode), fragment: stage(later) });
  }
}

const setters: Record<number, (location: WebGLUniformLocation | null, values: number[]) => void> = {
  [gl.FLOAT]: gl.uniform1fv,
  [gl.FLOAT_VEC2]: gl.uniform2fv,
  [gl.FLOAT_VEC3]: gl.uniform3fv,
  [gl.FLOAT_VEC4]: gl.uniform4fv,
  [gl.INT]: gl.uniform1iv,
  [gl.INT_VEC2]: gl.uniform2iv,
  [gl.BOOL]: gl.uniform1iv,
};

function setUniforms(program: WebGLProgram, uniforms: Record<string, number[]>) {
  for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
    const { name, type } = gl.getActiveUniform(program, index)!;
    if (uniforms[name]) setters[type].call(gl, gl.getUniformLocation(program, name), uniforms[name]);
  }
}

/** A picture for each set of uniforms, bottom row first. */
export function draw(
  fragment: string,
  size: number,
  textures: Record<string, JobTexture>,
  frames: Record<string, number[]>[],
) {
  try {
    const format = "rgba8unorm";
    const area = { width: size, height: size };
    const program = link(fragment);
    host.attachTargets({ ...area, targets: [{ state: { format }, format, data: new Uint8Array(4 * size * size) }] });
    Object.entries(textures).forEach(([name, texture], unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      host.createTexture(texture, gl.TEXTURE_2D);
      host.setSampling(gl.TEXTURE_2D, texture.sampler);
      gl.uniform1i(gl.getUniformLocation(program, name), unit);
    });
    const position = gl.getAttribLocation(program, "position");
    host.createBuffer(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3));
    gl.enableVertexAttribArray(position);
    gl.vertexAttribPointer(position, 2, gl.FLOAT, false, 0, 0);
    gl.viewport(0, 0, size, size);
    return frames.map((uniforms) => {
      setUniforms(program, { nudge: [1, 1], ...uniforms });
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      return host.readTarget(area, format, 0);
    });
  } finally {
    host.finish();
  }
}
