// The type of a context, worked out from the signatures.
import type * as GL from "./enums.ts";
import type { renamed, signatures, suffixed } from "./signatures.ts";

/** A typed array, or an offset into the buffer that is bound. */
type GlBytes = ArrayBufferView | ArrayBuffer | number | null;

interface GlPointers {
  "*v": GlBytes | string;
  "&v": GlBytes;
  "*B": ArrayLike<number> | GlBytes;
  "*c": string;
  "*t": readonly string[];
  "*p": readonly GlBytes[] | ArrayLike<number>;
  "&p": GlBytes[] | Uint32Array;
}

type GlParameters<Letters extends string> = Letters extends `${infer Use extends "*" | "&"}${infer To}${infer Rest}`
  ? [
      `${Use}${To}` extends keyof GlPointers ? GlPointers[`${Use}${To}`] : ArrayLike<number> | number | null,
      ...GlParameters<Rest>,
    ]
  : Letters extends `${infer Letter}${infer Rest}`
    ? [Letter extends "z" ? boolean | number : number, ...GlParameters<Rest>]
    : [];

type GlResult<Code> = Code extends "z"
  ? boolean
  : Code extends "*B"
    ? string | null
    : Code extends "&v"
      ? Uint8Array | null
      : number;

type GlFunction<Signature> = Signature extends `${infer Letters}:${infer Result}`
  ? (...args: GlParameters<Letters>) => GlResult<Result>
  : (...args: GlParameters<Signature & string>) => void;

type GlCore = { readonly [Name in keyof typeof signatures]: GlFunction<(typeof signatures)[Name]> };

type GlSuffixed<Suffix extends keyof typeof suffixed> = {
  readonly [Name in (typeof suffixed)[Suffix][number] as `${Name}${Suffix}`]: GlCore[Name];
};

type GlRenamed = { readonly [Alias in keyof typeof renamed]: GlCore[(typeof renamed)[Alias]] };

/** OpenGL's functions and enums, without their `gl` and `GL_`. */
export type GlApi = GlCore & GlSuffixed<"ARB"> & GlSuffixed<"EXT"> & GlRenamed & typeof GL;
