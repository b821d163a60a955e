import { describe, expect, test } from "vitest";
import { openKit, renderers } from "./page.ts";

/** Draws a pass that uses every feature, on a fresh context and on one whose state is all set to something else. */
function drawOnUsedContext({ createKit }, hiddenExtensions) {
  function disturb({ gl, gpu, buffer, texture, target }) {
    const capabilities = "BLEND CULL_FACE DEPTH_TEST POLYGON_OFFSET_FILL RASTERIZER_DISCARD SAMPLE_COVERAGE";
    const [drawn, read] = [target(), target()];
    for (let i = 0; i < 4; i++) {
      gl.activeTexture(gl.TEXTURE0 + i);
      texture(1, [[i, i, i, i]]);
      gl.bindSampler(i, gl.createSampler());
      gl.bindBufferRange(gl.UNIFORM_BUFFER, i, buffer(Array(128).fill(i)), 256, 16);
      gl.vertexAttribI4i(i, 1, 2, 3, 4);
    }
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 1, buffer([1]));
    gl.bindVertexArray(gl.createVertexArray());
    gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, gl.createTransformFeedback());
    for (const name of ["ARRAY", "COPY_READ", "ELEMENT_ARRAY", "PIXEL_UNPACK", "TRANSFORM_FEEDBACK", "UNIFORM"]) {
      gl.bindBuffer(gl[`${name}_BUFFER`], gl.createBuffer());
    }
    for (const name of `${capabilities} SAMPLE_ALPHA_TO_COVERAGE SCISSOR_TEST STENCIL_TEST`.split(" "))
      gl.enable(gl[name]);
    for (const name of ["ALIGNMENT", "ROW_LENGTH", "SKIP_ROWS", "SKIP_PIXELS", "FLIP_Y_WEBGL"]) {
      gl.pixelStorei(gl[`UNPACK_${name}`], 2);
    }
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, drawn.framebuffer);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, read.framebuffer);
    gl.viewport(1, 2, 3, 4);
    gl.scissor(4, 3, 2, 1);
    gl.depthRange(0.25, 0.5);
    gl.depthFunc(gl.NEVER);
    gl.depthMask(false);
    gl.frontFace(gl.CW);
    gl.cullFace(gl.FRONT_AND_BACK);
    gl.lineWidth(3);
    gl.polygonOffset(3, 4);
    gl.blendColor(0.25, 0.5, 0.75, 1);
    gl.blendEquationSeparate(gl.MIN, gl.MAX);
    gl.blendFuncSeparate(gl.ZERO, gl.DST_COLOR, gl.SRC_COLOR, gl.ONE);
    gl.colorMask(false, true, false, true);
    gl.stencilFuncSeparate(gl.BACK, gl.NEVER, 3, 7);
    gl.stencilOp(gl.INVERT, gl.ZERO, gl.INCR);
    gl.stencilMask(2);
    gl.getExtension("OES_draw_buffers_indexed")?.colorMaskiOES(1, true, false, false, false);
    gl.getExtension("EXT_clip_control")?.clipControlEXT(0x8ca2, 0x935f);
    gl.getExtension("WEBGL_provoking_vertex")?.provokingVertexWEBGL(0x8e4d);
    if (gpu.features.has("WEBGL_clip_cull_distance")) gl.enable(0x3001);
  }

  /** Asks for every parameter that the context and its extensions have a name for. */
  function snapshot({ gl, gpu }, framebuffer) {
    const owners = [gl, ...[...gpu.features].map((name) => gl.getExtension(name))];
    const names = owners.flatMap((owner) =>
      Object.keys(Object.getPrototypeOf(owner)).map((name) => [name, owner[name]]),
    );
    const found = new Map();
    const note = (name, value) =>
      found.set(name, ArrayBuffer.isView(value) || Array.isArray(value) ? `${value}` : value);
    for (const [name, value] of names) if (typeof value === "number") note(name, gl.getParameter(value));
    const [unit, drawn, read] = ["ACTIVE_TEXTURE", "DRAW_FRAMEBUFFER_BINDING", "READ_FRAMEBUFFER_BINDING"].map((name) =>
      found.get(name),
    );
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    for (let i = 0; i < 4; i++) {
      gl.activeTexture(gl.TEXTURE0 + i);
      for (const name of ["TEXTURE_BINDING_2D", "SAMPLER_BINDING", "READ_BUFFER", `DRAW_BUFFER${i}`]) {
        note(`${name} at ${i}`, gl.getParameter(gl[name]));
      }
      for (const name of [
        "UNIFORM_BUFFER_BINDING",
        "UNIFORM_BUFFER_START",
        "UNIFORM_BUFFER_SIZE",
        "COLOR_WRITEMASK",
        "BLEND_SRC_RGB",
      ]) {
        note(`${name} at ${i}`, gl.getIndexedParameter(gl[name], i));
      }
      for (const name of ["CURRENT_VERTEX_ATTRIB", "VERTEX_ATTRIB_ARRAY_ENABLED"])
        note(`${name} at ${i}`, gl.getVertexAttrib(i, gl[name]));
    }
    gl.activeTexture(unit);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, drawn);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, read);
    while (gl.getError() !== gl.NO_ERROR);
    return found;
  }

  function record({ paint, use, indexBuffer }, pass) {
    const constant = { srcFactor: "constant", dstFactor: "one" };
    const targets = [{ format: "rgba8unorm" }, { format: "rgba8unorm", blend: { color: constant, alpha: constant } }];
    const stencil = { compare: "less-equal", passOp: "replace" };
    const depthStencil = { depthCompare: "less", depthWriteEnabled: true, depthBias: 1, stencilFront: stencil };
    const state = { targets, blendConstant: [0.5, 0.5, 0.5, 0.5], clipPlanes: [[1, 0, 0, 0.5]] };
    pass.setScissorRect(0, 0, 7, 7);
    paint(pass, [[0, 0, 8, 8, 0.5]], [0.2, 0.4, 0.6, 1], { state, depthStencil, primitive: { cullMode: "back" } });
    paint(pass, Array(5).fill([1, 1, 4, 3]), [1, 0, 1, 1], { state: { targets, logicOp: "xor" } });
    const attributes = {
      position: [
        [0, 5.5],
        [8, 5.5],
      ],
      color: [
        [1, 0, 0, 1],
        [0, 1, 0, 1],
      ],
    };
    use(pass, { attributes, primitive: { topology: "line-loop" }, blend: { mode: "difference" } });
    pass.setIndexBuffer(indexBuffer(Uint8Array.of(0, 1)), "uint8");
    pass.drawIndexed(2, 1);
    use(pass, { program: { fragment: "void main() { gl_FragColor = gl_Color; }" } });
  }

  return [() => {}, disturb].map((prepare) => {
    const kit = createKit({}, {}, hiddenExtensions);
    const to = kit.target({ formats: ["rgba8unorm", "rgba8unorm"] });
    const pass = kit.gpu.beginRenderPass(to);
    record(kit, pass);
    prepare(kit);
    const before = snapshot(kit, to.framebuffer);
    pass.drawBitmap({ width: 3, height: 2, bits: [0xa0, 0x40], alignment: 1 }, { position: [0, 0] });
    pass.end();
    const error = kit.gl.getError();
    const after = snapshot(kit, to.framebuffer);
    const changed = [...before.keys()].filter((name) => before.get(name) !== after.get(name));
    return { error, changed, pixels: [0, 1].map((index) => kit.read(to, index).join(" ")) };
  });
}

