// A texture lookup as OpenGL 2.1 defines it (sections 3.8.7 to 3.8.14), made of the lookups that devices have.
import type { Image, Lookup } from "../builder/formula-builder.ts";
import type { ShaderBuilder } from "../builder/shader-builder.ts";
import { vec4f } from "../ir/types.ts";
import type { Operand, Value } from "../pass.ts";
import { axesOf, type Sampling } from "./sampling-key.ts";

/** The names of a texture's uniforms. The second holds the bias, the least and greatest detail, and the last level. */
export const borderUniform = (texture: string): string => `${texture}:border`;
export const detailUniform = (texture: string): string => `${texture}:detail`;

export function declareTexture(b: ShaderBuilder, name: string, sampling: Sampling): Image {
  const { target, isDepth, comparison, isUnfilterable } = sampling;
  return b.texture(name, {
    dimension: target === "3d" || target === "cube" ? target : "2d",
    sampled: isDepth ? "depth" : "f32",
    compares: !!comparison,
    isUnfilterable,
  });
}

/** One lookup, at coordinates that run from 0 to 1, or in a direction. */
class TextureLookup {
  readonly #b: ShaderBuilder;
  readonly #name: string;
  readonly #sampling: Sampling;
  readonly #image: Image;
  readonly #coordinates: Value;
  readonly #lookup: Lookup;
  /** Of the base level, in texels. */
  readonly #size: Value;
  /** The level of detail, λ. */
  readonly #detail: Value;

  constructor(b: ShaderBuilder, name: string, sampling: Sampling, coordinates: Value, lookup: Lookup) {
    this.#b = b;
    this.#name = name;
    this.#sampling = sampling;
    this.#image = declareTexture(b, name, sampling);
    this.#coordinates = sampling.target === "cube" && sampling.isUnfilterable ? this.#onCube(coordinates) : coordinates;
    const compare = sampling.comparison && b.saturate(b.value(lookup.compare ?? 0));
    this.#lookup = { ...(sampling.isBiased ? this.#biased(lookup) : lookup), compare };
    this.#size = sampling.target === "cube" ? b.swizzle(b.size(this.#image), "xxx") : b.size(this.#image);
    this.#detail = this.#levelOfDetail();
  }

