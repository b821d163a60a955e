import type { Span } from "../base/source.ts";
import type { BuiltinName } from "./builtins.ts";
import type { Type } from "./types.ts";

// The IR is an immutable tree, close to WGSL less its pointers. validate.ts checks what the comments here promise.

/** A constant: a number for a scalar (0 or 1 for a bool), and a list of its parts for a composite. */
export type Value = number | readonly Value[];

export type Space =
  /** An immutable local. A local constant is a `let` with a `value`. */
  | "let"
  /** A mutable local. With no value at its declaration it starts at zero, each time that is reached. */
  | "function"
  /** Immutable, unless it has `reference`. */
  | "parameter"
  /** The rest are at module scope. A `constant` has a constant `initial`. */
  | "constant"
  | "override"
  /** Mutable, one for each invocation. Starts at `initial`, or at zero. */
  | "private"
  /** One of GLSL's loose uniforms. Linking gathers them in a block, so no writer sees one. */
  | "loose"
  | "uniform"
  | "storage"
  /** A texture or a sampler. Handles are never parts of an array or a struct. */
  | "handle"
  /** A scalar or vector (or the clip distances) that only the generated entry point uses. It has `io`. */
  | "input"
  | "output";

export interface Slot {
  readonly group: number;
  readonly binding: number;
}

export interface Resource extends Partial<Slot> {
  /** How a buffer's contents are laid out. */
  readonly rules?: "std140" | "std430" | "wgsl";
  readonly writable?: boolean;
  /** The GLSL type of a texture that the reader reshaped, such as `sampler1D`. */
  readonly declaredAs?: string;
  /** On the sampler half of a GLSL combined sampler: the name of the texture half. */
  readonly samplerOf?: string;
  /** On a texture of floats whose sampler will never filter. */
  readonly isUnfilterable?: boolean;
  /** What the source calls a GLSL block, where the variable has the name of its instance. */
  readonly blockName?: string;
  /** What the source calls the variable, which linking may rename. */
  readonly sourceName?: string;
  readonly isPushConstant?: boolean;
  /** Marks the block that holds the loose uniforms. */
  readonly loose?: boolean;
  /** The `input_attachment_index` of an input attachment. */
  readonly attachment?: number;
}

export type BuiltinIo =
  | "position"
  | "point-size"
  | "clip-distances"
  | "vertex-index"
  | "instance-index"
  | "frag-coord"
  | "front-facing"
  | "point-coord"
  | "primitive-index"
  | "sample-index"
  | "sample-mask"
  | "frag-depth";

/** How a value crosses a stage's boundary. Indices and masks may be `i32` in a port; an entry point's are `u32`. */
export interface Io {
  readonly builtin?: BuiltinIo;
  readonly location?: number;
  /** 1 for the second source of dual-source blending. An entry point then gives the first source 0. */
  readonly blendSource?: number;
  /** The default is perspective-correct. */
  readonly interpolation?: "flat" | "linear";
  /** The default is the pixel's centre. */
  readonly sampling?: "centroid" | "sample";
  /** Says that a flat value may come from any vertex of the primitive. */
  readonly anyVertex?: boolean;
  readonly invariant?: boolean;
  /** On a colour output: it starts as the destination (framebuffer fetch), and may be read. */
  readonly fetched?: boolean;
}

/** A symbol. Identity is what counts: names may repeat or be no identifier at all, and writers make them legal. */
export interface Variable {
  readonly name: string;
  readonly type: Type;
  readonly space: Space;
  /** Known for constants, local ones too. */
  readonly value?: Value;
  /** At module scope only. Made of constants and overrides; a loose uniform's goes to reflection. */
  readonly initial?: Expression;
  /** Makes a parameter stand for its argument, a place in this space. No two that a call writes through overlap. */
  readonly reference?: "function" | "private" | "uniform" | "storage";
  /** For `uniform`, `storage` and `handle`. After linking it has a whole slot. */
  readonly resource?: Resource;
  readonly io?: Io;
  /** An override's `@id`. */
  readonly overrideId?: number;
  readonly at?: Span;
}

/** Not recursive. Unless `result` is void, no path reaches the end of `body`, by WGSL's behaviour analysis. */
export interface FunctionDeclaration {
  readonly name: string;
  readonly parameters: readonly Variable[];
  readonly result: Type;
  readonly body: readonly Statement[];
  readonly at?: Span;
  /** Set where many programs call this very object, which makes its text worth keeping. */
  readonly isShared?: boolean;
}

/** What a node is or has inside it, as bits, so that a walk can pass over what does not concern it. */
export const Has = {
  anything: 1,
  /** A variable at module scope that is no constant. */
  global: 2,
  /** One in the space `uniform` or `storage`. */
  buffer: 4,
  call: 8,
  texture: 16,
  derivative: 32,
  /** A call, an atomic built-in or a texture store. */
  effect: 64,
  discard: 128,
  loop: 256,
} as const;

interface Part<Kind extends string> {
  readonly kind: Kind;
  /** Bits of `Has`. They stop at a call, and say nothing of its callee. */
  readonly has: number;
}

/**
 * Operands evaluate left to right. Only a `call`, an atomic built-in or a texture store has effects, so a rewrite may
 * repeat, drop or reorder any expression for which `hasEffects` is false. Make them with expressions.ts.
 */
interface Node<Kind extends string> extends Part<Kind> {
  readonly type: Type;
  /** Set when the expression is constant. Then every part of it is finite, or it is a `constant` node. */
  readonly value: Value | undefined;
  /** The height of the tree, which readers keep within `limits.expressionDepth`. */
  readonly depth: number;
}

