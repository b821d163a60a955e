import { expect, test } from "vitest";
import { ask, errorsOf, generate, noise, pixelSpace, quad } from "../support/kit.ts";
import { matchesMesa, playOnBackends } from "../support/oracle.ts";
import { backdrop, cell, newTexture, noiseLevel } from "./kit.ts";

/** A texture whose every level has one colour of its own. */
function flatLevel(gl, level: number, width: number, height = width, target = gl.TEXTURE_2D) {
  const texels = Uint8Array.from({ length: width * height * 4 }, (_, i) => noise(4, level + width)[i % 4]);
  gl.texImage2D(target, level, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
}

/** Draws the texture at five sizes, in a row. */
function ladder(gl, row: number, options = {}) {
  [1, 2, 4, 8].forEach((side) => quad(gl, 2 * side + 16 * (row >> 2), 8 * (row % 4), side, side, options));
}

test("texture 0 is real, a name needs no glGen, and a deleted texture gives way to texture 0", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    gl.enable(gl.TEXTURE_2D);
    const answers = [0, 77].map((name, i) => {
      gl.bindTexture(gl.TEXTURE_2D, name);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      noiseLevel(gl, 4, 4, { seed: i });
      cell(gl, i);
      return gl.isTexture(name);
    });
    gl.deleteTextures(1, Uint32Array.of(77));
    cell(gl, 2);
    return [
      answers,
      gl.isTexture(77),
      gl.isTexture(generate(gl, "genTextures")),
      ask(gl, "getIntegerv", [gl.TEXTURE_BINDING_2D]),
    ];
  }));

test("components that are wider than a byte are clamped and rounded, in every order", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    newTexture(gl);
    const values = Array.from(noise(64, 5), (byte) => byte / 200 - 0.1);
    const data = {
      FLOAT: Float32Array.from(values),
      SHORT: Int16Array.from(values, (value) => value * 20000),
      UNSIGNED_INT: Uint32Array.from(values, (value) => Math.abs(value) * 2 ** 31),
    };
    Object.entries(data).forEach(([type, texels], row) =>
      ["RGB", "BGRA", "LUMINANCE_ALPHA", "ALPHA"].forEach((format, column) => {
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 4, 4, 0, gl[format], gl[type], texels);
        cell(gl, 4 * row + column);
      }),
    );
  }));

test("an incomplete texture disables its unit, until its levels arrive in any order", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    gl.color3f(0.9, 0.8, 1);
    newTexture(gl, "TEXTURE_2D", { MIN_FILTER: "NEAREST_MIPMAP_NEAREST" });
    [2, 0, 3, 1].forEach((level, i) => (flatLevel(gl, level, 8 >> level), ladder(gl, i)));
    flatLevel(gl, 1, 5);
    ladder(gl, 4);
    noiseLevel(gl, 4, 4, { level: 1, format: "RGB8" });
    ladder(gl, 5);
    noiseLevel(gl, 4, 4, { level: 1 });
    ladder(gl, 6);
  }));

test("levels survive when the base, the filter and the size change", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    newTexture(gl, "TEXTURE_2D", { BASE_LEVEL: 2 });
    const set = (name, value) => gl.texParameteri(gl.TEXTURE_2D, gl[`TEXTURE_${name}`], value);
    for (const level of [0, 1, 2, 3]) noiseLevel(gl, 8 >> level, 8 >> level, { level });
    const steps = [
      () => {},
      () => set("MIN_FILTER", gl.NEAREST_MIPMAP_NEAREST),
      () => set("BASE_LEVEL", 0),
      () => (set("BASE_LEVEL", 1), set("MAX_LEVEL", 2)),
      () => (noiseLevel(gl, 3), set("MAX_LEVEL", 9)),
      () => (noiseLevel(gl, 8), set("BASE_LEVEL", 0)),
      () => (set("MIN_LOD", 1), set("MAX_LOD", 2)),
    ];
    // A shift of a fraction of a texel keeps pixels' centres off texels' edges.
    steps.forEach((step, i) => (step(), ladder(gl, i, { low: 0.01, high: 1.01 })));
  }));

