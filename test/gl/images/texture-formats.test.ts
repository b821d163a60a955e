import { expect, test } from "vitest";
import { ask, generate, noise, pixelSpace, quad, random } from "../support/kit.ts";
import { matchesMesa } from "../support/oracle.ts";
import { cell, newTexture, noiseLevel } from "./kit.ts";

const formats = "RED GREEN BLUE ALPHA RGB BGR RGBA BGRA LUMINANCE LUMINANCE_ALPHA".split(" ");
const types = "UNSIGNED_BYTE BYTE UNSIGNED_SHORT SHORT UNSIGNED_INT INT FLOAT".split(" ");
const packed = (formats: string[], types: string) =>
  formats.flatMap((format) => types.split(" ").map((type) => [format, `UNSIGNED_${type}`]));
const encodings = [
  ...formats.flatMap((format) => types.map((type) => [format, type])),
  ...packed(["RGB"], "BYTE_3_3_2 BYTE_2_3_3_REV SHORT_5_6_5 SHORT_5_6_5_REV"),
  ...packed(["RGBA", "BGRA"], "SHORT_4_4_4_4 SHORT_4_4_4_4_REV SHORT_5_5_5_1 SHORT_1_5_5_5_REV"),
  ...packed(["RGBA", "BGRA"], "INT_8_8_8_8 INT_8_8_8_8_REV INT_10_10_10_2 INT_2_10_10_10_REV"),
];

function floats(length: number, low = -0.25, high = 1.25) {
  const next = random(length);
  return Float32Array.from({ length }, () => low + next() * (high - low));
}

function replacing(gl) {
  pixelSpace(gl);
  newTexture(gl);
  gl.texEnvi(gl.TEXTURE_ENV, gl.TEXTURE_ENV_MODE, gl.REPLACE);
}

test.each([0, 1])("every format and type is unpacked, with SWAP_BYTES %i", (swaps) =>
  matchesMesa((gl) => {
    replacing(gl);
    encodings.forEach(([format, type], i) => {
      gl.pixelStorei(gl.UNPACK_SWAP_BYTES, type === "FLOAT" ? 0 : swaps);
      gl.texImage2D(
        gl.TEXTURE_2D,
        0,
        gl.RGBA8,
        3,
        3,
        0,
        gl[format],
        gl[type],
        type === "FLOAT" ? floats(36) : noise(144, i),
      );
      quad(gl, (i % 10) * 3, Math.floor(i / 10) * 3, 3, 3);
    });
  }),
);

test("every format and type is packed", () =>
  matchesMesa(
    (gl) => {
      replacing(gl);
      const source = newTexture(gl);
      noiseLevel(gl, 3);
      newTexture(gl);
      // Each goes back through an unpacking, so that a difference in rounding stays small.
      encodings.forEach(([format, type], i) => {
        const bytes = new Uint8Array(144);
        gl.bindTexture(gl.TEXTURE_2D, source);
        gl.getTexImage(gl.TEXTURE_2D, 0, gl[format], gl[type], bytes);
        gl.bindTexture(gl.TEXTURE_2D, source + 1);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 3, 3, 0, gl[format], gl[type], bytes);
        quad(gl, (i % 10) * 3, Math.floor(i / 10) * 3, 3, 3);
      });
    },
    { inPage: false },
  ));

test("the settings of glPixelStore lay out 2D and 3D images, both ways", () =>
  matchesMesa((gl) => {
    const next = random(4);
    const settings = ["ROW_LENGTH", "IMAGE_HEIGHT", "SKIP_PIXELS", "SKIP_ROWS", "SKIP_IMAGES"];
    newTexture(gl);
    newTexture(gl, "TEXTURE_3D");
    return Array.from({ length: 12 }, (_, i) => {
      for (const way of ["PACK", "UNPACK"]) {
        settings.forEach((name, k) =>
          gl.pixelStorei(gl[`${way}_${name}`], k < 2 ? (next() < 0.3 ? 0 : 5 + k) : Math.floor(next() * 3)),
        );
        gl.pixelStorei(gl[`${way}_ALIGNMENT`], 1 << Math.floor(next() * 4));
      }
      const target = i % 2 ? gl.TEXTURE_3D : gl.TEXTURE_2D;
      if (i % 2) gl.texImage3D(target, 0, gl.RGB8, 3, 2, 2, 0, gl.RGB, gl.UNSIGNED_BYTE, noise(400, i));
      else gl.texImage2D(target, 0, gl.RGB8, 3, 2, 0, gl.RGB, gl.UNSIGNED_BYTE, noise(400, i));
      const bytes = new Uint8Array(400).fill(7);
      gl.getTexImage(target, 0, gl.BGR, gl.UNSIGNED_BYTE, bytes);
      return bytes;
    });
  }));

