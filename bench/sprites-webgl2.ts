// Runs in the page.
import { createProgram, type Target } from "../src/index.ts";
import { wrapContext } from "../src/runtime/webgl2/index.ts";
import {
  BACKDROP,
  scatter,
  SPRITE_SIZE,
  spriteLayout,
  spriteShaders,
  timeWays,
  type Frame,
  type SpriteScene,
  type Way,
} from "./sprites.ts";

const overlay: Target = { format: "rgba8unorm", blend: { mode: "overlay" } };
const sourceOver: Target = { format: "rgba8unorm", blend: { mode: "src-over" } };

/** What one would write without the runtime: raw calls that copy just the sprite's box before each sprite. */
function copyPerSprite(gl: WebGL2RenderingContext, scene: SpriteScene, bounds: Float32Array) {
  const variant = createProgram(spriteShaders(scene)).lower({ targets: [overlay] }, { target: "glsl" });
  const program = gl.createProgram();
  for (const [type, { code }] of [
    [gl.VERTEX_SHADER, variant.vertex],
    [gl.FRAGMENT_SHADER, variant.fragment],
  ] as const) {
    const shader = gl.createShader(type)!;
    gl.shaderSource(shader, code);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  for (const { shaderLocation, format, offset } of spriteLayout.attributes) {
    gl.enableVertexAttribArray(shaderLocation);
    gl.vertexAttribPointer(shaderLocation, Number(format.at(-1)), gl.FLOAT, false, spriteLayout.arrayStride, offset);
  }
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, scene.width, scene.height);

  return () => {
    for (let i = 0; i < scene.count; i++) {
      const [x, y] = [bounds[4 * i], bounds[4 * i + 1]];
      gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, x, y, x, y, SPRITE_SIZE, SPRITE_SIZE);
      gl.drawArrays(gl.TRIANGLES, 6 * i, 6);
    }
  };
}

function createFrame(scene: SpriteScene, way: Way): Frame {
  const { width, height, count } = scene;
  const gl = new OffscreenCanvas(width, height).getContext("webgl2", {
    antialias: false,
    depth: false,
    preserveDrawingBuffer: true,
  })!;
  const { vertices, bounds } = scatter(scene);
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);

  const gpu = wrapContext(gl);
  const state = { targets: [way === "hardware source-over" ? sourceOver : overlay] };
  const pipeline = gpu.createRenderPipeline({
    program: spriteShaders(scene),
    state,
    vertex: { buffers: [spriteLayout] },
  });
  function oneDraw() {
    const pass = gpu.beginRenderPass();
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, buffer);
    if (way === "with bounds") pass.setOverlap({ bounds, primitivesPerBox: 2 });
    pass.draw(6 * count);
    pass.end();
  }
  const isRaw = way === "a copy per sprite";
  const submit = isRaw ? copyPerSprite(gl, scene, bounds) : oneDraw;

  function read(columns: number, rows: number) {
    const pixels = new Uint8Array(4 * columns * rows);
    gl.readPixels(0, 0, columns, rows, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  }

  return {
    async draw() {
      gpu.resetCounters();
      gl.clearColor(...BACKDROP);
      gl.clear(gl.COLOR_BUFFER_BIT);
      submit();
      read(1, 1);
    },
    async inspect() {
      const pixels = read(width, height);
      if (isRaw) return { passes: count, method: "raw calls", pixels };
      const [method] = Object.entries(gpu.counters.methods).find(([, draws]) => draws > 0)!;
      return { passes: gpu.counters.passes, method, pixels };
    },
    destroy: () => gl.getExtension("WEBGL_lose_context")!.loseContext(),
  };
}

export const timeScene = (scene: SpriteScene, chosen: Way[]) => timeWays(chosen, (way) => createFrame(scene, way));