test("a draw sees the texels of its own moment", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    const name = newTexture(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, 4, 4, 0, gl.RGB, gl.UNSIGNED_BYTE, null);
    for (let i = 0; i < 12; i++) {
      const texels = noise(64, i);
      if (i % 3 === 2) gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4, 4 - (i & 2), 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
      else gl.texSubImage2D(gl.TEXTURE_2D, 0, i % 3, 0, 4 - (i % 3), i ? 2 : 4, gl.RGBA, gl.UNSIGNED_BYTE, texels);
      texels.fill(0);
      cell(gl, i);
    }
    gl.deleteTextures(1, Uint32Array.of(name));
  }));

test("1D, 3D, cube and rectangle textures, and which of them a unit prefers", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    newTexture(gl, "TEXTURE_1D", { MIN_FILTER: "NEAREST_MIPMAP_NEAREST" });
    for (const level of [0, 1, 2, 3])
      gl.texImage1D(gl.TEXTURE_1D, level, gl.RGB, 8 >> level, 0, gl.RGB, gl.UNSIGNED_BYTE, noise(24, level));
    gl.texSubImage1D(gl.TEXTURE_1D, 0, 2, 3, gl.LUMINANCE, gl.UNSIGNED_BYTE, noise(3));
    ladder(gl, 0);
    newTexture(gl, "TEXTURE_RECTANGLE_ARB");
    noiseLevel(gl, 5, 3, { target: "TEXTURE_RECTANGLE_ARB" });
    cell(gl, 4, 8, { high: 8 });
    newTexture(gl, "TEXTURE_3D");
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGBA, 4, 4, 3, 0, gl.RGBA, gl.UNSIGNED_BYTE, noise(192));
    cell(gl, 5, 8, { r: 0.1 });
    gl.texSubImage3D(gl.TEXTURE_3D, 0, 1, 1, 1, 2, 3, 2, gl.RGB, gl.UNSIGNED_BYTE, noise(48));
    [0.5, 0.9].forEach((r, i) => cell(gl, 6 + i, 8, { r }));
    newTexture(gl, "TEXTURE_CUBE_MAP");
    for (const face of "XYZ")
      for (const side of ["POSITIVE", "NEGATIVE"])
        noiseLevel(gl, 2, 2, {
          target: `TEXTURE_CUBE_MAP_${side}_${face}`,
          seed: side.charCodeAt(0) * face.charCodeAt(0),
        });
    [0.6, -0.6].forEach((r, i) => quad(gl, 16 * i, 16, 15, 16, { r, low: -1.03, high: 1.01 }));
  }));

test("a border is cut off, and sides need not be powers of two", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    newTexture(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 7, 5, 1, gl.RGBA, gl.UNSIGNED_BYTE, noise(140));
    quad(gl, 0, 0, 15, 15);
    newTexture(gl, "TEXTURE_3D");
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGBA, 4, 4, 4, 1, gl.RGBA, gl.UNSIGNED_BYTE, noise(256));
    quad(gl, 16, 0, 8, 8, { r: 0.3 });
    return ["WIDTH", "HEIGHT", "BORDER"].map((name) =>
      ask(gl, "getTexLevelParameteriv", [gl.TEXTURE_2D, 0, gl[`TEXTURE_${name}`]]),
    );
  }));

test("every wrap mode, with a border colour that each format changes", () =>
  matchesMesa(
    (gl) => {
      pixelSpace(gl);
      const cases = [
        ["REPEAT"],
        ["MIRRORED_REPEAT"],
        ["CLAMP_TO_EDGE"],
        ["CLAMP"],
        ...["RGBA", "RGB", "ALPHA", "INTENSITY"].map((format) => ["CLAMP_TO_BORDER", format]),
      ];
      cases.forEach(([wrap, format = "RGBA"], i) => {
        newTexture(gl, "TEXTURE_2D", { WRAP_S: wrap, WRAP_T: wrap, MIN_FILTER: "LINEAR", MAG_FILTER: "LINEAR" });
        gl.texParameterfv(gl.TEXTURE_2D, gl.TEXTURE_BORDER_COLOR, Float32Array.of(0.3, 1, 0.6, 0.5));
        noiseLevel(gl, 2, 2, { format });
        cell(gl, i, 8, { low: -0.6, high: 1.7 });
      });
    },
    { tolerance: 4 },
  ));

