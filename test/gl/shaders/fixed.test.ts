import { describe, expect, test } from "vitest";
import { ask, pixelSpace } from "../support/kit.ts";
import { matchesMesa, playOnBackends, type Gl } from "../support/oracle.ts";
import { dice, fill, inCells, noisyTexture, seeds } from "./kit.ts";

function randomLighting(gl: Gl, { chance, pick, between, numbers }: ReturnType<typeof dice>) {
  gl.enable(gl.LIGHTING);
  for (const name of [gl.NORMALIZE, gl.RESCALE_NORMAL, gl.COLOR_SUM]) if (chance(0.4)) gl.enable(name);
  for (const name of [gl.LIGHT_MODEL_LOCAL_VIEWER, gl.LIGHT_MODEL_TWO_SIDE]) gl.lightModeli(name, Number(chance()));
  gl.lightModeli(gl.LIGHT_MODEL_COLOR_CONTROL, pick([gl.SINGLE_COLOR, gl.SEPARATE_SPECULAR_COLOR]));
  gl.lightModelfv(gl.LIGHT_MODEL_AMBIENT, numbers(4, 0, 0.3));
  for (let light = gl.LIGHT0; light <= gl.LIGHT7; light++) {
    if (chance(0.7)) continue;
    gl.enable(light);
    gl.lightfv(light, gl.AMBIENT, numbers(4, 0, 0.2));
    for (const name of [gl.DIFFUSE, gl.SPECULAR]) gl.lightfv(light, name, numbers(4, 0, 0.7));
    gl.lightfv(light, gl.POSITION, Float32Array.of(...numbers(2, -2, 2), between(-1, 3), pick([0, 1, 1, 2])));
    if (chance())
      gl.lightf(
        light,
        pick([gl.CONSTANT_ATTENUATION, gl.LINEAR_ATTENUATION, gl.QUADRATIC_ATTENUATION]),
        between(0.3, 1),
      );
    if (chance(0.6)) continue;
    gl.lightf(light, gl.SPOT_CUTOFF, between(30, 90));
    gl.lightf(light, gl.SPOT_EXPONENT, pick([0, 0.5, 4]));
    gl.lightfv(light, gl.SPOT_DIRECTION, Float32Array.of(...numbers(2, -1, 1), -2));
  }
  for (const face of [gl.FRONT, gl.BACK]) {
    for (const name of [gl.AMBIENT, gl.DIFFUSE, gl.SPECULAR]) gl.materialfv(face, name, numbers(4));
    gl.materialfv(face, gl.EMISSION, numbers(4, 0, 0.2));
    gl.materialf(face, gl.SHININESS, pick([1, 0.4, 3, 30]));
  }
}

function followColor(gl: Gl, { pick }: ReturnType<typeof dice>) {
  // Mesa lights the back wrongly when that alone follows the colour.
  gl.colorMaterial(
    pick([gl.FRONT, gl.FRONT_AND_BACK]),
    pick([gl.EMISSION, gl.AMBIENT, gl.DIFFUSE, gl.SPECULAR, gl.AMBIENT_AND_DIFFUSE]),
  );
  gl.enable(gl.COLOR_MATERIAL);
}

/** A modelview matrix that turns and stretches, and a projection that undoes it. */
function obliqueView(gl: Gl) {
  gl.matrixMode(gl.PROJECTION);
  gl.scalef(1 / 1.5, 1 / 0.75, 1 / 2);
  gl.rotatef(-25, 1, 2, 0);
  gl.translatef(0, 0, 3);
  gl.matrixMode(gl.MODELVIEW);
  gl.translatef(0, 0, -3);
  gl.rotatef(25, 1, 2, 0);
  gl.scalef(1.5, 0.75, 2);
}

const times = (count: number, draw: () => void) => new Array(count).fill(draw);

