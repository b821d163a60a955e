/** Input past one of these is refused with a diagnostic. docs/limits.md lists them for users. */
export const limits = {
  /** Characters in one stage, with everything that it includes. */
  sourceLength: 4_000_000,
  /** Tokens in one stage, counting each one that a macro produces. */
  tokens: 2_000_000,
  /** Brackets, blocks, `#if`s, macro calls or types inside one another. */
  nesting: 120,
  /** Operators applied one to another, as in `a + b + c + ...`. */
  expressionDepth: 400,
  /** Functions that call one another in a chain. */
  callDepth: 100,
  /** Files that include one another in a chain. */
  includeDepth: 32,
  /** Scalars in one array or struct. */
  typeSize: 262_144,
  /** Elements and members of constants that hold an infinity or a NaN, which text must spell out at each use. */
  listedParts: 100_000,
} as const;