test.each(["RGBA8", "RGB8", "SRGB8_ALPHA8", "RGBA32F_ARB"])(
  "mipmaps of %s are generated, and follow the base level",
  (format) =>
    matchesMesa(
      (gl) => {
        pixelSpace(gl);
        const showLevels = (row) =>
          [0, 1, 2, 3].forEach((level) => {
            gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, level);
            cell(gl, 4 * row + level, 8);
            gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 0);
          });
        newTexture(gl);
        gl.texParameteri(gl.TEXTURE_2D, gl.GENERATE_MIPMAP, 1);
        noiseLevel(gl, 8, 4, { format });
        showLevels(0);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, noise(64, 5));
        showLevels(1);
        newTexture(gl);
        noiseLevel(gl, 8, 8, { format });
        cell(gl, 15, 8);
        gl.generateMipmap(gl.TEXTURE_2D);
        showLevels(2);
      },
      { tolerance: 3 },
    ),
);

test("mipmaps of volumes and cubes are generated", () =>
  matchesMesa(
    (gl) => {
      pixelSpace(gl);
      newTexture(gl, "TEXTURE_3D");
      gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGBA, 4, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, noise(256));
      gl.generateMipmap(gl.TEXTURE_3D);
      gl.texParameteri(gl.TEXTURE_3D, gl.TEXTURE_BASE_LEVEL, 1);
      [0.2, 0.8].forEach((r, i) => cell(gl, i, 8, { r }));
      newTexture(gl, "TEXTURE_CUBE_MAP");
      for (let face = 0; face < 6; face++)
        gl.texImage2D(
          gl.TEXTURE_CUBE_MAP_POSITIVE_X + face,
          0,
          gl.RGB,
          4,
          4,
          0,
          gl.RGB,
          gl.UNSIGNED_BYTE,
          noise(48, face),
        );
      gl.generateMipmap(gl.TEXTURE_CUBE_MAP);
      gl.texParameteri(gl.TEXTURE_CUBE_MAP, gl.TEXTURE_BASE_LEVEL, 1);
      quad(gl, 0, 16, 15, 16, { r: -0.6, low: -1.03, high: 1.01 });
    },
    { tolerance: 3 },
  ));

test("copies from the framebuffer keep what each format has", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    backdrop(gl, 8);
    const copies = ["RGBA", "RGB", "ALPHA", "LUMINANCE", "LUMINANCE_ALPHA", "INTENSITY", "SRGB8_ALPHA8", "RGBA16F_ARB"];
    copies.forEach((format, i) => {
      newTexture(gl);
      gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl[format], 1, 2, 4, 4, 0);
      cell(gl, 16 + i);
      gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 1, -1, 3, 3, 2);
      cell(gl, 24 + i);
    });
    gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGB, 0, 0, 6, 6, 1);
    cell(gl, 32);
    newTexture(gl, "TEXTURE_3D");
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGBA, 4, 4, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, noise(128));
    gl.copyTexSubImage3D(gl.TEXTURE_3D, 0, 1, 0, 1, 2, 2, 3, 3);
    [0.2, 0.8].forEach((r, i) => cell(gl, 33 + i, 4, { r }));
    for (const target of [gl.TEXTURE_3D, gl.TEXTURE_2D]) gl.disable(target);
    newTexture(gl, "TEXTURE_1D");
    gl.copyTexImage1D(gl.TEXTURE_1D, 0, gl.RGB, 2, 2, 4, 0);
    gl.copyTexSubImage1D(gl.TEXTURE_1D, 0, 1, 5, 5, 2);
    cell(gl, 35);
  }));

test("depth textures are given, copied, compared and read back", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    gl.enable(gl.DEPTH_TEST);
    [-0.6, 0.1, 0.5].forEach((z, i) => quad(gl, i, 0, 1, 3, { z }));
    gl.disable(gl.DEPTH_TEST);
    newTexture(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT24, 4, 4, 0, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT, noise(32));
    cell(gl, 8);
    gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 1, 1, 0, 1, 3, 3);
    ["LUMINANCE", "INTENSITY", "ALPHA"].forEach(
      (mode, i) => (gl.texParameteri(gl.TEXTURE_2D, gl.DEPTH_TEXTURE_MODE, gl[mode]), cell(gl, 9 + i)),
    );
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_R_TO_TEXTURE);
    ["LEQUAL", "GREATER"].forEach(
      (func, i) => (
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_FUNC, gl[func]),
        cell(gl, 12 + i, 4, { r: 0.5 })
      ),
    );
    const [depths, words] = [new Float32Array(16), new Uint32Array(4)];
    gl.getTexImage(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT, gl.FLOAT, depths);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.DEPTH24_STENCIL8, 2, 2, 0, gl.DEPTH_STENCIL, gl.UNSIGNED_INT_24_8, noise(16));
    cell(gl, 14, 4, { r: 0.5 });
    gl.getTexImage(gl.TEXTURE_2D, 0, gl.DEPTH_STENCIL, gl.UNSIGNED_INT_24_8, words);
    return [depths, [...words].map((word) => [word & 255, word / 2 ** 32])];
  }));

