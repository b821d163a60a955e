import { expect, test } from "vitest";
import { ask, errorsOf, noise, pixelSpace, quad } from "../support/kit.ts";
import { matchesMesa, playOnBackends } from "../support/oracle.ts";
import { backdrop, newTexture, noiseLevel, read, showDepthAndStencil } from "./kit.ts";

const drawNoise = (gl, width, height, format = "RGBA", type = "UNSIGNED_BYTE") =>
  gl.drawPixels(width, height, gl[format], gl[type], noise(width * height * 8 + 64, width));

/** A texture, the alpha test, the depth test and blending, all at once. */
function everyFragmentOperation(gl) {
  pixelSpace(gl);
  backdrop(gl);
  gl.enable(gl.DEPTH_TEST);
  quad(gl, 6, 0, 4, 32, { z: -0.5 });
  newTexture(gl);
  noiseLevel(gl, 2, 2, { format: "RGB" });
  gl.enable(gl.ALPHA_TEST);
  gl.alphaFunc(gl.GREATER, 0.31);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  gl.texCoord2f(0.7, 0.2);
  gl.color4f(1, 0.8, 0.6, 0.7);
  gl.rasterPos3f(2, 3, 0.2);
}

test("bitmaps advance, take the raster colour, and follow every unpacking", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    const glyph = noise(64);
    [-3, 5, 13, 21, 28].forEach((y, row) => {
      gl.color3ub(255, 60 * row, 90);
      gl.rasterPos2f(1.25, Math.max(y, 0.5));
      gl.color3ub(0, 0, 255);
      gl.bitmap(0, 0, 0, 0, -4, Math.min(y, 0), null);
      gl.pixelStorei(gl.UNPACK_LSB_FIRST, row & 1);
      gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1 << (row % 3));
      gl.pixelStorei(gl.UNPACK_ROW_LENGTH, row > 1 ? 19 : 0);
      gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, row > 1 ? 2 * row + 1 : 0);
      gl.pixelStorei(gl.UNPACK_SKIP_ROWS, row);
      for (let i = 0; i < 4; i++) gl.bitmap(9, 7, 0.5, -0.75, 9.5, 0.25, glyph.reverse());
    });
    return ask(gl, "getFloatv", [gl.CURRENT_RASTER_POSITION], 4);
  }));

test("a bitmap in a list is drawn in order with other drawing, and not at an invalid position", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    const glyph = noise(32);
    gl.newList(1, gl.COMPILE);
    gl.bitmap(8, 8, 0, 0, 5, 0, glyph);
    gl.endList();
    glyph.fill(0);
    gl.rasterPos2i(2, 2);
    gl.callLists(2, gl.UNSIGNED_BYTE, Uint8Array.of(1, 1));
    gl.color3f(1, 0, 0);
    quad(gl, 4, 4, 20, 3);
    gl.callList(1);
    gl.enable(gl.COLOR_LOGIC_OP);
    gl.logicOp(gl.XOR);
    gl.callLists(3, gl.UNSIGNED_BYTE, Uint8Array.of(1, 1, 1));
    gl.rasterPos2i(-1, 20);
    gl.callList(1);
    drawNoise(gl, 8, 8);
  }));

test("a bitmap is textured, tested and blended", () => {
  const bits = noise(128);
  // Mesa gives a bitmap the wrong texture coordinates, so it draws an image whose unset pixels fail the alpha test.
  const image = Float32Array.from(
    { length: 4096 },
    (_, i) => [1, 0.8, 0.6, 0.7][i & 3] * ((bits[i >> 5] >> (7 - ((i >> 2) & 7))) & 1),
  );
  const reference = (gl) => (everyFragmentOperation(gl), gl.drawPixels(32, 32, gl.RGBA, gl.FLOAT, image));
  return matchesMesa((gl) => (everyFragmentOperation(gl), gl.bitmap(32, 32, 0, 0, 0, 0, bits)), { reference });
});

test("an image is textured, tested and blended", () =>
  matchesMesa((gl) => {
    everyFragmentOperation(gl);
    drawNoise(gl, 20, 20);
  }));

