// Program parameters: constants, the two banks, and OpenGL's state, which is read through GLSL's built-in uniforms.
import { part } from "../../ir/expressions.ts";
import type { Expression } from "../../ir/nodes.ts";
import { f32, matrixType, vec3f, vec4f, type Type } from "../../ir/types.ts";
import type { Cursor } from "./cursor.ts";
import { vector, type Interface } from "./interface.ts";
import { assemblyLimits } from "./limits.ts";

const { units, bankSize } = assemblyLimits;

export interface Parameter {
  /** Declares its uniforms, so that those of a parameter that is never read take no room. */
  readonly read: () => Expression;
  /** Tells one binding from another. A constant has none. */
  readonly name?: string;
  /** For an element of a bank: the bank's name, such as `gl_vertex.env`, and the position in it. */
  readonly bank?: string;
  readonly index?: number;
}

/** The uniforms whose components make up a vector of state. */
type Parts = (string | [name: string, Type])[];

const floats = (struct: string, members: string): Parts => members.split(" ").map((one) => [`${struct}.${one}`, f32]);
const face = (c: Cursor): string => (c.optionalMember(["front", "back"]) === "back" ? "gl_Back" : "gl_Front");
const colors = ["ambient", "diffuse", "specular"] as const;

const stateVectors: Record<string, (c: Cursor) => Parts> = {
  material(c) {
    const name = `${face(c)}Material.${c.member([...colors, "emission", "shininess"])}`;
    return [[name, name.endsWith("shininess") ? f32 : vec4f]];
  },
  light(c) {
    const light = `gl_LightSource[${c.index(units)}]`;
    const property = c.member([...colors, "position", "attenuation", "spot", "half"]);
    if (property === "attenuation") return [[`${light}.attenuation`, vec3f], ...floats(light, "spotExponent")];
    if (property !== "spot") return [`${light}.${property === "half" ? "halfVector" : property}`];
    c.member(["direction"]);
    return [[`${light}.spotDirection`, vec3f], ...floats(light, "spotCosCutoff")];
  },
  lightmodel(c) {
    if (c.optionalMember(["ambient"])) return ["gl_LightModel.ambient"];
    const side = face(c);
    c.member(["scenecolor"]);
    return [`${side}LightModelProduct.sceneColor`];
  },
  lightprod(c) {
    const light = c.index(units);
    return [`${face(c)}LightProduct[${light}].${c.member(colors)}`];
  },
  fog: (c) =>
    c.member(["color", "params"]) === "color" ? ["gl_Fog.color"] : floats("gl_Fog", "density start end scale"),
  texgen(c) {
    const unit = c.optionalIndex(units);
    const space = c.member(["eye", "object"]) === "eye" ? "Eye" : "Object";
    return [`gl_${space}Plane${c.member([..."strq"]).toUpperCase()}[${unit}]`];
  },
  clip(c) {
    const plane = c.index(units);
    c.member(["plane"]);
    return [`gl_ClipPlane[${plane}]`];
  },
  point: (c) =>
    c.member(["size", "attenuation"]) === "size"
      ? floats("gl_Point", "size sizeMin sizeMax fadeThresholdSize")
      : [["gl_Point.attenuation", vec3f]],
  texenv(c) {
    const unit = c.optionalIndex(units);
    c.member(["color"]);
    return [`gl_TextureEnvColor[${unit}]`];
  },
  depth(c) {
    c.member(["range"]);
    return floats("gl_DepthRange", "near far diff");
  },
};

const common = ["matrix", "material", "light", "lightmodel", "lightprod", "fog"];
const stateOf = { vertex: [...common, "texgen", "clip", "point"], fragment: [...common, "texenv", "depth"] };

/** Each matrix's name in GLSL, and what reads the index after its name. */
const matrices: Record<string, [name: string, index?: (c: Cursor) => number]> = {
  modelview: ["ModelView"],
  projection: ["Projection"],
  mvp: ["ModelViewProjection"],
  texture: ["Texture", (c) => c.optionalIndex(units)],
  program: ["Program", (c) => c.index(units)],
};

/** The form whose columns are the rows of the form that a program names. */
const transposed = { plain: "Transpose", transpose: "", inverse: "InverseTranspose", invtrans: "Inverse" };

function matrixRows(c: Cursor, io: Interface, mayBeMany: boolean): Parameter[] {
  const [name, readIndex] = matrices[c.member(Object.keys(matrices))];
  if (name === "ModelView") c.optionalIndex(1);
  const index = readIndex ? `[${readIndex(c)}]` : "";
  const form = transposed[c.optionalMember(["transpose", "inverse", "invtrans"]) ?? "plain"];
  const hasRows = mayBeMany ? c.optionalMember(["row"]) : c.member(["row"]);
  const matrix = `gl_${name}Matrix${form}${index}`;
  return (hasRows ? c.range(4, mayBeMany) : [0, 1, 2, 3]).map((row) => ({
    name: `${matrix} ${row}`,
    read: () => part(io.uniform(matrix, matrixType("f32", 4, 4)), row),
  }));
}

function constantVector(c: Cursor): Expression {
  if (!c.accept("{")) return vector(...new Array<number>(4).fill(c.signedNumber()));
  const components = [c.signedNumber()];
  while (components.length < 4 && c.accept(",")) components.push(c.signedNumber());
  c.expect("}");
  return vector(...components);
}

/** One binding, which in an array may stand for many parameters. */
export function readParameters(c: Cursor, io: Interface, mayBeMany: boolean): Parameter[] {
  if (c.accept("program")) {
    const bank = `gl_${c.stage}.${c.member(["env", "local"])}`;
    return c.range(bankSize, mayBeMany).map((index) => {
      const name = `${bank}[${index}]`;
      return { name, bank, index, read: () => io.uniform(name) };
    });
  }
  if (!c.accept("state")) {
    const value = constantVector(c);
    return [{ read: () => value }];
  }
  const group = c.member(stateOf[c.stage]);
  if (group === "matrix") return matrixRows(c, io, mayBeMany);
  const parts = stateVectors[group](c);
  const read = (): Expression =>
    vector(...parts.map((one) => (Array.isArray(one) ? io.uniform(...one) : io.uniform(one))));
  return [{ name: parts.flat()[0] as string, read }];
}
