// OpenGL's state as uniforms. One table serves the fixed stages, GLSL's built-in uniforms and assembly's state bindings.
import { materialParts } from "../../fixed/keys.ts";
import type { Numbers } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { Dirty } from "../state/dirty.ts";
import type { MatrixStack } from "../state/matrices.ts";
import { multiply, transpose } from "../state/matrix.ts";
import { MaterialPart, materialSlot } from "../vertices/slots.ts";

/** Where a uniform's numbers come from. They have no padding, and a matrix goes by columns. */
export interface Source {
  /** The bits of `Dirty` after which they may have changed. */
  readonly dirty: number;
  readonly values: Float32Array;
  /** Brings `values` up to date, where they are not the state itself. */
  readonly refresh?: (values: Float32Array) => void;
}

/** `index` is that of the light, plane or texture unit in the uniform's name. */
type Row = (gl: Context, index: number) => Source;

const { lights, material, modelView, otherMatrices, parameters, projection } = Dirty;

const stored = (dirty: number, values: Float32Array): Source => ({ dirty, values, refresh: undefined });
const computed = (dirty: number, size: number, refresh: Source["refresh"]): Source => ({
  dirty,
  values: new Float32Array(size),
  refresh,
});
const scalar = (dirty: number, get: () => number): Source => computed(dirty, 1, (out) => (out[0] = get()));

/** Leaves a zero vector as it is. */
function storeUnit(out: Numbers, x: number, y: number, z: number): void {
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  out[0] = x / length;
  out[1] = y / length;
  out[2] = z / length;
}

/** The upper left 3 × 3 of the inverse transpose, or as in Mesa the identity if there is none. */
function normalMatrix(out: Float32Array, stack: MatrixStack): void {
  const m = stack.top;
  if (m[3] || m[7] || m[11]) {
    for (let i = 0; i < 9; i++) out[i] = stack.inverse[4 * (i % 3) + Math.floor(i / 3)];
    return;
  }
  // Without perspective, that part can be inverted alone, which is far quicker.
  for (let column = 0; column < 3; column++) {
    const a = 4 * ((column + 1) % 3);
    const b = 4 * ((column + 2) % 3);
    out[3 * column] = m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1];
    out[3 * column + 1] = m[a + 2] * m[b] - m[a] * m[b + 2];
    out[3 * column + 2] = m[a] * m[b + 1] - m[a + 1] * m[b];
  }
  const determinant = m[0] * out[0] + m[1] * out[1] + m[2] * out[2];
  for (let i = 0; i < 9; i++) out[i] = determinant ? out[i] / determinant : Number(i % 4 === 0);
}

/** What `GL_RESCALE_NORMAL` multiplies by (OpenGL 2.1, section 2.11.3). */
const normalScale = (n: Float32Array): number => 1 / (Math.sqrt(n[6] * n[6] + n[7] * n[7] + n[8] * n[8]) || 1);

function materialOf({ current }: Context, face: number, part: number): Float32Array {
  const at = 4 * materialSlot(face, part);
  return current.subarray(at, at + (part === MaterialPart.shininess ? 1 : 4));
}

/** A name's index is left out: `gl_LightSource[].ambient`. */
const rows: Record<string, Row> = {
  gl_NormalMatrix: ({ matrices }) => computed(modelView, 9, (out) => normalMatrix(out, matrices.modelView)),
  gl_RescaledNormalMatrix: ({ matrices, state }) =>
    computed(modelView, 9, (out) => {
      normalMatrix(out, matrices.modelView);
      if (!state.transform.rescaleNormal) return;
      const scale = normalScale(out);
      for (let i = 0; i < 9; i++) out[i] *= scale;
    }),
  gl_NormalScale({ matrices }) {
    const normal = new Float32Array(9);
    return scalar(modelView, () => (normalMatrix(normal, matrices.modelView), normalScale(normal)));
  },
  "gl_DepthRange.near": ({ state }) => stored(parameters, state.view.depthRange.subarray(0, 1)),
  "gl_DepthRange.far": ({ state }) => stored(parameters, state.view.depthRange.subarray(1)),
  "gl_DepthRange.diff": ({ state: { view } }) => scalar(parameters, () => view.depthRange[1] - view.depthRange[0]),
  "gl_ClipPlane[]": ({ state }, i) => stored(parameters, state.clipPlanes[i].equation),
  "gl_TextureEnvColor[]": ({ state }, i) => stored(parameters, state.units[i].environment.color),
  "gl_Fog.color": ({ state }) => stored(parameters, state.fog.color),
  "gl_Fog.scale": ({ state: { fog } }) => scalar(parameters, () => 1 / (fog.end - fog.start || 1e-30)),
  "gl_Point.size": ({ state }) => scalar(parameters, () => state.point.size),
  "gl_Point.sizeMin": ({ state }) => scalar(parameters, () => state.pointParameters.sizeMin),
  "gl_Point.sizeMax": ({ state }) => scalar(parameters, () => state.pointParameters.sizeMax),
  "gl_Point.fadeThresholdSize": ({ state }) => scalar(parameters, () => state.pointParameters.fadeThreshold),
  "gl_Point.attenuation": ({ state }) => stored(parameters, state.pointParameters.attenuation),
  "gl_LightModel.ambient": ({ state }) => stored(lights, state.lightModel.ambient),
};

for (const name of ["density", "start", "end"] as const) {
  rows[`gl_Fog.${name}`] = ({ state }) => scalar(parameters, () => state.fog[name]);
}

["Constant", "Linear", "Quadratic"].forEach((term, i) => {
  rows[`gl_Point.distance${term}Attenuation`] = ({ state }) =>
    stored(parameters, state.pointParameters.attenuation.subarray(i, i + 1));
});

