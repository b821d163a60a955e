import { expect, test } from "vitest";
import { loadInPage } from "../../support/browser.ts";
import { ask, errorsOf, generate, noise, pixelSpace, quad } from "../support/kit.ts";
import { matchesMesa, playOnBackends } from "../support/oracle.ts";
import {
  attachRenderbuffer,
  backdrop,
  cell,
  newFramebuffer,
  newTexture,
  noiseLevel,
  read,
  showDepthAndStencil,
} from "./kit.ts";

const ALL_BUFFERS = 0x4500;

const attach = (gl, name, { point = "COLOR_ATTACHMENT0", target = "TEXTURE_2D", level = 0 } = {}) =>
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl[point], gl[target], name, level);

/** Two overlapping, translucent rectangles, of which the later lies behind. */
function shapes(gl) {
  gl.pushAttrib(gl.ENABLE_BIT | gl.CURRENT_BIT);
  for (const target of [gl.TEXTURE_2D, gl.TEXTURE_3D, gl.TEXTURE_CUBE_MAP]) gl.disable(target);
  gl.enable(gl.DEPTH_TEST);
  gl.color4f(0.9, 0.2, 0.4, 0.6);
  quad(gl, 1, 1, 4, 3, { z: -0.3 });
  gl.color4f(0.3, 0.7, 0.1, 0.3);
  quad(gl, 3, 2, 4, 5, { z: 0.4 });
  gl.popAttrib();
}

test("glClear obeys the scissor and every write mask, and no other state", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    gl.viewport(0, 0, 1, 1);
    for (const name of ["BLEND", "ALPHA_TEST", "DEPTH_TEST", "STENCIL_TEST"]) gl.enable(gl[name]);
    gl.blendFunc(gl.ZERO, gl.ONE);
    gl.alphaFunc(gl.NEVER, 0);
    gl.stencilFunc(gl.NEVER, 0, 0);
    for (let i = 0; i < 10; i++) {
      const [r, g, b, a, depth, stencil, mask, bits] = noise(8, i);
      gl.clearColor(r / 999, g / 999, b / 999, a / 255);
      gl.clearDepth(depth / 255);
      gl.clearStencil(stencil + 256);
      if (i > 0) gl.colorMask(bits & 1, bits & 2, bits & 4, bits & 8);
      if (i > 0) gl.stencilMask(mask);
      gl.depthMask(i % 3 !== 1);
      if (i > 2) gl.enable(gl.SCISSOR_TEST);
      gl.scissor((r % 32) - 8, (g % 32) - 8, 16, 14);
      gl.clear(ALL_BUFFERS);
    }
    gl.viewport(0, 0, 32, 32);
    for (const name of ["ALPHA_TEST", "STENCIL_TEST"]) gl.disable(gl[name]);
    showDepthAndStencil(gl);
  }));

test("the accumulation buffer loads, adds, multiplies and returns, within the scissor and the colour mask", () =>
  matchesMesa((gl) => {
    gl.clearAccum(0.1, -0.2, 0, 0.3);
    gl.clear(gl.ACCUM_BUFFER_BIT);
    for (let i = 0; i < 4; i++) {
      gl.windowPos2i(0, 0);
      gl.drawPixels(32, 32, gl.RGBA, gl.UNSIGNED_BYTE, noise(4096, i));
      gl.accum(gl.ACCUM, 0.15);
    }
    gl.enable(gl.SCISSOR_TEST);
    [
      ["LOAD", 0.5],
      ["MULT", -0.5],
      ["ADD", 0.1],
    ].forEach(([operation, value], i) => (gl.scissor(4 * i, 4 * i, 12, 12), gl.accum(gl[operation], value)));
    gl.scissor(1, 1, 30, 28);
    gl.colorMask(1, 1, 0, 1);
    gl.accum(gl.RETURN, 1.5);
  }));