test("a display list keeps the pixels and the unpacking of its making, and a proxy acts at once", () =>
  matchesMesa((gl) => {
    pixelSpace(gl);
    newTexture(gl);
    const texels = noise(200);
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 6);
    gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 1);
    gl.newList(1, gl.COMPILE);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    gl.texImage2D(gl.PROXY_TEXTURE_2D, 0, gl.RGBA, 8, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.endList();
    const widths = [gl.TEXTURE_2D, gl.PROXY_TEXTURE_2D].map((target) =>
      ask(gl, "getTexLevelParameteriv", [target, 0, gl.TEXTURE_WIDTH]),
    );
    texels.fill(0);
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 0);
    gl.pixelTransferf(gl.GREEN_SCALE, 0.5);
    gl.callList(1);
    cell(gl, 0);
    return widths;
  }));

test("parameters and images answer their queries, and glPopAttrib restores them", () =>
  matchesMesa((gl) => {
    const parameters =
      "WRAP_S WRAP_T WRAP_R MIN_FILTER MAG_FILTER MIN_LOD MAX_LOD BASE_LEVEL MAX_LEVEL LOD_BIAS PRIORITY RESIDENT COMPARE_MODE COMPARE_FUNC MAX_ANISOTROPY_EXT".split(
        " ",
      );
    const all = (target) => parameters.map((name) => ask(gl, "getTexParameterfv", [gl[target], gl[`TEXTURE_${name}`]]));
    const properties =
      "WIDTH HEIGHT DEPTH INTERNAL_FORMAT RED_SIZE ALPHA_SIZE LUMINANCE_SIZE INTENSITY_SIZE DEPTH_SIZE COMPRESSED".split(
        " ",
      );
    const image = (target) =>
      properties.map((name) => ask(gl, "getTexLevelParameteriv", [gl[target], 0, gl[`TEXTURE_${name}`]]));
    const answers: unknown[] = [all("TEXTURE_2D"), all("TEXTURE_RECTANGLE_ARB"), image("TEXTURE_2D")];
    const name = newTexture(gl, "TEXTURE_2D", { WRAP_T: "CLAMP", MIN_LOD: 1.5, MAX_ANISOTROPY_EXT: 2 });
    gl.prioritizeTextures(1, Uint32Array.of(name), Float32Array.of(0.25));
    gl.pushAttrib(gl.TEXTURE_BIT);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.REPEAT);
    newTexture(gl);
    gl.popAttrib();
    answers.push(all("TEXTURE_2D"), gl.areTexturesResident(1, Uint32Array.of(name), new Uint8Array(1)));
    for (const format of ["RGB8", "LUMINANCE8_ALPHA8", "INTENSITY8", "RGBA16F_ARB"])
      answers.push((noiseLevel(gl, 4, 2, { format }), image("TEXTURE_2D")));
    for (const width of [64, 1 << 20]) {
      gl.texImage3D(gl.PROXY_TEXTURE_3D, 0, gl.RGBA8, width, 2, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
      answers.push(image("PROXY_TEXTURE_3D"));
    }
    return answers;
  }));