const internalFormats =
  `ALPHA ALPHA8 ALPHA16 LUMINANCE LUMINANCE8 LUMINANCE16 LUMINANCE_ALPHA LUMINANCE8_ALPHA8 INTENSITY
  INTENSITY8 INTENSITY16 RGB RGB8 RGB10 RGB16 RGBA RGBA8 RGBA16 SRGB SRGB8 SRGB_ALPHA SRGB8_ALPHA8 SLUMINANCE SLUMINANCE8_ALPHA8
  RGBA32F_ARB RGB32F_ARB ALPHA32F_ARB INTENSITY32F_ARB LUMINANCE32F_ARB LUMINANCE_ALPHA32F_ARB RGBA16F_ARB RGB16F_ARB ALPHA16F_ARB
  INTENSITY16F_ARB LUMINANCE16F_ARB LUMINANCE_ALPHA16F_ARB COMPRESSED_ALPHA COMPRESSED_INTENSITY`.split(/\s+/);

test.each(["MODULATE", "BLEND"])("each internal format gives its own components to %s", (mode) =>
  matchesMesa((gl) => {
    replacing(gl);
    gl.texEnvi(gl.TEXTURE_ENV, gl.TEXTURE_ENV_MODE, gl[mode]);
    gl.texEnvfv(gl.TEXTURE_ENV, gl.TEXTURE_ENV_COLOR, Float32Array.of(0.1, 0.9, 0.4, 0.2));
    gl.color4f(0.9, 0.7, 0.5, 0.8);
    [1, 2, 3, 4, ...internalFormats.map((name) => gl[name])].forEach((format, i) => {
      gl.texImage2D(gl.TEXTURE_2D, 0, format, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, noise(64, i));
      cell(gl, i);
    });
  }),
);

test("each internal format is read back from the device, and floats keep their range", () =>
  matchesMesa(
    (gl) => {
      replacing(gl);
      return internalFormats.map((format, i) => {
        gl.texImage2D(gl.TEXTURE_2D, 0, gl[format], 2, 2, 0, gl.RGBA, gl.FLOAT, floats(16, -2, 2));
        cell(gl, i);
        const texels = new Float32Array(16);
        gl.getTexImage(gl.TEXTURE_2D, 0, gl.RGBA, gl.FLOAT, texels);
        return texels;
      });
    },
    { precision: 0.004 },
  ));

test("pixel transfer and maps apply to colours and to indices", () =>
  matchesMesa((gl) => {
    replacing(gl);
    const show = (i, format, type = gl.UNSIGNED_BYTE) => {
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 8, 8, 0, format, type, noise(256, i));
      cell(gl, i, 8);
    };
    ["RED", "GREEN", "BLUE", "ALPHA"].forEach((name, i) => {
      gl.pixelTransferf(gl[`${name}_SCALE`], 0.5 + i / 3);
      gl.pixelTransferf(gl[`${name}_BIAS`], 0.2 - i / 8);
      gl.pixelMapfv(gl.PIXEL_MAP_R_TO_R + i, 5 + i, floats(5 + i));
      gl.pixelMapusv(gl.PIXEL_MAP_I_TO_R + i, 4 << i, new Uint16Array(noise(64, i).buffer));
    });
    show(0, gl.RGBA);
    show(1, gl.LUMINANCE);
    gl.pixelTransferi(gl.MAP_COLOR, 1);
    show(2, gl.BGR);
    gl.pixelTransferi(gl.MAP_COLOR, 0);
    for (const name of ["RED", "GREEN", "BLUE", "ALPHA"])
      for (const [part, value] of [
        ["SCALE", 1],
        ["BIAS", 0],
      ])
        gl.pixelTransferf(gl[`${name}_${part}`], value);
    show(3, gl.COLOR_INDEX);
    gl.pixelTransferi(gl.INDEX_SHIFT, -2);
    gl.pixelTransferi(gl.INDEX_OFFSET, 3);
    show(4, gl.COLOR_INDEX, gl.UNSIGNED_SHORT);
    const [sizes, map] = [ask(gl, "getIntegerv", [gl.PIXEL_MAP_G_TO_G_SIZE]), new Uint16Array(8)];
    gl.getPixelMapusv(gl.PIXEL_MAP_I_TO_G, map);
    return [sizes, map, ask(gl, "getPixelMapfv", [gl.PIXEL_MAP_B_TO_B], 7)];
  }));

const s3tc = [
  "RGB_S3TC_DXT1",
  "RGBA_S3TC_DXT1",
  "RGBA_S3TC_DXT3",
  "RGBA_S3TC_DXT5",
  "SRGB_S3TC_DXT1",
  "SRGB_ALPHA_S3TC_DXT5",
].map((name) => `COMPRESSED_${name}_EXT`);