test.each([false, true])("the window has a front and a back, with antialias %s", async (antialias) => {
  const outcomes = await playOnBackends(
    async (gl) => {
      const fill = (buffer, red) => (gl.drawBuffer(gl[buffer]), gl.color3ub(red, 0, 0), quad(gl, -1, -1, 2, 2));
      const both = async () => {
        const pixels = [new Uint8Array(1), new Uint8Array(1)];
        for (const i of [0, 1]) {
          gl.readBuffer(gl.FRONT + i);
          await gl.readPixelsAsync(5, 9, 1, 1, gl.RED, gl.UNSIGNED_BYTE, pixels[i]);
        }
        return pixels.map(([red]) => red);
      };
      const answers = ["DRAW_BUFFER", "READ_BUFFER", "DOUBLEBUFFER", "SAMPLES"].flatMap((name) =>
        ask(gl, "getIntegerv", [gl[name]]),
      );
      const steps = [
        () => fill("BACK", 10),
        () => gl.swapBuffers(),
        () => fill("FRONT", 20),
        () => fill("FRONT_AND_BACK", 30),
        () => fill("NONE", 40),
      ];
      for (const step of steps) answers.push((step(), await both()));
      gl.clearDepth(0.5);
      gl.clearStencil(77);
      gl.clear(ALL_BUFFERS);
      const word = new Uint32Array(1);
      await gl.readPixelsAsync(5, 9, 1, 1, gl.DEPTH_STENCIL, gl.UNSIGNED_INT_24_8, word);
      return [...answers, word[0] & 255, Math.round(word[0] / 2 ** 24)];
    },
    { doubleBuffer: true, antialias },
  );
  for (const { result, error } of outcomes) {
    expect([error, result]).toEqual([
      0,
      [0x405, 0x405, 1, antialias ? 4 : 0, [0, 10], [10, 10], [20, 10], [30, 30], [30, 30], 77, 128],
    ]);
  }
});

test("a texture of each format is drawn to, blended with, and then sampled", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    const formats = [
      "RGBA8",
      "RGB8",
      "ALPHA8",
      "LUMINANCE8",
      "LUMINANCE8_ALPHA8",
      "SRGB8_ALPHA8",
      "RGBA16F_ARB",
      "RGB32F_ARB",
    ];
    gl.blendFunc(gl.DST_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    return formats.map((format, i) => {
      const name = newTexture(gl);
      noiseLevel(gl, 8, 8, { format });
      newFramebuffer(gl);
      attach(gl, name);
      const status = gl.checkFramebufferStatus(gl.FRAMEBUFFER);
      gl.enable(gl.BLEND);
      shapes(gl);
      gl.disable(gl.BLEND);
      gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
      cell(gl, i, 8);
      return status;
    });
  }));

test("levels, faces and slices are drawn to, and keep their contents when the texture gains mipmaps", () =>
  matchesMesa(
    (gl) => {
      pixelSpace(gl);
      const drawn = (attaching) => (newFramebuffer(gl), attaching(), shapes(gl), gl.bindFramebuffer(gl.FRAMEBUFFER, 0));
      const flat = newTexture(gl, "TEXTURE_2D", { MIN_FILTER: "NEAREST_MIPMAP_NEAREST" });
      noiseLevel(gl, 16);
      drawn(() => attach(gl, flat));
      gl.generateMipmap(gl.TEXTURE_2D);
      cell(gl, 0, 8);
      drawn(() => attach(gl, flat, { level: 1 }));
      cell(gl, 1, 8);
      const volume = newTexture(gl, "TEXTURE_3D");
      gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGBA, 8, 8, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, noise(512));
      drawn(() => gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, volume, 0, 1));
      [0.2, 0.8].forEach((r, i) => cell(gl, 2 + i, 8, { r }));
      const cube = newTexture(gl, "TEXTURE_CUBE_MAP");
      for (let face = 0; face < 6; face++)
        gl.texImage2D(
          gl.TEXTURE_CUBE_MAP_POSITIVE_X + face,
          0,
          gl.RGB,
          8,
          8,
          0,
          gl.RGB,
          gl.UNSIGNED_BYTE,
          noise(192, face),
        );
      for (const i of [0, 1]) {
        drawn(() => attach(gl, cube, { target: `TEXTURE_CUBE_MAP_${i ? "NEGATIVE" : "POSITIVE"}_Z` }));
        cell(gl, 4 + i, 8, { r: 1 - 2 * i, low: -1, high: 1 });
      }
    },
    { tolerance: 3 },
  ));