/** Of any constructible type. It may hold infinities and NaNs. */
export interface Constant extends Node<"constant"> {
  readonly value: Value;
  /** A literal's number before it was rounded to its type, which prints as the user wrote it. */
  readonly written: number | undefined;
}

export interface Reference extends Node<"variable"> {
  readonly variable: Variable;
}

export type UnaryOperator = "-" | "!" | "~";

/** On scalars and vectors; "-" never on `u32`. */
export interface Unary extends Node<"unary"> {
  readonly operator: UnaryOperator;
  readonly operand: Expression;
}

/**
 * As in WGSL. Arithmetic may mix a scalar with a vector; matrices have "+", "-" and the products; "%" truncates.
 * Comparisons go by component. "&", "|" and "^" take equal integer types, and "&" and "|" bools too. A shift's count
 * is `u32`, in the left side's shape. "&&" and "||" are lazy, on scalars.
 */
export type BinaryOperator =
  "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>" | "&&" | "||" | "==" | "!=" | "<" | "<=" | ">" | ">=";

export interface Binary extends Node<"binary"> {
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

/** A vector from one scalar, or from scalars and vectors of its scalar type; any other composite from its parts. */
export interface Construct extends Node<"construct"> {
  readonly args: readonly Expression[];
}

/** `convert` changes the scalar type of a scalar, vector or matrix. `bitcast` keeps the bits of a scalar or vector. */
export interface Cast extends Node<"convert" | "bitcast"> {
  readonly operand: Expression;
}

/** Of a vector; one lane gives a scalar. */
export interface Swizzle extends Node<"swizzle"> {
  readonly operand: Expression;
  readonly lanes: readonly number[];
}

/** Of a vector, matrix or array, by `i32` or `u32`. A constant index is in range. */
export interface Index extends Node<"index"> {
  readonly operand: Expression;
  readonly index: Expression;
}

export interface MemberAccess extends Node<"member"> {
  readonly operand: Expression;
  readonly member: number;
}

export interface BuiltinCall extends Node<"builtin"> {
  readonly name: BuiltinName;
  readonly args: readonly Expression[];
  readonly at: Span | undefined;
}

export interface Call extends Node<"call"> {
  readonly callee: FunctionDeclaration;
  readonly args: readonly Expression[];
}

/** In the order of evaluation. Integer operands are `i32` or `u32`, and `offset` and `component` are constant. */
export interface TextureOperands {
  readonly component?: Expression;
  /** `texture` and `sampler` refer straight to a handle or to a parameter. */
  readonly texture: Expression;
  readonly sampler?: Expression;
  /** Without the layer. An input attachment has none. */
  readonly coordinates?: Expression;
  readonly layer?: Expression;
  readonly compare?: Expression;
  readonly bias?: Expression;
  /** `f32` when sampling, even for depth, and otherwise an integer. */
  readonly level?: Expression;
  readonly gradientX?: Expression;
  readonly gradientY?: Expression;
  readonly offset?: Expression;
  readonly sample?: Expression;
  readonly texel?: Expression;
}

/**
 * Whatever either language can ask of a texture; a writer emulates the combinations that its own lacks. In a vertex
 * stage, "sample" has a level or gradients. A depth texture gives `f32`, but for "gather". Queries give `u32`s, and
 * "size" leaves out the layers.
 */
export interface TextureCall extends Node<"texture"> {
  readonly operation: "sample" | "gather" | "load" | "store" | "size" | "layers" | "levels" | "samples";
  readonly operands: TextureOperands;
  /** The same operands, in order. */
  readonly args: readonly Expression[];
  readonly at: Span | undefined;
}

export type Expression =
  | Constant
  | Reference
  | Unary
  | Binary
  | Construct
  | Cast
  | Swizzle
  | Index
  | MemberAccess
  | BuiltinCall
  | Call
  | TextureCall;

export type Block = readonly Statement[];

/** A `let` needs a value. */
export interface Declare extends Part<"declare"> {
  readonly variable: Variable;
  readonly value: Expression | undefined;
}

/**
 * `target` is a place: a mutable variable under any members and indices, and last perhaps a swizzle with no lane
 * twice. It is evaluated once, before `value`. With `operator`, this is `target = target operator value`.
 */
export interface Assign extends Part<"assign"> {
  readonly target: Expression;
  readonly operator: BinaryOperator | undefined;
  readonly value: Expression;
}

/** Runs an expression for its effects. */
export interface Evaluate extends Part<"evaluate"> {
  readonly value: Expression;
}

export interface If extends Part<"if"> {
  readonly condition: Expression;
  readonly then: Block;
  readonly otherwise: Block;
}

/**
 * Runs `start` once. Then, while `condition` holds: `body`; `continuing`, where `continue` goes; and a stop if
 * `breakIf` holds. The last two see nothing that `body` declares, and do not jump out. Some path leaves the loop.
 */
export interface Loop extends Part<"loop"> {
  readonly start: Block;
  readonly condition: Expression | undefined;
  readonly body: Block;
  readonly continuing: Block;
  readonly breakIf: Expression | undefined;
}

export interface Case {
  readonly values: readonly number[];
  readonly isDefault: boolean;
  readonly body: Block;
}

/** Cases do not fall through, no value comes twice, and exactly one case is the default. */
export interface Switch extends Part<"switch"> {
  readonly selector: Expression;
  readonly cases: readonly Case[];
}

export interface Return extends Part<"return"> {
  readonly value: Expression | undefined;
}

/** The module's conventions say whether `discard` ends the invocation. */
export type Jump = Part<"break" | "continue" | "discard">;

export interface Scope extends Part<"block"> {
  readonly body: Block;
}

export type Statement = Declare | Assign | Evaluate | If | Loop | Switch | Return | Jump | Scope;
