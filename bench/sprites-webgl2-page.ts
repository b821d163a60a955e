// Runs in the page.
import { createProgram, type Target } from "../src/index.ts";
import type { Build } from "./builds.ts";
import { BACKDROP, scatter, spriteLayout, spriteShaders, type SpriteScene, type Way } from "./sprites.ts";

const format = "rgba8unorm";
const overlay: Target = { format, blend: { mode: "overlay" } };
const sourceOver: Target = { format, blend: { mode: "src-over" } };

const gl = document.createElement("canvas").getContext("webgl2", { antialias: false })!;
let gpu: ReturnType<Build["wrapContext"]>;

let frame: { scene: SpriteScene; isRaw: boolean; submit(): void };

function createTexture({ width, height }: SpriteScene) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, width, height);
  return texture;
}

/** What one would write without the runtime: raw calls that copy just the sprite's box before each sprite. */
function copyPerSprite(scene: SpriteScene, bounds: Float32Array) {
  const { vertex, fragment } = createProgram(spriteShaders(scene)).lower({ targets: [overlay] }, { target: "glsl" });
  const program = gl.createProgram();
  for (const stage of [vertex, fragment]) {
    const shader = gl.createShader(stage === vertex ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER)!;
    gl.shaderSource(shader, stage.code);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  for (const { shaderLocation, format, offset } of spriteLayout.attributes) {
    gl.enableVertexAttribArray(shaderLocation);
    gl.vertexAttribPointer(shaderLocation, Number(format.at(-1)), gl.FLOAT, false, spriteLayout.arrayStride, offset);
  }
  gl.viewport(0, 0, scene.width, scene.height);
  createTexture(scene);

  return () => {
    for (let i = 0; i < scene.count; i++) {
      const [x, y] = [bounds[4 * i], bounds[4 * i + 1]];
      gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, x, y, x, y, scene.size, scene.size);
      gl.drawArrays(gl.TRIANGLES, 6 * i, 6);
    }
  };
}

export async function prepare(scene: SpriteScene, way: Way, code: string) {
  const build: Build = await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  gpu = build.wrapContext(gl);
  const { vertices, bounds } = scatter(scene);
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, createTexture(scene), 0);

  const pipeline = gpu.createRenderPipeline({
    program: spriteShaders(scene),
    state: { targets: [way === "hardware source-over" ? sourceOver : overlay] },
    vertex: { buffers: [spriteLayout] },
  });
  const oneDraw = () => {
    const pass = gpu.beginRenderPass({ framebuffer, size: [scene.width, scene.height] });
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, buffer);
    if (way.startsWith("with bounds")) pass.setOverlap({ bounds, primitivesPerBox: 2 });
    pass.draw(6 * scene.count);
    pass.end();
  };
  const isRaw = way === "a copy per sprite";
  frame = { scene, isRaw, submit: isRaw ? copyPerSprite(scene, bounds) : oneDraw };
}

export function draw() {
  gpu.resetCounters();
  gl.clearBufferfv(gl.COLOR, 0, [...BACKDROP]);
  frame.submit();
  // Reading a pixel is the only way to wait for the GPU.
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
}

export function inspect() {
  const { width, height, count } = frame.scene;
  const pixels = new Uint8Array(4 * width * height);
  for (let y = 0; y < height; y++) {
    gl.readPixels(0, y, width, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels, 4 * width * (height - 1 - y));
  }
  if (frame.isRaw) return { passes: count, method: "raw calls", pixels };
  const [method] = Object.entries(gpu.counters.methods).find(([, draws]) => draws > 0)!;
  return { passes: gpu.counters.passes, method, pixels };
}
