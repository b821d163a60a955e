import { describe, expect, test } from "vitest";
import { openKit } from "./page.ts";

const inPage = await openKit();

test("a lost context draws nothing, and the same pipeline draws again once it is restored", async () => {
  const pictures = await inPage(async ({ createKit }) => {
    const { gl, gpu, render, picture } = createKit();
    const program = { fragment: "uniform float red; void main() { gl_FragColor = vec4(red); }" };
    const state = { targets: [{ format: "rgba8unorm" }], logicOp: "xor" };
    const pipeline = gpu.createRenderPipeline({ program, state });
    const record = (pass, red) => {
      pass.setPipeline(pipeline);
      if (red) pass.setUniform("red", red);
      pass.drawBitmap({ width: 8, height: 1, bits: [0xf0] }, { position: [0, 7] });
    };
    const next = (event) => new Promise((resolve) => gl.canvas.addEventListener(event, () => setTimeout(resolve)));
    const control = gl.getExtension("WEBGL_lose_context");

    const before = render((pass) => record(pass, 1), {});
    const interrupted = gpu.beginRenderPass();
    control.loseContext();
    record(interrupted);
    interrupted.setState({ logicOp: "nand" });
    interrupted.draw(3);
    interrupted.end();
    await next("webglcontextlost");

    const whileLost = gpu.beginRenderPass();
    record(whileLost, 0.2);
    whileLost.end();
    control.restoreContext();
    await next("webglcontextrestored");
    return [before, render(record, {})].map((pixels) => picture(pixels)[0]);
  });
  expect(pictures).toEqual(["ffff....", "3333...."]);
});

test("OpenGL's matrices are uploaded apart, yet their block can come from the caller's buffer", async () => {
  const reds = await inPage(({ createKit, createProgram }) => {
    const { render, use, rectangle, buffer } = createKit();
    const program = createProgram({
      vertex: "uniform float level; void main() { gl_Position = ftransform(); gl_FrontColor = vec4(level); }",
    }).complete();
    const block = new Float32Array(64);
    for (const { name, offset, initial } of program.uniforms) block.set(name === "level" ? [0.4] : initial, offset / 4);
    return [null, buffer(block), null].map(
      (given) =>
        render((pass) => {
          use(pass, { program, attributes: { gl_Vertex: rectangle() } });
          pass.setUniform("level", 0.2);
          pass.setUniformBuffer("uniforms", given);
          pass.draw(6);
        })[0][0],
    );
  });
  expect(reds).toEqual([51, 102, 51]);
});

test("a pipeline made ahead of time is not linked again", async () => {
  const counts = await inPage(async ({ createKit }) => {
    const { gpu, painter } = createKit();
    const pipeline = await gpu.createRenderPipelineAsync({
      program: painter,
      state: { targets: [{ format: "rgba8unorm" }] },
    });
    const ahead = gpu.counters.pipelines;
    const pass = gpu.beginRenderPass();
    pass.setPipeline(pipeline);
    pass.draw(3);
    pass.end();
    return [ahead, gpu.counters.pipelines, gpu.counters.draws];
  });
  expect(counts).toEqual([1, 1, 1]);
});

test("states that hardware keeps share one program", async () => {
  const { pipelines, copies } = await inPage(({ createKit }) => {
    const { gpu, render, paint } = createKit();
    render((pass) => {
      for (const dstFactor of ["one", "src", "dst-alpha"]) {
        paint(pass, [[0, 0, 8, 8]], [1], { blend: { color: { dstFactor }, alpha: { dstFactor } } });
      }
    });
    return gpu.counters;
  });
  expect({ pipelines, copies }).toEqual({ pipelines: 1, copies: 0 });
});

describe("GL objects", () => {
  test("stay flat over 100,000 draws with changing state, and so does the heap", async () => {
    const drawFrames = (frames) =>
      inPage(({ gl, gpu, painter, countObjects }, frames) => {
        const state = { targets: [{ format: "rgba8unorm" }] };
        const pipeline = gpu.createRenderPipeline({ program: painter, state, primitive: { topology: "point-list" } });
        const objects = countObjects(gl);
        for (let frame = 0; frame < frames; frame++) {
          const pass = gpu.beginRenderPass();
          pass.setPipeline(pipeline);
          for (let draw = 0; draw < 1000; draw++) {
            const alphaTest = { compare: draw < 500 ? "less" : "greater", reference: Math.random() };
            pass.setState({ alphaTest, logicOp: draw < 10 ? "xor" : undefined });
            pass.setUniform("pointSize", 1 + Math.random());
            pass.draw(1);
          }
          pass.end();
        }
        return { made: objects.made, error: gl.getError() };
      }, frames);

    await drawFrames(5);
    const warm = await inPage.heapSize();
    expect(await drawFrames(100)).toEqual({ made: 0, error: 0 });
    expect((await inPage.heapSize()) - warm).toBeLessThan(500_000);
  });

  test("are capped, and destroy deletes the rest", async () => {
    const { capped, last, made } = await inPage(({ createKit, countObjects, wrapContext }) => {
      const { gl, use, target } = createKit();
      const targets = [8, 9, 10, 11].map((side) => target({ size: [side, side] }));
      const objects = countObjects(gl);
      const gpu = wrapContext(gl, { maxPipelines: 2, scratchMemory: 500 });
      targets.forEach((to, i) => {
        const pass = gpu.beginRenderPass(to);
        use(pass, { state: { logicOp: ["xor", "and", "or", "nor"][i] } }, gpu);
        pass.draw(30);
        pass.drawBitmap({ width: 1, height: 1, bits: [0x80] }, { position: [0, 0] });
        pass.end();
      });
      const capped = { ...objects.live };
      gpu.destroy();
      return { capped, last: Object.values(objects.live), made: objects.made };
    });
    // One of the textures is the glyph atlas.
    expect(capped).toMatchObject({ Program: 2, Texture: 2 });
    expect(made).toBeGreaterThan(20);
    expect(new Set(last)).toEqual(new Set([0]));
  });
});