describe.each(renderers)("on %s", async (renderer) => {
  const inPage = await openKit(renderer);

  test.each([[[]], [["OES_draw_buffers_indexed"]]])(
    "the context's state neither changes nor matters, without %j",
    async (hidden) => {
      const [fresh, used] = await inPage(drawOnUsedContext, hidden);
      expect(fresh).toMatchObject({ error: 0, changed: [] });
      expect(used).toEqual(fresh);
    },
  );

  test("the caller's transform feedback goes on after a pass", async () => {
    const result = await inPage(({ createKit }) => {
      const { gl, gpu, paint, read } = createKit();
      const program = gl.createProgram();
      for (const stage of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
        const shader = gl.createShader(stage);
        gl.shaderSource(shader, `void main() { ${stage === gl.VERTEX_SHADER ? "gl_Position = vec4(7);" : ""} }`);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      }
      gl.transformFeedbackVaryings(program, ["gl_Position"], gl.INTERLEAVED_ATTRIBS);
      gl.linkProgram(program);
      gl.useProgram(program);
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
      gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 16, gl.STREAM_COPY);
      gl.beginTransformFeedback(gl.POINTS);

      const pass = gpu.beginRenderPass();
      paint(pass, Array(5).fill([0, 0, 8, 8]), [1], { state: { logicOp: "xor" } });
      pass.end();

      const captured = new Float32Array(1);
      gl.enable(gl.RASTERIZER_DISCARD);
      gl.drawArrays(gl.POINTS, 0, 1);
      gl.endTransformFeedback();
      gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, captured);
      return [captured[0], read()[0][0]];
    });
    expect(result).toEqual([7, 255]);
  });

  test("a pass that fails leaves the state and the pixels as they were", async () => {
    const result = await inPage(({ gl, gpu, target, paint, refusal, read }) => {
      const to = target();
      const pass = gpu.beginRenderPass(to);
      paint(pass, [[0, 0, 8, 8]], [1]);
      pass.setOverlap({ bounds: [0, 0, 8, 8] });
      paint(pass, [[0, 0, 8, 8]], [1], { blend: { mode: "overlay" } });
      refusal(() => pass.end());
      return [gl.getParameter(gl.VERTEX_ARRAY_BINDING), gl.isEnabled(gl.DITHER), read(to)[0]];
    });
    expect(result).toEqual([null, true, [0, 0, 0, 0]]);
  });
});
