// The workloads' squares, written for WebGL2 and for WebGPU themselves.
import { fill, type ByHand, type Square } from "./workloads.ts";

export interface Player {
  frame(): void;
  /** Waits for the frame, and gives a rectangle of it from the lower left corner, bottom row first. */
  read(width: number, height: number): Promise<Uint8Array>;
}

const atOrigin = (squares: Square[], way: ByHand) =>
  way === "draws" ? squares.map((square) => ({ ...square, x: 0, y: 0 })) : squares;

export const readWebGl = (gl: WebGLRenderingContext) => async (width: number, height: number) => {
  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
};

function webgl2(canvas: HTMLCanvasElement, squares: Square[], way: ByHand): Player {
  const gl = canvas.getContext("webgl2", { antialias: false })!;
  const program = gl.createProgram();
  const sources = {
    [gl.VERTEX_SHADER]: `layout(location = 0) in vec2 position; layout(location = 1) in vec3 color; uniform vec2 shift; out vec3 paint;
      void main() { paint = color; gl_Position = vec4(position + shift, 0, 1); }`,
    [gl.FRAGMENT_SHADER]: "in highp vec3 paint; out highp vec4 pixel; void main() { pixel = vec4(paint, 1); }",
  };
  for (const [type, source] of Object.entries(sources)) {
    const shader = gl.createShader(Number(type))!;
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  const shift = gl.getUniformLocation(program, "shift");
  const vertices = fill(new Float32Array(30 * squares.length), atOrigin(squares, way));
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
  for (const location of [0, 1]) {
    gl.vertexAttribPointer(location, 2 + location, gl.FLOAT, false, 20, 8 * location);
    gl.enableVertexAttribArray(location);
  }
  return {
    frame() {
      gl.clear(gl.COLOR_BUFFER_BIT);
      if (way === "streamed") gl.bufferData(gl.ARRAY_BUFFER, fill(vertices, squares), gl.STREAM_DRAW);
      if (way !== "draws") gl.drawArrays(gl.TRIANGLES, 0, 6 * squares.length);
      else squares.forEach(({ x, y }, i) => (gl.uniform2f(shift, x, y), gl.drawArrays(gl.TRIANGLES, 6 * i, 6)));
      gl.flush();
    },
    read: readWebGl(gl),
  };
}

const ALIGNMENT = 256;

async function webgpu(canvas: HTMLCanvasElement, squares: Square[], way: ByHand): Promise<Player> {
  const device = await (await navigator.gpu.requestAdapter())!.requestDevice();
  const context = canvas.getContext("webgpu")!;
  const format = "rgba8unorm";
  context.configure({ device, format, usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC });
  const module = device.createShaderModule({
    code: `@group(0) @binding(0) var<uniform> shift: vec2f;
      struct Corner { @builtin(position) position: vec4f, @location(0) paint: vec3f }
      @vertex fn place(@location(0) position: vec2f, @location(1) color: vec3f) -> Corner { return Corner(vec4f(position + shift, 0, 1), color); }
      @fragment fn shade(corner: Corner) -> @location(0) vec4f { return vec4f(corner.paint, 1); }`,
  });
  const layout = device.createBindGroupLayout({
    entries: [{ binding: 0, visibility: GPUShaderStage.VERTEX, buffer: { hasDynamicOffset: true } }],
  });
  const attributes = [0, 1].map((location) => ({
    shaderLocation: location,
    format: `float32x${2 + location}`,
    offset: 8 * location,
  }));
  const pipeline = device.createRenderPipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    vertex: { module, buffers: [{ arrayStride: 20, attributes }] },
    fragment: { module, targets: [{ format }] },
  });
  const bufferFor = (size: number, usage: number) =>
    device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
  const vertices = fill(new Float32Array(30 * squares.length), atOrigin(squares, way));
  const shifts = new Float32Array((ALIGNMENT / 4) * squares.length);
  const [vertexBuffer, shiftBuffer] = [
    bufferFor(vertices.byteLength, GPUBufferUsage.VERTEX),
    bufferFor(shifts.byteLength, GPUBufferUsage.UNIFORM),
  ];
  const group = device.createBindGroup({
    layout,
    entries: [{ binding: 0, resource: { buffer: shiftBuffer, size: 8 } }],
  });
  const readBuffer = bufferFor(4 * canvas.width * canvas.height, GPUBufferUsage.MAP_READ);
  device.queue.writeBuffer(vertexBuffer, 0, vertices);

  return {
    frame() {
      if (way === "streamed") device.queue.writeBuffer(vertexBuffer, 0, fill(vertices, squares));
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: context.getCurrentTexture().createView(), loadOp: "clear", storeOp: "store" }],
      });
      pass.setPipeline(pipeline);
      pass.setVertexBuffer(0, vertexBuffer);
      pass.setBindGroup(0, group, [0]);
      if (way !== "draws") pass.draw(6 * squares.length);
      else {
        squares.forEach(({ x, y }, i) => {
          shifts[(ALIGNMENT / 4) * i] = x;
          shifts[(ALIGNMENT / 4) * i + 1] = y;
          pass.setBindGroup(0, group, [ALIGNMENT * i]);
          pass.draw(6, 1, 6 * i);
        });
        device.queue.writeBuffer(shiftBuffer, 0, shifts);
      }
      pass.end();
      device.queue.submit([encoder.finish()]);
    },
    async read(width, height) {
      const encoder = device.createCommandEncoder();
      const bytesPerRow = 4 * canvas.width;
      encoder.copyTextureToBuffer(
        { texture: context.getCurrentTexture(), origin: [0, canvas.height - height] },
        { buffer: readBuffer, bytesPerRow },
        [width, height],
      );
      device.queue.submit([encoder.finish()]);
      await readBuffer.mapAsync(GPUMapMode.READ, 0, bytesPerRow * height);
      const rows = new Uint8Array(readBuffer.getMappedRange(0, bytesPerRow * height));
      const pixels = new Uint8Array(4 * width * height);
      for (let y = 0; y < height; y++)
        pixels.set(rows.subarray(y * bytesPerRow, y * bytesPerRow + 4 * width), 4 * width * (height - 1 - y));
      readBuffer.unmap();
      return pixels;
    },
  };
}

export const byHand = { webgl2, webgpu };