test("wrong calls raise OpenGL's errors", () =>
  matchesMesa((gl) => {
    const name = newTexture(gl);
    noiseLevel(gl, 4);
    const { TEXTURE_2D, RGBA, UNSIGNED_BYTE } = gl;
    const data = noise(1024);
    const image = (changes) => () => {
      const given = {
        target: TEXTURE_2D,
        level: 0,
        internal: RGBA,
        width: 4,
        height: 4,
        border: 0,
        format: RGBA,
        type: UNSIGNED_BYTE,
      };
      gl.texImage2D(...Object.values({ ...given, ...changes }), data);
    };
    return errorsOf(gl, [
      ...[
        { target: gl.TEXTURE_3D },
        { target: gl.TEXTURE_CUBE_MAP },
        { level: -1 },
        { level: 40 },
        { internal: 5 },
        { width: -1 },
      ].map(image),
      ...[
        { width: 1 << 20, height: 0 },
        { border: 2 },
        { format: 1 },
        { type: 1 },
        { type: gl.UNSIGNED_SHORT_5_6_5 },
        { type: gl.BITMAP },
      ].map(image),
      ...[
        { format: gl.DEPTH_COMPONENT },
        { internal: gl.DEPTH_COMPONENT },
        { target: gl.TEXTURE_CUBE_MAP_POSITIVE_X, width: 2 },
      ].map(image),
      ...[
        { target: gl.TEXTURE_RECTANGLE_ARB, level: 1 },
        { target: gl.TEXTURE_RECTANGLE_ARB, border: 1 },
      ].map(image),
      () => gl.texSubImage2D(TEXTURE_2D, 0, 1, 0, 4, 4, RGBA, UNSIGNED_BYTE, data),
      () => gl.texSubImage2D(TEXTURE_2D, 1, 0, 0, 1, 1, RGBA, UNSIGNED_BYTE, data),
      () => gl.texSubImage2D(gl.PROXY_TEXTURE_2D, 0, 0, 0, 1, 1, RGBA, UNSIGNED_BYTE, data),
      () => gl.copyTexImage2D(TEXTURE_2D, 0, 3, 0, 0, 4, 4, 0),
      () => gl.copyTexSubImage2D(TEXTURE_2D, 0, 0, -1, 0, 0, 2, 2),
      () => gl.compressedTexImage2D(TEXTURE_2D, 0, gl.COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 4, 0, 9, data),
      () => gl.compressedTexImage2D(TEXTURE_2D, 0, gl.COMPRESSED_RGB, 4, 4, 0, 8, data),
      () => gl.compressedTexSubImage2D(TEXTURE_2D, 0, 0, 0, 4, 4, gl.COMPRESSED_RGB_S3TC_DXT1_EXT, 8, data),
      () => gl.getCompressedTexImage(TEXTURE_2D, 0, data),
      () => gl.getTexImage(TEXTURE_2D, 0, gl.DEPTH_COMPONENT, gl.FLOAT, data),
      () => gl.getTexLevelParameteriv(gl.TEXTURE_3D, 0, gl.TEXTURE_WRAP_S, new Int32Array(1)),
      () => gl.bindTexture(gl.TEXTURE_1D, name),
      () => gl.bindTexture(gl.PROXY_TEXTURE_2D, 0),
      () => gl.texParameteri(TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR_MIPMAP_LINEAR),
      () => gl.texParameteri(TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, -1),
      () => gl.texParameteri(TEXTURE_2D, gl.TEXTURE_BORDER_COLOR, 0),
      () => gl.texParameteri(gl.TEXTURE_RECTANGLE_ARB, gl.TEXTURE_WRAP_S, gl.REPEAT),
      () => gl.generateMipmap(gl.TEXTURE_CUBE_MAP),
      () => gl.areTexturesResident(1, Uint32Array.of(0), new Uint8Array(1)),
      () => gl.pixelStorei(gl.UNPACK_ALIGNMENT, 3),
      () => gl.pixelStorei(gl.PACK_SKIP_ROWS, -1),
      () => gl.pixelMapfv(gl.PIXEL_MAP_I_TO_R, 3, new Float32Array(3)),
    ]);
  }));

test("an array that is too short is an error, and is neither read nor written", async () => {
  const outcomes = await playOnBackends((gl) => {
    newTexture(gl);
    noiseLevel(gl, 2);
    const memory = new Uint8Array(32).fill(9);
    const short = memory.subarray(0, 15);
    const errors = errorsOf(gl, [
      () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, short),
      () => gl.getTexImage(gl.TEXTURE_2D, 0, gl.RGBA, gl.UNSIGNED_BYTE, short),
      () => gl.readPixels(0, 0, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, short),
      () => gl.drawPixels(2, 2, gl.RGBA, gl.UNSIGNED_BYTE, short),
      () => gl.bitmap(8, 5, 0, 0, 0, 0, short),
      () => gl.polygonStipple(short),
    ]);
    return [
      new Set(errors).size,
      errors[0],
      memory.every((byte) => byte === 9),
      ...ask(gl, "getTexLevelParameteriv", [gl.TEXTURE_2D, 0, gl.TEXTURE_WIDTH]),
    ];
  });
  for (const { result } of outcomes) expect(result).toEqual([1, 0x502, true, 2]);
});