test("a depth texture is drawn to with no colour buffer", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    const name = newTexture(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT, 8, 8, 0, gl.DEPTH_COMPONENT, gl.FLOAT, null);
    newFramebuffer(gl);
    attach(gl, name, { point: "DEPTH_ATTACHMENT" });
    gl.drawBuffer(gl.NONE);
    gl.readBuffer(gl.NONE);
    gl.clear(ALL_BUFFERS);
    shapes(gl);
    const bits = ["DEPTH_BITS", "STENCIL_BITS", "RED_BITS", "ACCUM_RED_BITS"].map((name) =>
      ask(gl, "getIntegerv", [gl[name]]),
    );
    gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
    cell(gl, 0, 8);
    return bits;
  }));

test("the faces of a depth cube are drawn to, and depths get mipmaps", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    const depths = (target, seed) =>
      gl.texImage2D(target, 0, gl.DEPTH_COMPONENT24, 8, 8, 0, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT, noise(128, seed));
    newTexture(gl, "TEXTURE_2D", { MIN_FILTER: "NEAREST_MIPMAP_NEAREST" });
    depths(gl.TEXTURE_2D, 0);
    gl.generateMipmap(gl.TEXTURE_2D);
    cell(gl, 0);
    const cube = newTexture(gl, "TEXTURE_CUBE_MAP");
    for (let face = 0; face < 6; face++) depths(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, face);
    cell(gl, 1, 8, { r: 1, low: -1, high: 1 });
    newFramebuffer(gl);
    attach(gl, cube, { point: "DEPTH_ATTACHMENT", target: "TEXTURE_CUBE_MAP_POSITIVE_Z" });
    shapes(gl);
    const drawn = read(gl, [0, 0, 4, 4], "DEPTH_COMPONENT", "FLOAT");
    gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
    cell(gl, 2, 8, { r: 1, low: -1, high: 1 });
    return drawn;
  }));

test("attachments of unequal sizes are drawn to where all have pixels", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    const framebuffer = newFramebuffer(gl);
    attachRenderbuffer(gl, "DEPTH_STENCIL_ATTACHMENT", "DEPTH24_STENCIL8", 8);
    const names = [16, 4, 8].map((side, i) => {
      const name = newTexture(gl);
      noiseLevel(gl, side);
      attach(gl, name);
      gl.clearDepth(0.9 - 0.5 * (i & 1));
      gl.clearStencil(5 + i);
      if (i < 2) gl.clear(gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
      shapes(gl);
      return name;
    });
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, 0);
    names.forEach((name, i) => (gl.bindTexture(gl.TEXTURE_2D, name), cell(gl, i, 16)));
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    return [read(gl, [0, 0, 8, 8], "STENCIL_INDEX"), read(gl, [0, 0, 8, 8], "DEPTH_COMPONENT", "FLOAT")];
  }));

test("several draw buffers are cleared and drawn at once", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    newFramebuffer(gl);
    const names = [0, 1, 2].map((i) => {
      const name = newTexture(gl);
      noiseLevel(gl, 8, 8, { format: i ? "RGB8" : "RGBA8" });
      attach(gl, name, { point: `COLOR_ATTACHMENT${i}` });
      return name;
    });
    gl.drawBuffers(3, Uint32Array.of(gl.COLOR_ATTACHMENT2, gl.NONE, gl.COLOR_ATTACHMENT0));
    gl.clearColor(0.2, 0.4, 0.6, 0.5);
    gl.clear(gl.COLOR_BUFFER_BIT);
    shapes(gl);
    const answers = [0, 1, 2, 3].map((i) => ask(gl, "getIntegerv", [gl.DRAW_BUFFER0 + i]));
    gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
    names.forEach((name, i) => (gl.bindTexture(gl.TEXTURE_2D, name), cell(gl, i, 8)));
    return answers;
  }));

test("a texture may be sampled while another part of it is drawn to, and lives on while it is attached", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    const name = newTexture(gl);
    noiseLevel(gl, 16);
    const framebuffer = newFramebuffer(gl);
    attach(gl, name);
    quad(gl, 8, 8, 8, 8, { high: 0.5 });
    gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
    cell(gl, 0, 16);
    gl.deleteTextures(1, Uint32Array.of(name));
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.blitFramebuffer(0, 0, 16, 16, 16, 16, 32, 32, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  }));