describe("lighting", () => {
  test.each(seeds(2))("random state %i", (seed) =>
    matchesMesa((gl) => {
      const die = dice(seed);
      obliqueView(gl);
      const draw = () => {
        randomLighting(gl, die);
        if (die.chance()) followColor(gl, die);
        gl.frontFace(die.pick([gl.CW, gl.CCW]));
        const changing = die.chance(0.3) && die.pick([gl.DIFFUSE, gl.EMISSION, gl.SPECULAR, gl.SHININESS]);
        fill(gl, () => {
          gl.normal3f(...die.numbers(2, -0.7, 0.7), die.between(-1, 1.5));
          gl.color4fv(die.numbers(4));
          gl.secondaryColor3fv(die.numbers(3));
          if (changing) gl.materialfv(gl.FRONT_AND_BACK, changing, die.numbers(4));
        });
      };
      inCells(gl, times(12, draw));
    }),
  );

  test.each(seeds(1))("the raster position is lit as a vertex is, %i", (seed) =>
    matchesMesa(
      (gl) => {
        const die = dice(100 + seed);
        const colors: number[][] = [];
        const place = () => {
          randomLighting(gl, die);
          // Mesa's own code for the raster position departs from its vertex stage in these.
          for (let light = gl.LIGHT0; light <= gl.LIGHT7; light++) gl.lightf(light, gl.SPOT_CUTOFF, 180);
          gl.materialf(gl.FRONT, gl.SHININESS, 5);
          gl.lightModeli(gl.LIGHT_MODEL_COLOR_CONTROL, gl.SINGLE_COLOR);
          gl.lightModeli(gl.LIGHT_MODEL_LOCAL_VIEWER, 0);
          gl.materialfv(gl.FRONT, gl.SPECULAR, new Float32Array(4));
          gl.normal3f(0, 0.6, 0.8);
          gl.rasterPos3fv(die.numbers(3, -0.9, 0.9));
          colors.push(ask(gl, "getFloatv", [gl.CURRENT_RASTER_COLOR], 4));
        };
        inCells(gl, times(12, place));
        return colors;
      },
      { precision: 1e-3 },
    ),
  );

  test("the back alone can follow the colour, and a shininess of 0 gives a highlight everywhere", async () => {
    const outcomes = await playOnBackends(
      (gl) => {
        for (const name of [gl.LIGHTING, gl.LIGHT0]) gl.enable(name);
        gl.lightModeli(gl.LIGHT_MODEL_TWO_SIDE, 1);
        gl.lightModelfv(gl.LIGHT_MODEL_AMBIENT, new Float32Array(4));
        gl.materialfv(gl.FRONT_AND_BACK, gl.SPECULAR, Float32Array.of(0.2, 0, 0, 1));
        gl.colorMaterial(gl.BACK, gl.DIFFUSE);
        gl.enable(gl.COLOR_MATERIAL);
        gl.color4f(0.2, 0.4, 0.8, 0.6);
        const side = (winding: number, z: number) => () => (
          gl.frontFace(winding),
          fill(gl, () => gl.normal3f(0, 0, z))
        );
        inCells(gl, [side(gl.CCW, 0.5), side(gl.CW, -1)], 1);
      },
      { width: 2, height: 1 },
    );
    for (const { pixels } of outcomes) expect([...pixels]).toEqual([153, 102, 102, 255, 102, 102, 204, 153]);
  });

  test("a light whose factors of attenuation are all 0 is as bright as can be", () =>
    matchesMesa((gl) => {
      gl.enable(gl.LIGHTING);
      gl.enable(gl.LIGHT0);
      gl.lightfv(gl.LIGHT0, gl.POSITION, [0, 0, 2, 1]);
      gl.lightf(gl.LIGHT0, gl.CONSTANT_ATTENUATION, 0);
      fill(gl);
    }));

  test("a highlight appears when a material first has one, and a zero normal stays dark", () =>
    matchesMesa((gl) => {
      gl.enable(gl.LIGHTING);
      gl.enable(gl.LIGHT0);
      gl.enable(gl.NORMALIZE);
      const lit = (z: number) => () => fill(gl, (x, y) => gl.normal3f(x * z, y * z, z));
      const shiny = () => (gl.materialfv(gl.FRONT, gl.SPECULAR, Float32Array.of(1, 0, 0, 1)), lit(1)());
      inCells(gl, [lit(1), shiny, lit(1), lit(0)]);
    }));
});

