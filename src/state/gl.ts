// `createGlState`: takes OpenGL's state calls, and gives the state that `lower` takes.
import { failField } from "../base/error.ts";
import { checkState } from "./check.ts";
import { component, onBoth, replace, type Factors } from "./factors.ts";
import { RGBA } from "./formats.ts";
import * as enums from "./gl-enums.ts";
import { alphaTestBits, meanings, type Meanings } from "./gl-meanings.ts";
import { maxStippleFactor, maxTargets, stippleRows } from "./names.ts";
import type {
  AlphaTest,
  Blend,
  Factor,
  Fog,
  Format,
  LineStipple,
  LogicOp,
  Mode,
  Overlap,
  PointSize,
  PointStyle,
  PolygonMode,
  State,
  Target,
  Vector4,
} from "./state.ts";

const gl = enums.glEnums;

type Enums = Readonly<Record<string, number>>;

/** OpenGL would set `GL_INVALID_ENUM` and go on; here it throws, and the state stays as it was. */
function refuse(call: string, value: number, noun: string): never {
  const shown = typeof value === "number" ? `0x${value.toString(16).toUpperCase().padStart(4, "0")}` : String(value);
  failField("state", call, `${shown} is not a ${noun}.`);
}

const enumName = (call: string, group: Enums, value: number, noun: string): string =>
  Object.keys(group).find((key) => group[key] === value) ?? refuse(call, value, noun);

const ourName = <Name>(call: string, value: number, { names, noun }: Meanings<Name>): Name =>
  names.get(value) ?? refuse(call, value, noun);

const capabilities = { ...enums.glCapabilities, ...enums.glPlanes };

/** What OpenGL keeps for each draw buffer. */
interface DrawBuffer {
  blends: boolean;
  factors: Factors;
  mode: Mode | undefined;
  writeMask: number;
}

/** A target as the framebuffer has it. The calls supply the rest. */
export type GlAttachment = Format | Pick<Target, "format" | "storedAs"> | null;

type Flag = boolean | number;

const noPasses: readonly string[] = [];

const SOLID = 0xffff;

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