test("bitmaps and images are fogged by the raster position's distance", () => {
  const fogged = (draw) => (gl) => {
    pixelSpace(gl);
    gl.enable(gl.FOG);
    gl.fogfv(gl.FOG_COLOR, Float32Array.of(0.2, 0.9, 0.4, 1));
    gl.fogi(gl.FOG_COORD_SRC, gl.FOG_COORD);
    gl.fogCoordf(0.4);
    gl.rasterPos2i(0, 0);
    draw(gl, new Uint8Array(128).fill(255));
  };
  const pixels = (gl, ones) => (gl.bitmap(4, 4, 0, 0, 4, 0, ones), gl.drawPixels(4, 4, gl.RGB, gl.UNSIGNED_BYTE, ones));
  // Mesa gives these fragments no distance.
  return matchesMesa(fogged(pixels), { reference: fogged((gl) => quad(gl, 0, 0, 8, 4)) });
});

test("stencil indices are shifted, offset and mapped as they are drawn and copied", () => {
  const [indices, map] = [noise(64), Uint32Array.of(9, 130, 77, 4)];
  const draw = (gl, x, values) => (
    gl.windowPos2i(x, 0),
    gl.drawPixels(8, 8, gl.STENCIL_INDEX, gl.UNSIGNED_BYTE, values)
  );
  const shift = (index) => (index << 1) + 5;
  const scene = (gl) => {
    pixelSpace(gl);
    gl.pixelTransferi(gl.INDEX_SHIFT, 1);
    gl.pixelTransferi(gl.INDEX_OFFSET, 5);
    draw(gl, 0, indices);
    gl.pixelTransferi(gl.INDEX_SHIFT, -1);
    gl.pixelTransferi(gl.MAP_STENCIL, 1);
    gl.pixelMapuiv(gl.PIXEL_MAP_S_TO_S, 4, map);
    gl.windowPos2i(8, 0);
    gl.copyPixels(0, 0, 8, 8, gl.STENCIL);
    showDepthAndStencil(gl);
  };
  // Mesa transfers these wrongly, so it is given the results.
  const reference = (gl) => {
    pixelSpace(gl);
    draw(gl, 0, indices.map(shift));
    draw(
      gl,
      8,
      indices.map(shift).map((index) => map[((index >> 1) + 5) % 4]),
    );
    showDepthAndStencil(gl);
  };
  return matchesMesa(scene, { reference });
});

test("images are zoomed, mirrored, and cut by the window and the scissor but not the viewport", () =>
  matchesMesa((gl) => {
    gl.viewport(0, 0, 4, 4);
    const zooms = [
      [1, 1, -3, -2],
      [2, 3, 6, 0],
      [-1, 1, 30, 2],
      [1.7, -2, 0.5, 31],
      [0.43, 0.81, 14.1, 20.1],
      [0, 1, 4, 4],
      [-3, -1, 40, 36],
    ];
    zooms.forEach(([x, y, left, bottom], i) => {
      gl.pixelZoom(x, y);
      gl.windowPos2f(left, bottom);
      drawNoise(gl, 7 + i, 6, i % 2 ? "RGB" : "LUMINANCE_ALPHA");
    });
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(20, 12, 5, 9);
    gl.pixelZoom(1, 1);
    gl.windowPos2i(-100, 0);
    drawNoise(gl, 200, 32);
  }));

test("depths are drawn as fragments, and stencil indices through the write mask", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    gl.enable(gl.DEPTH_TEST);
    gl.color3f(0.2, 0.1, 0);
    gl.windowPos2i(1, 1);
    drawNoise(gl, 12, 12, "DEPTH_COMPONENT", "UNSIGNED_SHORT");
    gl.pixelTransferf(gl.DEPTH_SCALE, 0.5);
    gl.pixelTransferf(gl.DEPTH_BIAS, 0.1);
    gl.windowPos2i(7, 7);
    drawNoise(gl, 10, 10, "DEPTH_COMPONENT", "UNSIGNED_INT");
    gl.disable(gl.DEPTH_TEST);
    gl.windowPos2i(18, 2);
    drawNoise(gl, 9, 9, "STENCIL_INDEX");
    gl.stencilMask(0x5a);
    gl.pixelZoom(2, 2);
    gl.windowPos2i(20, 8);
    drawNoise(gl, 5, 7, "STENCIL_INDEX");
    showDepthAndStencil(gl);
  }));