describe("texture coordinates", () => {
  test.each(seeds(1))("random generation and matrices %i", (seed) =>
    matchesMesa(
      (gl) => {
        const { chance, pick, numbers, between } = dice(seed);
        obliqueView(gl);
        // Each texel holds its own place, so a pixel shows the coordinates.
        const texels = Uint8Array.from({ length: 24 }, (_, i) => 255 * ((Math.floor(i / 3) >> (i % 3)) & 1));
        gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
        gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGB8, 2, 2, 2, 0, gl.RGB, gl.UNSIGNED_BYTE, texels);
        gl.texParameteri(gl.TEXTURE_3D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
        gl.enable(gl.TEXTURE_3D);
        const modes = [gl.OBJECT_LINEAR, gl.EYE_LINEAR, gl.REFLECTION_MAP, gl.NORMAL_MAP, gl.SPHERE_MAP];
        const draw = () => {
          if (chance()) gl.enable(gl.NORMALIZE);
          [5, 5, 4, 2].forEach((count, i) => {
            if (chance(0.4)) return;
            gl.enable(gl.TEXTURE_GEN_S + i);
            gl.texGeni(gl.S + i, gl.TEXTURE_GEN_MODE, pick(modes.slice(0, count)));
            for (const plane of [gl.OBJECT_PLANE, gl.EYE_PLANE])
              gl.texGenfv(gl.S + i, plane, Float32Array.of(...numbers(3, -0.3, 0.3), 1.5));
          });
          gl.matrixMode(gl.TEXTURE);
          gl.loadIdentity();
          if (chance()) gl.multMatrixf(numbers(16, -0.05, 0.05).map((value, i) => value + Number(i % 5 === 0)));
          fill(gl, () => {
            gl.normal3fv(numbers(3, -1, 1));
            gl.texCoord4f(...numbers(3), between(1, 2));
          });
        };
        inCells(gl, times(12, draw));
      },
      { tolerance: 4 },
    ),
  );
});

describe("texture environments", () => {
  const formats = (gl: Gl) => [gl.ALPHA8, gl.LUMINANCE8, gl.LUMINANCE8_ALPHA8, gl.INTENSITY8, gl.RGB8, gl.RGBA8];

  test("every mode with every base format", () =>
    matchesMesa(
      (gl) => {
        gl.enable(gl.TEXTURE_2D);
        gl.color4f(0.8, 0.4, 0.2, 0.6);
        gl.texEnvfv(gl.TEXTURE_ENV, gl.TEXTURE_ENV_COLOR, Float32Array.of(0.1, 0.9, 0.5, 0.3));
        const cases = [gl.REPLACE, gl.MODULATE, gl.DECAL, gl.BLEND, gl.ADD].flatMap((mode) =>
          formats(gl).map((format) => () => {
            noisyTexture(gl, gl.TEXTURE_2D, { format, filter: gl.NEAREST });
            gl.texEnvi(gl.TEXTURE_ENV, gl.TEXTURE_ENV_MODE, mode);
            fill(gl);
          }),
        );
        inCells(gl, cases, 4, 6);
      },
      { tolerance: 1 },
    ));

  test.each(seeds(2))("random combiners on random units %i", (seed) =>
    matchesMesa((gl) => {
      const { chance, pick, numbers } = dice(seed);
      const set = (name: number, values: number[]) => gl.texEnvi(gl.TEXTURE_ENV, name, pick(values));
      const functions = [gl.REPLACE, gl.MODULATE, gl.ADD, gl.ADD_SIGNED, gl.INTERPOLATE, gl.SUBTRACT];
      const alphas = [gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA];
      const draw = () => {
        const units = [0, 1, 2, 3, 4, 5, 6, 7].filter(() => chance(0.3)).map((unit) => gl.TEXTURE0 + unit);
        const sources = [gl.TEXTURE, gl.PREVIOUS, gl.PREVIOUS, gl.CONSTANT, gl.PRIMARY_COLOR, pick(units)];
        for (const unit of units) {
          gl.activeTexture(unit);
          gl.enable(gl.TEXTURE_2D);
          noisyTexture(gl, gl.TEXTURE_2D, { format: pick(formats(gl)), seed: unit, filter: gl.NEAREST });
          set(gl.TEXTURE_ENV_MODE, [gl.COMBINE, gl.COMBINE, gl.COMBINE, gl.MODULATE, gl.BLEND]);
          gl.texEnvfv(gl.TEXTURE_ENV, gl.TEXTURE_ENV_COLOR, numbers(4));
          set(gl.COMBINE_RGB, [...functions, gl.DOT3_RGB, gl.DOT3_RGBA]);
          set(gl.COMBINE_ALPHA, functions);
          for (const name of [gl.RGB_SCALE, gl.ALPHA_SCALE]) set(name, [1, 1, 1, 2, 4]);
          for (const i of [0, 1, 2]) {
            for (const name of [gl.SRC0_RGB, gl.SRC0_ALPHA]) set(name + i, sources);
            set(gl.OPERAND0_RGB + i, [gl.SRC_COLOR, gl.ONE_MINUS_SRC_COLOR, ...alphas]);
            set(gl.OPERAND0_ALPHA + i, alphas);
          }
        }
        if (chance()) gl.enable(gl.COLOR_SUM);
        gl.color4fv(numbers(4));
        gl.secondaryColor3fv(numbers(3, 0, 0.3));
        fill(gl, (x, y) => units.forEach((unit) => gl.multiTexCoord2f(unit, x, y)));
      };
      inCells(gl, times(8, draw));
    }),
  );
});