test("blits stretch, mirror, filter, and are cut by both framebuffers and the scissor", () =>
  matchesMesa(
    (gl) => {
      newFramebuffer(gl);
      attachRenderbuffer(gl, "COLOR_ATTACHMENT0", "RGB8", 8);
      backdrop(gl, 8);
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, 0);
      gl.colorMask(0, 1, 1, 1);
      const blit = (boxes, filter = gl.NEAREST) => gl.blitFramebuffer(...boxes, gl.COLOR_BUFFER_BIT, filter);
      blit([0, 0, 8, 8, -2, -3, 6, 5]);
      blit([8, 0, 0, 4, 8, 8, 24, 0]);
      blit([-2, 4, 6, 12, 24, 0, 32, 8]);
      blit([0, 0, 8, 8, 0, 16, 16, 32], gl.LINEAR);
      gl.enable(gl.SCISSOR_TEST);
      gl.scissor(18, 12, 7, 9);
      blit([0, 0, 8, 8, 16, 10, 32, 26]);
    },
    { tolerance: 3 },
  ));

test("a multisampled framebuffer is resolved by a blit, with its depth and stencil", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    newFramebuffer(gl);
    attachRenderbuffer(gl, "COLOR_ATTACHMENT0", "RGBA8", 16, 4);
    attachRenderbuffer(gl, "DEPTH_STENCIL_ATTACHMENT", "DEPTH24_STENCIL8", 16, 4);
    gl.clearColor(0, 0, 0.1, 1);
    gl.clear(ALL_BUFFERS);
    gl.enable(gl.STENCIL_TEST);
    gl.stencilOp(gl.KEEP, gl.INVERT, gl.INCR);
    shapes(gl);
    gl.disable(gl.STENCIL_TEST);
    gl.color3f(0.4, 0.4, 0);
    quad(gl, 8.5, 9, 4, 4);
    const answers = [
      ask(gl, "getIntegerv", [gl.SAMPLES]),
      ...errorsOf(gl, [() => gl.copyPixels(0, 0, 1, 1, gl.COLOR)]),
    ];
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, 0);
    gl.blitFramebuffer(0, 0, 16, 16, 0, 0, 16, 16, ALL_BUFFERS, gl.NEAREST);
    showDepthAndStencil(gl);
    return answers;
  }));

test("framebuffers and renderbuffers answer their queries", () =>
  matchesMesa((gl) => {
    const status = () => gl.checkFramebufferStatus(gl.FRAMEBUFFER);
    const attachment = (point, names) =>
      names
        .split(" ")
        .map((name) =>
          ask(gl, "getFramebufferAttachmentParameteriv", [
            gl.FRAMEBUFFER,
            gl[point],
            gl[`FRAMEBUFFER_ATTACHMENT_${name}`],
          ]),
        );
    const answers: unknown[] = [status(), gl.isFramebuffer(newFramebuffer(gl)), status()];
    const renderbuffer = attachRenderbuffer(gl, "COLOR_ATTACHMENT0", "DEPTH24_STENCIL8", 4);
    answers.push(
      status(),
      "WIDTH INTERNAL_FORMAT DEPTH_SIZE STENCIL_SIZE RED_SIZE SAMPLES"
        .split(" ")
        .map((name) => ask(gl, "getRenderbufferParameteriv", [gl.RENDERBUFFER, gl[`RENDERBUFFER_${name}`]])),
    );
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGB8, 4, 4);
    answers.push(
      status(),
      attachment("COLOR_ATTACHMENT0", "OBJECT_TYPE OBJECT_NAME RED_SIZE ALPHA_SIZE COMPONENT_TYPE COLOR_ENCODING"),
    );
    attachRenderbuffer(gl, "DEPTH_ATTACHMENT", "DEPTH_COMPONENT24", 4, 4);
    answers.push(status());
    gl.deleteRenderbuffers(1, Uint32Array.of(renderbuffer));
    answers.push(status(), attachment("COLOR_ATTACHMENT0", "OBJECT_TYPE"));
    attach(gl, newTexture(gl, "TEXTURE_CUBE_MAP"), { target: "TEXTURE_CUBE_MAP_NEGATIVE_Y", level: 2 });
    answers.push(status(), attachment("COLOR_ATTACHMENT0", "OBJECT_TYPE TEXTURE_LEVEL TEXTURE_CUBE_MAP_FACE"));
    gl.deleteFramebuffers(1, Uint32Array.of(1));
    return [answers, ask(gl, "getIntegerv", [gl.FRAMEBUFFER_BINDING])];
  }));

