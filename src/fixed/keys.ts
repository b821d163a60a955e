// The fixed-function state that changes the code of a stage. Everything else is a uniform.
import { bitFields } from "./bits.ts";

/** Lights, and texture units with coordinates and an environment. */
export const UNITS = 8;

// prettier-ignore
export const VertexBits = bitFields({
  lighting: 1, twoSided: 1, localViewer: 1, separateSpecular: 1,
  /** Without it, every specular term is taken to be black. */
  specular: 1,
  /** The sides, and a bit for each of `materialColors`, that follow the current colour. */
  tracksFront: 1, tracksBack: 1, tracked: 4,
  normalize: 1,
  fogFromDepth: 1, fogFromCoordinate: 1,
  clipVertex: 1,
  pointAttenuation: 1, pointFade: 1,
});

export const materialColors = ["emission", "ambient", "diffuse", "specular"] as const;
export const materialParts = [...materialColors, "shininess"] as const;

export const LightKind = { off: 0, directional: 1, positional: 2, attenuated: 3 } as const;
export const LightBits = bitFields({ kind: 2, spot: 1 });
export const BITS_PER_LIGHT = 3;

export const generators = ["none", "object", "eye", "sphere", "reflection", "normal"] as const;

/** One of `generators` for each coordinate, and whether the texture matrix applies. */
export const CoordinateBits = bitFields({ s: 3, t: 3, r: 3, q: 3, matrix: 1 });

export interface VertexKey {
  /** `VertexBits`. */
  readonly bits: number;
  /** `LightBits` for each light, from the lowest bits up. */
  readonly lights: number;
  /** A bit for each of `materialParts` that is an attribute and not a uniform: the front's, and then the back's. */
  readonly materials: number;
  /** `CoordinateBits` for each texture unit. */
  readonly coordinates: ArrayLike<number>;
}

export const FragmentBits = bitFields({
  /** A bit for each enabled texture unit. */
  units: UNITS,
  colorSum: 1,
  pointFade: 1,
});

export const environments = ["modulate", "replace", "decal", "blend", "add", "combine"] as const;

/** `projects` is clear where q is known to be 1. */
export const UnitBits = bitFields({ environment: 3, format: 3, projects: 1 });

// prettier-ignore
export const combineFunctions = [
  "replace", "modulate", "add", "add-signed", "interpolate", "subtract", "dot3-rgb", "dot3-rgba",
] as const;

/** How many arguments each of `combineFunctions` takes. */
export const argumentCounts = [1, 2, 2, 2, 3, 2, 2, 2];

/** A source below `UNITS` is that unit's texture. */
export const Source = { previous: UNITS, primary: UNITS + 1, constant: UNITS + 2 } as const;
export const ArgumentBits = bitFields({ source: 4, complement: 1, alpha: 1 });

/** The scale is a power of two. */
export const CombinerBits = bitFields({ function: 3, scale: 2, first: 6, second: 6, third: 6 });
export const argumentFields = [CombinerBits.first, CombinerBits.second, CombinerBits.third];

export interface UnitKey {
  /** `UnitBits`. */
  readonly bits: number;
  /** A `samplingKey`. */
  readonly sampling: number;
  /** `CombinerBits`, for the environment "combine" only. */
  readonly rgb: number;
  readonly alpha: number;
}

export interface FragmentKey {
  /** `FragmentBits`. */
  readonly bits: number;
  /** Only those of the enabled units count. */
  readonly units: readonly UnitKey[];
}