describe("fog and points", () => {
  test("fog takes the depth or the fog coordinate", () =>
    matchesMesa((gl) => {
      obliqueView(gl);
      gl.enable(gl.FOG);
      gl.fogfv(gl.FOG_COLOR, Float32Array.of(0.2, 0.4, 0, 1));
      gl.fogf(gl.FOG_DENSITY, 0.3);
      gl.fogf(gl.FOG_END, 5);
      const cases = [gl.FRAGMENT_DEPTH, gl.FOG_COORD].flatMap((source) =>
        [gl.LINEAR, gl.EXP2].map((mode) => () => {
          gl.fogi(gl.FOG_COORD_SRC, source);
          gl.fogi(gl.FOG_MODE, mode);
          fill(gl, (x, y) => gl.fogCoordf(x + 3 * y));
        }),
      );
      inCells(gl, cases);
    }));

  test("points shrink with distance, within their limits", () =>
    matchesMesa((gl) => {
      gl.matrixMode(gl.PROJECTION);
      gl.ortho(0, 32, 0, 32, 0, 20);
      gl.pointSize(12);
      gl.pointParameterfv(gl.POINT_DISTANCE_ATTENUATION, Float32Array.of(0, 0, 1));
      gl.pointParameterf(gl.POINT_SIZE_MIN, 2);
      gl.pointParameterf(gl.POINT_SIZE_MAX, 8);
      gl.begin(gl.POINTS);
      [1, 2, 3, 12].forEach((depth, i) => gl.vertex3f(8 + 16 * (i & 1), 8 + 16 * (i >> 1), -depth));
      gl.end();
    }));

  test("a multisampled point below the threshold keeps that size, and fades", async () => {
    const outcomes = await playOnBackends(
      (gl) => {
        gl.pointSize(8);
        gl.pointParameterfv(gl.POINT_DISTANCE_ATTENUATION, Float32Array.of(4, 0, 0));
        gl.pointParameterf(gl.POINT_FADE_THRESHOLD_SIZE, 8);
        gl.begin(gl.POINTS);
        gl.vertex2f(0, 0);
        gl.end();
      },
      { antialias: true },
    );
    const at = 4 * (16 * 32 + 18);
    for (const { pixels } of outcomes) expect([...pixels.subarray(at, at + 4)]).toEqual([255, 255, 255, 64]);
  });

  test("a sprite replaces the coordinates of the units that ask, from either corner", () =>
    matchesMesa((gl) => {
      pixelSpace(gl);
      gl.pointSize(8);
      gl.enable(gl.POINT_SPRITE);
      for (const unit of [0, 1]) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.enable(gl.TEXTURE_2D);
        noisyTexture(gl, gl.TEXTURE_2D, { seed: unit, filter: gl.NEAREST });
        gl.multiTexCoord2f(gl.TEXTURE0 + unit, 0.4, 0.6);
      }
      gl.texEnvi(gl.POINT_SPRITE, gl.COORD_REPLACE, 1);
      [gl.UPPER_LEFT, gl.LOWER_LEFT].forEach((origin, i) => {
        gl.pointParameteri(gl.POINT_SPRITE_COORD_ORIGIN, origin);
        gl.begin(gl.POINTS);
        gl.vertex2f(8 + 16 * i, 8);
        gl.end();
      });
      gl.disable(gl.POINT_SPRITE);
      gl.rectf(0, 20, 8, 28);
    }));
});