test("wrong calls raise OpenGL's errors", () =>
  matchesMesa((gl) => {
    const name = newTexture(gl);
    const blit = (bits, filter) => () => gl.blitFramebuffer(0, 0, 1, 1, 2, 2, 3, 3, bits, filter);
    return errorsOf(gl, [
      () => gl.clear(1),
      () => gl.accum(gl.ONE, 1),
      ...["AUX0", "RIGHT", "COLOR_ATTACHMENT0", "RGB"].flatMap((buffer) => [
        () => gl.drawBuffer(gl[buffer]),
        () => gl.readBuffer(gl[buffer]),
      ]),
      () => gl.drawBuffers(1, Uint32Array.of(gl.FRONT)),
      () => attach(gl, name),
      blit(1, gl.NEAREST),
      blit(gl.DEPTH_BUFFER_BIT, gl.LINEAR),
      blit(gl.COLOR_BUFFER_BIT, gl.RGB),
      () => gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGB8, 4, 4),
      () => gl.bindFramebuffer(gl.RENDERBUFFER, 1),
      () => newFramebuffer(gl),
      () => gl.clear(gl.COLOR_BUFFER_BIT),
      () => gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGB, 0, 0, 1, 1, 0),
      () => gl.drawBuffer(gl.FRONT),
      () => gl.drawBuffers(2, Uint32Array.of(gl.COLOR_ATTACHMENT1, gl.COLOR_ATTACHMENT1)),
      () => attach(gl, 99),
      () => attach(gl, name, { target: "TEXTURE_RECTANGLE_ARB" }),
      () => attach(gl, name, { level: -1 }),
      () => attach(gl, name, { point: "FRONT" }),
      () => attachRenderbuffer(gl, "COLOR_ATTACHMENT0", "RGBA8", 4),
      () => gl.renderbufferStorage(gl.RENDERBUFFER, 3, 4, 4),
      () => gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGB8, -1, 4),
      () => gl.accum(gl.LOAD, 1),
      () => gl.drawPixels(1, 1, gl.STENCIL_INDEX, gl.UNSIGNED_BYTE, new Uint8Array(4)),
      () => gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT, 0, 0, 1, 1, 0),
    ]);
  }));

test("the canvas shows the back buffer until the first swap, upright and opaque, and the window follows its size", async () => {
  const { watchCanvas } = await loadInPage<typeof import("./canvas.page.ts")>(
    new URL("canvas.page.ts", import.meta.url),
  );
  for (const backend of ["webgpu", "webgl2"] as const) {
    for (const antialias of [false, true]) {
      expect(await watchCanvas(backend, antialias)).toEqual({
        drawn: [20, 10, 255],
        kept: [20, 30, 255],
        resized: [40, 50, 255],
        swapped: [60, 60, 255],
        drawnInFront: [80, 60, 255],
        error: 0,
      });
    }
  }
});

test("a depth attachment that is sampled while it is only tested has the depths of each frame", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    gl.bindFramebuffer(gl.FRAMEBUFFER, generate(gl, "genFramebuffers"));
    const points = { RGBA: gl.COLOR_ATTACHMENT0, DEPTH_COMPONENT: gl.DEPTH_ATTACHMENT };
    Object.entries(points).forEach(([format, point], i) => {
      gl.bindTexture(gl.TEXTURE_2D, i + 1);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl[format], 32, 32, 0, gl[format], gl.UNSIGNED_BYTE, null);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, point, gl.TEXTURE_2D, i + 1, 0);
    });
    gl.enable(gl.DEPTH_TEST);
    for (const z of [0, -0.6]) {
      gl.clear(gl.DEPTH_BUFFER_BIT);
      quad(gl, 0, 0, 20, 20, { z });
      gl.pushAttrib(gl.ALL_ATTRIB_BITS);
      gl.depthMask(false);
      gl.enable(gl.TEXTURE_2D);
      quad(gl, 0, 0, 32, 32, { z: -0.9 });
      gl.popAttrib();
    }
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, 0);
    gl.blitFramebuffer(0, 0, 32, 32, 0, 0, 32, 32, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  }));