[..."STRQ"].forEach((letter, lane) => {
  rows[`gl_EyePlane${letter}[]`] = ({ state }, i) => stored(parameters, state.units[i].generators[lane].eyePlane);
  rows[`gl_ObjectPlane${letter}[]`] = ({ state }, i) => stored(parameters, state.units[i].generators[lane].objectPlane);
});

type Light = Context["state"]["lights"][number];

/** What follows from a light's state, each with its size. */
const derived: Record<string, [size: number, (out: Float32Array, light: Light) => void]> = {
  spotCosCutoff: [1, (out, light) => (out[0] = Math.cos((light.spotCutoff * Math.PI) / 180))],
  unitSpotDirection: [3, (out, { spotDirection: d }) => storeUnit(out, d[0], d[1], d[2])],
  unitPosition: [3, (out, { position: p }) => storeUnit(out, p[0], p[1], p[2])],
  point: [3, (out, { position }) => out.forEach((_, i) => (out[i] = position[i] / position[3]))],
  attenuation: [
    3,
    (out, light) => {
      out[0] = light.constantAttenuation;
      out[1] = light.linearAttenuation;
      out[2] = light.quadraticAttenuation;
    },
  ],
  halfVector: [
    4,
    (out, { position: p }) => {
      storeUnit(out, p[0], p[1], p[2]);
      storeUnit(out, out[0], out[1], out[2] + 1);
      out[3] = 1;
    },
  ],
};

const lightColors = ["ambient", "diffuse", "specular"] as const;
const attenuations = ["constantAttenuation", "linearAttenuation", "quadraticAttenuation"] as const;

for (const [name, [size, compute]] of Object.entries(derived)) {
  rows[`gl_LightSource[].${name}`] = ({ state }, i) => computed(lights, size, (out) => compute(out, state.lights[i]));
}
for (const name of [...lightColors, "position", "spotDirection"] as const) {
  rows[`gl_LightSource[].${name}`] = ({ state }, i) => stored(lights, state.lights[i][name]);
}
for (const name of [...attenuations, "spotExponent", "spotCutoff"] as const) {
  rows[`gl_LightSource[].${name}`] = ({ state }, i) => scalar(lights, () => state.lights[i][name]);
}

const NOTHING = new Float32Array(3);

/** As in Mesa, a product has the alpha of a material colour. */
const product = (
  light: Float32Array,
  surface: Float32Array,
  alphaOf = surface,
  added = NOTHING as Float32Array,
): Source =>
  computed(lights | material, 4, (out) => {
    for (let i = 0; i < 3; i++) out[i] = light[i] * surface[i] + added[i];
    out[3] = alphaOf[3];
  });

["Front", "Back"].forEach((side, face) => {
  materialParts.forEach((name, part) => {
    rows[`gl_${side}Material.${name}`] = (gl) => stored(material, materialOf(gl, face, part));
  });
  for (const name of lightColors) {
    rows[`gl_${side}LightProduct[].${name}`] = (gl, i) =>
      product(gl.state.lights[i][name], materialOf(gl, face, MaterialPart[name]));
  }
  rows[`gl_${side}LightModelProduct.sceneColor`] = (gl) => {
    const [emission, ambient, diffuse] = [0, 1, 2].map((part) => materialOf(gl, face, part));
    return product(gl.state.lightModel.ambient, ambient, diffuse, emission);
  };
});

/** Each matrix is the product of the tops of one or two stacks. */
const stacks: Record<string, [dirty: number, (gl: Context, index: number) => MatrixStack[]]> = {
  "ModelViewMatrix*": [modelView, ({ matrices }) => [matrices.modelView]],
  "ProjectionMatrix*": [projection, ({ matrices }) => [matrices.projection]],
  "ModelViewProjectionMatrix*": [modelView | projection, ({ matrices }) => [matrices.projection, matrices.modelView]],
  "TextureMatrix*[]": [otherMatrices, ({ matrices }, i) => [matrices.texture[i]]],
  "ProgramMatrix*[]": [otherMatrices, ({ matrices }, i) => [matrices.program[i]]],
};

for (const [name, [dirty, stacksOf]] of Object.entries(stacks)) {
  for (const form of ["", "Inverse", "Transpose", "InverseTranspose"]) {
    const [inverts, transposes] = [form.startsWith("Inverse"), form.endsWith("Transpose")];
    rows[`gl_${name.replace("*", form)}`] = (gl, i) => {
      const [first, second] = stacksOf(gl, i);
      if (!form && !second) return stored(dirty, first.top);
      return computed(dirty, 16, (out) => {
        if (!second) out.set(inverts ? first.inverse : first.top);
        else if (inverts) multiply(out, second.inverse, first.inverse);
        else multiply(out, first.top, second.top);
        if (transposes) transpose(out);
      });
    };
  }
}

/** `name` is that of a scalar, vector or matrix, or of an array of eight. Nothing if it names no state. */
export function stateUniform(gl: Context, name: string): Source | undefined {
  if (!name.startsWith("gl_")) return undefined;
  const row = rows[name.replace(/\[\d\]/, "[]")] as Row | undefined;
  if (row) return row(gl, Number(/\[(\d)\]/.exec(name)?.[1] ?? 0));
  if (!(`${name}[]` in rows)) return undefined;

  const elements = Array.from({ length: 8 }, (_, i) => rows[`${name}[]`](gl, i));
  const size = elements[0].values.length;
  return computed(elements[0].dirty, size * elements.length, (out) => {
    for (let i = 0; i < elements.length; i++) {
      elements[i].refresh?.(elements[i].values);
      out.set(elements[i].values, i * size);
    }
  });
}