class GlCalls {
  readonly #enabled = new Set<number>();
  readonly #buffers = Array.from({ length: maxTargets }, (): DrawBuffer => ({
    blends: false,
    factors: onBoth(replace),
    mode: undefined,
    writeMask: RGBA,
  }));
  readonly #planes = new Map<number, Vector4>();
  readonly #pointLimits: { min?: number; max?: number } = {};
  #pointSize: number | undefined;
  #overlap: Overlap = "uncorrelated";
  #srcPremultiplied = true;
  #blendConstant: Vector4 | undefined;
  #logicOp: LogicOp = "copy";
  #alphaTest: AlphaTest = { compare: "always", reference: 0 };
  #isFlat = false;
  #lightsTwoSides = false;
  #stipple: number[] | undefined;
  #lineWidth = 1;
  #lineStipple: LineStipple = { factor: 1, pattern: SOLID };
  #polygonMode: PolygonMode = { front: "fill", back: "fill" };
  #polygonOffset = { factor: 0, units: 0 };
  #pointOrigin: PointStyle["origin"];
  #fog: Fog = { mode: "exp", color: [0, 0, 0], density: 1, start: 0, end: 1 };

  enable(capability: number): void {
    this.#switch("enable", capability, true);
  }

  disable(capability: number): void {
    this.#switch("disable", capability, false);
  }

  isEnabled(capability: number): boolean {
    return capability === gl.BLEND ? this.#buffers[0].blends : this.#enabled.has(capability);
  }

  enablei(capability: number, index: number): void {
    this.#switchOne("enablei", capability, index, true);
  }

  disablei(capability: number, index: number): void {
    this.#switchOne("disablei", capability, index, false);
  }

  blendFunc(src: number, dst: number): void {
    setFactors("blendFunc", this.#buffers, [src, dst, src, dst]);
  }

  blendFunci(index: number, src: number, dst: number): void {
    setFactors("blendFunci", this.#only("blendFunci", index), [src, dst, src, dst]);
  }

  blendFuncSeparate(srcRgb: number, dstRgb: number, srcAlpha: number, dstAlpha: number): void {
    setFactors("blendFuncSeparate", this.#buffers, [srcRgb, dstRgb, srcAlpha, dstAlpha]);
  }

  blendFuncSeparatei(index: number, srcRgb: number, dstRgb: number, srcAlpha: number, dstAlpha: number): void {
    setFactors("blendFuncSeparatei", this.#only("blendFuncSeparatei", index), [srcRgb, dstRgb, srcAlpha, dstAlpha]);
  }

  /** Also takes the advanced equations of the KHR and NV extensions. */
  blendEquation(equation: number): void {
    setEquation("blendEquation", this.#buffers, equation);
  }

  blendEquationi(index: number, equation: number): void {
    setEquation("blendEquationi", this.#only("blendEquationi", index), equation);
  }

  blendEquationSeparate(rgb: number, alpha: number): void {
    setOperations("blendEquationSeparate", this.#buffers, [rgb, alpha]);
  }

  blendEquationSeparatei(index: number, rgb: number, alpha: number): void {
    setOperations("blendEquationSeparatei", this.#only("blendEquationSeparatei", index), [rgb, alpha]);
  }

  /** `glBlendParameteriNV`. */
  blendParameter(parameter: number, value: Flag): void {
    enumName("blendParameter", enums.glBlendParameters, parameter, "blend parameter");
    if (parameter === gl.BLEND_PREMULTIPLIED_SRC_NV) this.#srcPremultiplied = Boolean(value);
    else this.#overlap = ourName("blendParameter", value as number, meanings.overlap);
  }

  blendColor(red: number, green: number, blue: number, alpha: number): void {
    this.#blendConstant = [red, green, blue, alpha];
  }

  logicOp(op: number): void {
    this.#logicOp = ourName("logicOp", op, meanings.logicOp);
  }

  alphaFunc(compare: number, reference: number): void {
    this.#alphaTest = {
      compare: ourName("alphaFunc", compare, meanings.compare),
      reference: clamp(reference, 0, 1),
    };
  }

  colorMask(red: Flag, green: Flag, blue: Flag, alpha: Flag): void {
    setMask(this.#buffers, [red, green, blue, alpha]);
  }

  colorMaski(index: number, red: Flag, green: Flag, blue: Flag, alpha: Flag): void {
    setMask(this.#only("colorMaski", index), [red, green, blue, alpha]);
  }

  shadeModel(model: number): void {
    this.#isFlat = enumName("shadeModel", enums.glShadeModels, model, "shade model") === "FLAT";
  }

  lightModel(parameter: number, value: Flag): void {
    enumName("lightModel", enums.glLightModels, parameter, "light model parameter that the state has");
    this.#lightsTwoSides = Boolean(value);
  }

  /** The plane is in the space of `gl_ClipVertex`: there is no model-view matrix to take it there. */
  clipPlane(plane: number, equation: ArrayLike<number>): void {
    enumName("clipPlane", enums.glPlanes, plane, "clip plane");
    this.#planes.set(plane, [equation[0], equation[1], equation[2], equation[3]]);
  }

  /** Four bytes for each row from the bottom, with the leftmost pixel in the first byte's high bit. */
  polygonStipple(bytes: ArrayLike<number>): void {
    if (bytes.length !== 4 * stippleRows)
      failField("state", "polygonStipple", `Expected 128 bytes, but found ${bytes.length}.`);
    const view = new DataView(Uint8Array.from(bytes).buffer);
    this.#stipple = Array.from({ length: stippleRows }, (_, row) => view.getUint32(4 * row));
  }

  /** Takes the place of the shader's size, unless `PROGRAM_POINT_SIZE` is enabled. */
  pointSize(size: number): void {
    if (!(size > 0)) failField("state", "pointSize", `Expected a positive size, but found ${size}.`);
    this.#pointSize = size;
  }

  pointParameter(parameter: number, value: number): void {
    enumName("pointParameter", enums.glPointParameters, parameter, "point parameter that the state has");
    if (parameter === gl.POINT_SPRITE_COORD_ORIGIN) {
      this.#pointOrigin = ourName("pointParameter", value, meanings.pointOrigin);
    } else this.#pointLimits[parameter === gl.POINT_SIZE_MIN ? "min" : "max"] = value;
  }

  lineWidth(width: number): void {
    if (!(width > 0)) failField("state", "lineWidth", `Expected a positive width, but found ${width}.`);
    this.#lineWidth = width;
  }

  lineStipple(factor: number, pattern: number): void {
    this.#lineStipple = { factor: clamp(Math.trunc(factor), 1, maxStippleFactor), pattern: pattern & SOLID };
  }

  polygonMode(face: number, mode: number): void {
    enumName("polygonMode", enums.glFaces, face, "face");
    const name = ourName("polygonMode", mode, meanings.polygonMode);
    const { front, back } = this.#polygonMode;
    this.#polygonMode = { front: face === gl.BACK ? front : name, back: face === gl.FRONT ? back : name };
  }

  /** For polygons that are drawn as lines or points. Filled ones take the pipeline's depth bias. */
  polygonOffset(factor: number, units: number): void {
    this.#polygonOffset = { factor, units };
  }

  /** `glFogf`, `glFogi` and `glFogfv`. */
  fog(parameter: number, value: number | ArrayLike<number>): void {
    const name = enumName("fog", enums.glFogParameters, parameter, "fog parameter that the state has");
    const numbers = typeof value === "number" ? [value] : Array.from(value);
    const field = name.slice("FOG_".length).toLowerCase();
    if (field === "density" && numbers[0] < 0) failField("state", "fog", `The density, ${numbers[0]}, is negative.`);
    const mode = (): string => ourName("fog", numbers[0], meanings.fogMode);
    const given =
      field === "mode" ? mode() : field === "color" ? numbers.slice(0, 3).map((part) => clamp(part, 0, 1)) : numbers[0];
    this.#fog = checkState({ targets: [], fog: { ...this.#fog, [field]: given } }, noPasses).fog as Fog;
  }

  /** The state that the calls so far give, for a framebuffer with these attachments. Later calls do not change it. */
  toState(attachments: readonly GlAttachment[] = ["rgba8unorm"]): State {
    const when = <T>(capability: number, value: T): T | undefined =>
      this.#enabled.has(capability) ? value : undefined;
    const planes = [...this.#planes].filter(([plane]) => this.#enabled.has(plane)).sort(([a], [b]) => a - b);
    const { targets } = checkState({ targets: attachments.map((given, i) => this.#target(given, i)) }, noPasses);
    const state: State = {
      targets,
      blendConstant: this.#blendConstant,
      logicOp: when(gl.COLOR_LOGIC_OP, this.#logicOp),
      alphaTest: when(gl.ALPHA_TEST, { ...this.#alphaTest, bits: alphaTestBits(targets[0]?.format) }),
      alphaToCoverage: when(gl.SAMPLE_ALPHA_TO_COVERAGE, true),
      alphaToOne: when(gl.SAMPLE_ALPHA_TO_ONE, true),
      twoSidedColor: this.#lightsTwoSides || when(gl.VERTEX_PROGRAM_TWO_SIDE, true),
      pointSize: this.#pointRange(),
      flatShading: this.#isFlat || undefined,
      clipPlanes: planes.length > 0 ? planes.map(([, equation]) => equation) : undefined,
      polygonStipple: when(gl.POLYGON_STIPPLE, this.#stipple),
      lineWidth: this.#lineWidth === 1 ? undefined : this.#lineWidth,
      lineStipple: this.#lineStipple.pattern === SOLID ? undefined : when(gl.LINE_STIPPLE, this.#lineStipple),
      lineSmooth: when(gl.LINE_SMOOTH, true),
      polygonSmooth: when(gl.POLYGON_SMOOTH, true),
      ...this.#outlines(),
      point: this.#pointStyle(),
      fog: when(gl.FOG, this.#fog),
    };
    return checkState(state, noPasses);
  }

  #switch(call: string, capability: number, isOn: boolean): void {
    enumName(call, capabilities, capability, "capability that the state has");
    if (capability === gl.BLEND) for (const buffer of this.#buffers) buffer.blends = isOn;
    else if (isOn) this.#enabled.add(capability);
    else this.#enabled.delete(capability);
  }

  #switchOne(call: string, capability: number, index: number, isOn: boolean): void {
    enumName(call, { BLEND: gl.BLEND }, capability, "capability of one draw buffer");
    this.#only(call, index)[0].blends = isOn;
  }

  #only(call: string, index: number): DrawBuffer[] {
    return [this.#buffers[index] ?? failField("state", call, `There is no draw buffer ${index}.`)];
  }

  #target(attachment: GlAttachment, index: number): Target | null {
    if (attachment === null) return null;
    const [{ blends, factors, mode, writeMask }] = this.#only("toState", index);
    const blend: Blend = mode ? { mode, overlap: this.#overlap, srcPremultiplied: this.#srcPremultiplied } : factors;
    return {
      ...(typeof attachment === "string" ? { format: attachment } : attachment),
      writeMask: writeMask === RGBA ? undefined : writeMask,
      blend: blends ? blend : undefined,
    };
  }

  #outlines(): Pick<State, "polygonMode" | "polygonOffset"> {
    if (Object.values(this.#polygonMode).every((mode) => mode === "fill")) return {};
    const [line, point] = [gl.POLYGON_OFFSET_LINE, gl.POLYGON_OFFSET_POINT].map((mode) => this.#enabled.has(mode));
    const polygonOffset = line || point ? { ...this.#polygonOffset, line, point } : undefined;
    return { polygonMode: this.#polygonMode, polygonOffset };
  }

  /** Points keep the device's own rules until a call asks for a shape or an origin. */
  #pointStyle(): PointStyle | undefined {
    const isSprite = this.#enabled.has(gl.POINT_SPRITE);
    if (!isSprite && this.#enabled.has(gl.POINT_SMOOTH)) return { shape: "smooth" };
    return isSprite || this.#pointOrigin ? { shape: "sprite", origin: this.#pointOrigin } : undefined;
  }

  #pointRange(): PointSize | undefined {
    const { min, max } = this.#pointLimits;
    if (this.#pointSize === undefined || this.#enabled.has(gl.PROGRAM_POINT_SIZE)) {
      return min === undefined && max === undefined ? undefined : { min, max };
    }
    const size = Math.min(Math.max(this.#pointSize, min ?? 0), max || Infinity);
    return { min: size, max: size };
  }
}

function setFactors(call: string, buffers: readonly DrawBuffer[], values: readonly number[]): void {
  const [srcRgb, dstRgb, srcAlpha, dstAlpha] = values.map((value): Factor => ourName(call, value, meanings.factor));
  for (const buffer of buffers) {
    const { color, alpha } = buffer.factors;
    buffer.factors = {
      color: component(srcRgb, dstRgb, color.operation),
      alpha: component(srcAlpha, dstAlpha, alpha.operation),
    };
  }
}

function setOperations(call: string, buffers: readonly DrawBuffer[], values: readonly number[]): void {
  const [forColor, forAlpha] = values.map((value) => ourName(call, value, meanings.operation));
  for (const buffer of buffers) {
    const { color, alpha } = buffer.factors;
    buffer.factors = { color: { ...color, operation: forColor }, alpha: { ...alpha, operation: forAlpha } };
    buffer.mode = undefined;
  }
}

function setEquation(call: string, buffers: readonly DrawBuffer[], equation: number): void {
  const mode = meanings.mode.names.get(equation);
  if (!mode) return setOperations(call, buffers, [equation, equation]);
  for (const buffer of buffers) buffer.mode = mode;
}

function setMask(buffers: readonly DrawBuffer[], flags: readonly Flag[]): void {
  const writeMask = flags.reduce<number>((mask, flag, i) => (flag ? mask | (1 << i) : mask), 0);
  for (const buffer of buffers) buffer.writeMask = writeMask;
}

/** OpenGL's calls and enums, without their `gl` and `GL_`, for the state that `lower` takes. */
export type GlState = GlCalls & typeof gl;

/** Starts from OpenGL's initial state. */
export const createGlState = (): GlState => Object.assign(new GlCalls(), gl);