test("glCopyPixels copies colour over itself, with zoom, transfer and blending", () =>
  matchesMesa((gl) => {
    backdrop(gl, 16);
    gl.windowPos2i(3, 2);
    gl.copyPixels(0, 0, 12, 12, gl.COLOR);
    gl.pixelZoom(2, -1);
    gl.pixelTransferf(gl.GREEN_SCALE, 0.5);
    gl.windowPos2i(14, 30);
    gl.copyPixels(2, 1, 8, 9, gl.COLOR);
    gl.pixelZoom(1, 1);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE);
    gl.windowPos2i(12, 4);
    gl.copyPixels(0, 0, 10, 10, gl.COLOR);
  }));

test("glCopyPixels copies depth and stencil", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    gl.color3f(0, 0, 0);
    gl.enable(gl.DEPTH_TEST);
    gl.windowPos2i(0, 0);
    drawNoise(gl, 8, 8, "DEPTH_COMPONENT");
    drawNoise(gl, 8, 8, "STENCIL_INDEX");
    gl.windowPos2i(5, 6);
    gl.copyPixels(0, 0, 8, 8, gl.DEPTH);
    gl.windowPos2i(16, 16);
    gl.copyPixels(1, 1, 7, 7, gl.STENCIL);
    gl.stencilMask(0x3c);
    gl.windowPos2i(20, 2);
    gl.copyPixels(1, 1, 7, 7, gl.STENCIL);
    showDepthAndStencil(gl);
  }));

test("scale and colour maps apply to copies, which stay on the device", async () => {
  // Mesa's own copies sample the maps more coarsely than the specification says, so its drawing is the reference.
  const scene = (copies: boolean) => (gl) => {
    const pixels = noise(256);
    gl.windowPos2i(0, 0);
    gl.drawPixels(8, 8, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    for (let i = 0; i < 4; i++) gl.pixelMapusv(gl.PIXEL_MAP_R_TO_R + i, 7, new Uint16Array(noise(14, i).buffer));
    gl.pixelTransferi(gl.MAP_COLOR, 1);
    gl.pixelTransferf(gl.RED_SCALE, 2);
    newTexture(gl);
    if (copies) gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 0, 0, 8, 8, 0);
    else gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    quad(gl, 0, 0, 1, 1);
  };
  await matchesMesa(scene(true), { reference: scene(false) });
});

test("glReadPixels reads colour, luminance, depth and stencil, and leaves alone what lies outside", () =>
  matchesMesa(
    (gl) => {
      backdrop(gl);
      gl.enable(gl.DEPTH_TEST);
      gl.colorMask(0, 0, 0, 0);
      drawNoise(gl, 6, 6, "DEPTH_COMPONENT", "UNSIGNED_SHORT");
      drawNoise(gl, 6, 6, "STENCIL_INDEX");
      const outside = new Uint8Array(64).fill(5);
      gl.readPixels(-1, 30, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, outside);
      const words = new Uint32Array(4);
      gl.readPixels(1, 1, 2, 2, gl.DEPTH_STENCIL, gl.UNSIGNED_INT_24_8, words);
      const all = () => [
        ...["RGBA", "LUMINANCE", "DEPTH_COMPONENT"].map((format) => read(gl, [1, 2, 5, 3], format, "FLOAT")),
        read(gl, [2, 1, 5, 3], "STENCIL_INDEX"),
      ];
      const plain = all();
      for (const [name, value] of Object.entries({
        RED_SCALE: 0.25,
        GREEN_SCALE: 0.5,
        BLUE_SCALE: 0.1,
        BLUE_BIAS: 0.1,
        DEPTH_SCALE: 2,
        INDEX_OFFSET: 3,
      }))
        gl.pixelTransferf(gl[name], value);
      return [outside, [...words].map((word) => [word & 255, word / 2 ** 32]), plain, all()];
    },
    { precision: 1e-4 },
  ));