  #parameter(lane: string): Value {
    return this.#b.swizzle(this.#b.uniform(detailUniform(this.#name), vec4f), lane);
  }

  #biased({ level, bias, gradientX, gradientY }: Lookup): Lookup {
    const b = this.#b;
    const own = this.#parameter("x");
    if (level !== undefined) return { level: b.add(level, own) };
    if (!gradientX) return { bias: b.sum(own, bias) };
    const scale = b.math("exp2", own);
    return { gradientX: b.multiply(gradientX, scale), gradientY: b.multiply(gradientY!, scale) };
  }

  /** Where a direction meets the cube whose sides run from 0 to 1. */
  #onCube(direction: Value): Value {
    const b = this.#b;
    const [x, y, z] = [..."xyz"].map((lane) => b.math("abs", b.swizzle(direction, lane)));
    return b.add(b.divide(direction, b.multiply(b.math("max", x, b.math("max", y, z)), 2)), 0.5);
  }

  #levelOfDetail(): Value {
    const b = this.#b;
    const { level, bias, gradientX, gradientY } = this.#lookup;
    const size = this.#size;
    const [alongX, alongY] = [
      gradientX ?? b.math("dpdx", this.#coordinates),
      gradientY ?? b.math("dpdy", this.#coordinates),
    ].map((gradient) => b.math("length", b.multiply(gradient, size)));
    const detail = level ?? b.sum(b.math("log2", b.math("max", b.math("max", alongX, alongY), 1e-9)), bias);
    return b.math("min", b.math("max", detail, this.#parameter("y")), this.#parameter("z"));
  }

  /** Takes whichever filter applies: the magnifying one, unless the level of detail is positive. */
  #byFilter(linear: Operand, nearest: Operand): Operand {
    const { magnifiesLinearly, minifiesLinearly } = this.#sampling;
    const [magnified, minified] = [magnifiesLinearly, minifiesLinearly].map((is) => (is ? linear : nearest));
    if (magnified === minified) return magnified;
    return this.#b.select(this.#b.compare("greater", this.#detail, 0), minified, magnified);
  }

  /** Applies the mipmap filter to what `atLevel` gives for a level and its size. */
  #overLevels(atLevel: (level: Operand, size: Value) => Value): Value {
    const b = this.#b;
    const { mipmaps } = this.#sampling;
    const size = this.#size;
    if (mipmaps === "none") return atLevel(0, size);

    const at = (level: Value): Value =>
      atLevel(level, b.math("max", b.math("floor", b.divide(size, b.math("exp2", level))), 1));
    const detail = b.math("clamp", this.#detail, 0, this.#parameter("w"));
    if (mipmaps === "nearest") return at(b.math("ceil", b.subtract(detail, 0.5)));
    return b.math("mix", at(b.math("floor", detail)), at(b.math("ceil", detail)), b.math("fract", detail));
  }

  /** Filters one level by hand, from lookups at the centres of its texels. */
  #filtered(level: Operand, size: Value): Value {
    const b = this.#b;
    const { target, magnifiesLinearly, minifiesLinearly } = this.#sampling;
    const place = this.#coordinates;
    const tap = (at: Value): Value => {
      if (target !== "cube") return b.sample(this.#image, at, { level });
      const margin = b.divide(0.5, size);
      const isMajor = b.compare("greater", b.math("abs", b.subtract(place, 0.5)), 0.499999);
      const onFace = b.select(isMajor, place, b.math("clamp", at, margin, b.subtract(1, margin)));
      return b.sample(this.#image, b.subtract(onFace, 0.5), { level });
    };
    if (!magnifiesLinearly && !minifiesLinearly) return tap(place);

    const texel = b.subtract(b.multiply(place, size), 0.5);
    const corner = b.math("floor", texel);
    const fraction = b.subtract(texel, corner);
    const weights = b.value(this.#byFilter(fraction, b.math("step", 0.5, fraction)));
    const along = (offsets: number[]): Value => {
      const axis = offsets.length;
      if (axis === size.type.size) return tap(b.divide(b.add(corner, b.vector(...offsets)), size));
      if (axis === axesOf(target)) return along([...offsets, 0.5]);
      return b.math("mix", along([...offsets, 0.5]), along([...offsets, 1.5]), b.element(weights, axis));
    };
    return along([]);
  }

  /** How much of the filter's weight falls inside a level of this size. The rest falls on the border. */
  #weightInside(size: Value): Value {
    const b = this.#b;
    const [first, ...rest] = this.#sampling.edges.flatMap((edge, axis) => {
      if (edge === "device") return [];
      const place = b.element(this.#coordinates, axis);
      const texels = b.multiply(b.math("min", place, b.subtract(1, place)), b.element(size, axis));
      const linear = b.math("clamp", b.add(texels, 0.5), edge === "clamp" ? 0.5 : 0, 1);
      return this.#byFilter(linear, edge === "clamp" ? 1 : b.math("step", 0, texels));
    });
    return b.product(first, ...rest);
  }

  #border(): Value {
    const b = this.#b;
    const { isDepth, comparison } = this.#sampling;
    const color = b.uniform(borderUniform(this.#name), vec4f);
    if (!isDepth) return color;
    const depth = b.swizzle(color, "r");
    return comparison ? b.convert(b.compare(comparison, this.#lookup.compare!, depth), "f32") : depth;
  }

  result(): Value {
    const b = this.#b;
    const { edges, isUnfilterable, isDepth, format } = this.#sampling;
    let texel = isUnfilterable
      ? this.#overLevels((level, size) => this.#filtered(level, size))
      : b.sample(this.#image, this.#coordinates, this.#lookup);
    if (edges.some((edge) => edge !== "device")) {
      const inside = this.#overLevels((_, size) => this.#weightInside(size));
      texel = b.math("mix", this.#border(), texel, inside);
    }
    if (!isDepth) return texel;
    if (format === "alpha") return b.vector(0, 0, 0, texel);
    return format === "intensity" ? b.swizzle(texel, "xxxx") : b.vector(b.swizzle(texel, "xxx"), 1);
  }
}

/** The four components that the texture `name` gives. A 1D or rectangle texture takes a 2D one's coordinates. */
export const lookUp = (b: ShaderBuilder, name: string, sampling: Sampling, at: Value, lookup: Lookup = {}): Value =>
  new TextureLookup(b, name, sampling, at, lookup).result();