test("S3TC blocks are decoded, replaced in part, and given back", () =>
  matchesMesa(
    (gl) => {
      replacing(gl);
      return s3tc.map((name, i) => {
        const size = name.includes("DXT1") ? 8 : 16;
        gl.compressedTexImage2D(gl.TEXTURE_2D, 0, gl[name], 10, 7, 0, 6 * size, noise(6 * size, i));
        quad(gl, (i % 3) * 10, (i > 2) * 16, 10, 7);
        gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 4, 4, 6, 3, gl[name], 2 * size, noise(2 * size, 9));
        quad(gl, (i % 3) * 10, (i > 2) * 16 + 8, 10, 7);
        const blocks = new Uint8Array(6 * size);
        gl.getCompressedTexImage(gl.TEXTURE_2D, 0, blocks);
        const names = ["COMPRESSED", "COMPRESSED_IMAGE_SIZE", "INTERNAL_FORMAT"];
        return [
          blocks,
          names.map((name) => ask(gl, "getTexLevelParameteriv", [gl.TEXTURE_2D, 0, gl[`TEXTURE_${name}`]])),
        ];
      });
    },
    // Decoders may round differently, and sRGB's curve widens that.
    { tolerance: 4 },
  ));

test("a texel of DXT1 with alpha is opaque or transparent black, be it given, copied or made for a mipmap", () =>
  matchesMesa((gl) => {
    const format = gl.COMPRESSED_RGBA_S3TC_DXT1_EXT;
    const texels = (alphaAt) => Uint8Array.from(Array.from({ length: 64 }, (_, i) => [255, 0, 255, alphaAt(i)]).flat());
    const halves = texels((i) => (i < 32 ? 100 : 160));
    gl.drawPixels(8, 8, gl.RGBA, gl.UNSIGNED_BYTE, halves);
    replacing(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, format, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, halves);
    quad(gl, 0, 16, 8, 8);
    gl.copyTexImage2D(gl.TEXTURE_2D, 0, format, 0, 0, 8, 8, 0);
    quad(gl, 8, 16, 8, 8);
    // One texel in four is opaque, so the next level has none that is.
    const sparse = texels((i) => (i & 9 ? 0 : 255));
    gl.texImage2D(gl.TEXTURE_2D, 0, format, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, sparse);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
    quad(gl, 16, 16, 4, 4);
  }));

test("S3TC mipmaps are sampled as blocks where the device has them, and decoded once their texels are needed", () =>
  matchesMesa(
    (gl) => {
      replacing(gl);
      s3tc.slice(0, 4).forEach((name, row) => {
        const give = (level, seed) => {
          const length = (name.includes("DXT1") ? 8 : 16) * (level ? 1 : 4);
          gl.compressedTexImage2D(
            gl.TEXTURE_2D,
            level,
            gl[name],
            8 >> level,
            8 >> level,
            0,
            length,
            noise(length, seed),
          );
        };
        newTexture(gl);
        give(0, row);
        quad(gl, 0, 8 * row, 8, 8);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
        for (const level of [1, 2, 3]) give(level, row + level);
        for (const side of [1, 2, 4]) quad(gl, 8, 8 * row + side, side, side);
        give(1, 9);
        quad(gl, 12, 8 * row, 4, 4);
        const length = name.includes("DXT1") ? 8 : 16;
        gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 4, 0, 4, 4, gl[name], length, noise(length, 7));
        for (const side of [2, 8]) quad(gl, 16 + side, 8 * row, side, side);
      });
    },
    { tolerance: 4 },
  ));

test("an uncompressed image is compressed when its blocks are asked for", async () => {
  const { pixels } = await matchesMesa(
    (gl) => {
      replacing(gl);
      const texels = Uint8Array.from(
        { length: 256 },
        (_, i) =>
          [
            [255, 0, 0, 255],
            [0, 255, 255, 255],
            [0, 0, 0, 0],
          ][i < 128 ? (i >> 2) % 2 : 1 + ((i >> 3) % 2)][i % 4],
      );
      s3tc.slice(0, 4).forEach((name, i) => {
        gl.texImage2D(gl.TEXTURE_2D, 0, gl[name], 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
        const blocks = new Uint8Array(i < 2 ? 32 : 64);
        gl.getCompressedTexImage(gl.TEXTURE_2D, 0, blocks);
        gl.compressedTexImage2D(gl.TEXTURE_2D, 0, gl[name], 8, 8, 0, blocks.length, blocks);
        cell(gl, i, 8);
      });
    },
    { tolerance: 8 },
  );
  expect(pixels[0]).toBeGreaterThan(240);
});

test("images come from and go to pixel buffers", () =>
  matchesMesa((gl) => {
    replacing(gl);
    const buffer = generate(gl, "genBuffers");
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer);
    gl.bufferData(gl.PIXEL_UNPACK_BUFFER, 300, noise(300), gl.STREAM_DRAW);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, 0);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 1, 1, 2, 2, gl.RGB, gl.UNSIGNED_BYTE, 101);
    cell(gl, 0);
    gl.windowPos2i(8, 8);
    gl.disable(gl.TEXTURE_2D);
    gl.drawPixels(4, 4, gl.BGRA, gl.UNSIGNED_BYTE, 40);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, 237);
    const tooFar = gl.getError();
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
    gl.getTexImage(gl.TEXTURE_2D, 0, gl.BGRA, gl.UNSIGNED_BYTE, 12);
    gl.readPixels(8, 8, 2, 2, gl.RGB, gl.UNSIGNED_BYTE, 200);
    return [tooFar, [...gl.mapBuffer(gl.PIXEL_PACK_BUFFER, gl.READ_ONLY)]];
  }));