test("pixels that are probed one by one follow every kind of change", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.ALWAYS);
    const changes = [
      () => backdrop(gl),
      () => quad(gl, 0, 0, 4, 4, { z: 0.5 }),
      () => quad(gl, 2, 0, 4, 4, { z: -0.5 }),
      () => (gl.color3f(1, 0, 0), gl.windowPos2i(0, 0), gl.bitmap(8, 8, 0, 0, 0, 0, noise(32))),
      () => gl.copyPixels(9, 9, 4, 4, gl.COLOR),
      () => gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT),
    ];
    const probe = (x) => [read(gl, [x, 1, 1, 1]), read(gl, [x, 1, 1, 1], "DEPTH_COMPONENT", "FLOAT")];
    return changes.map((change) => (change(), [0, 1, 2, 3, 4, 5, 6, 7].map(probe)));
  }));

test("in Node glReadPixels is an error, and readPixelsAsync reads what was there when it was called", async () => {
  const outcomes = await playOnBackends(async (gl) => {
    gl.clearColor(0, 1, 0.2, 0.4);
    gl.clearDepth(0.25);
    gl.clearStencil(200);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    gl.pixelStorei(gl.PACK_SKIP_PIXELS, 5);
    gl.pixelTransferf(gl.GREEN_SCALE, 0);
    const [color, depth, stencil] = [new Uint8Array(6), new Float32Array(1), new Uint8Array(1)];
    const reads = [
      gl.readPixelsAsync(0, 0, 1, 2, gl.BGR, gl.UNSIGNED_BYTE, color),
      gl.readPixelsAsync(3, 3, 1, 1, gl.DEPTH_COMPONENT, gl.FLOAT, depth),
      gl.readPixelsAsync(3, 3, 1, 1, gl.STENCIL_INDEX, gl.UNSIGNED_BYTE, stencil),
    ];
    gl.clearColor(1, 1, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    await Promise.all(reads);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(64));
    return [...color, Math.round(depth[0] * 1e4), ...stencil, gl.getError()];
  });
  for (const { backend, result } of outcomes)
    expect(result).toEqual([51, 255, 0, 51, 255, 0, 2500, 200, backend === "webgpu" ? 0x502 : 0]);
});

test("the polygon stipple is unpacked and packed as a bitmap", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    gl.pixelStorei(gl.UNPACK_LSB_FIRST, 1);
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 48);
    gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 8);
    gl.polygonStipple(noise(256));
    gl.enable(gl.POLYGON_STIPPLE);
    quad(gl, 0, 0, 32, 32);
    const mask = new Uint8Array(256);
    gl.pixelStorei(gl.PACK_ALIGNMENT, 8);
    gl.getPolygonStipple(mask);
    return mask;
  }));

test("wrong calls raise OpenGL's errors", () =>
  matchesMesa(
    (gl) => {
      const data = new Uint8Array(64);
      return errorsOf(gl, [
        () => gl.bitmap(-1, 1, 0, 0, 0, 0, data),
        () => gl.drawPixels(1, -1, gl.RGB, gl.FLOAT, data),
        () => gl.drawPixels(1, 1, gl.RGB, gl.UNSIGNED_SHORT_4_4_4_4, data),
        () => gl.drawPixels(1, 1, gl.RGB8, gl.UNSIGNED_SHORT_4_4_4_4, data),
        () => gl.drawPixels(1, 1, gl.RGB, gl.BITMAP, data),
        () => gl.drawPixels(1, 1, gl.DEPTH_STENCIL, gl.FLOAT, data),
        () => gl.copyPixels(0, 0, 1, 1, gl.RGB),
        () => gl.copyPixels(0, 0, -1, 1, gl.COLOR),
        () => gl.readPixels(0, 0, -1, 1, gl.RGB, gl.FLOAT, data),
        () => gl.readPixels(0, 0, 1, 1, gl.RGB8, gl.FLOAT, data),
        () => gl.pixelTransferf(gl.ZOOM_X, 1),
        () => gl.pixelMapfv(gl.PIXEL_MAP_R_TO_R, 0, new Float32Array(1)),
        () => gl.pixelMapfv(gl.RED, 1, new Float32Array(1)),
      ]);
    },
    { inPage: false },
  ));
