import type { Random } from "./random.ts";

/** Splits text into words, numbers, operators and blanks, which join to give it back. */
export const split = (text: string) => text.match(/\s+|\.?\d[\w.]*|\w+|[-+*/%<>=!&|^]+|[^]/g) ?? [];

const list = (text: string) => text.split(/\s+/);

const numbers =
  list(`0 1 -1 2 4 8 32 33 255 65536 2147483647 2147483648 4294967295 4294967296 99999999999999999999 0u 1u
  32u 1i 0x80000000 0x 08 0.0 -0.0 1.0 1e38 3.5e38 1e-46 1e999 1e 1f 1h 65520.0 0x1p127 1.0lf`);

const operators = list(
  "+ - * / % << >> < > <= >= == != & | ^ && || ^^ ! ~ = += *= %= <<= ++ -- -> , ? : . ; ( ) [ ] { }",
);

const words =
  list(`const var let fn override alias struct uniform in out inout varying attribute flat invariant centroid
  highp layout if else for while do loop continuing switch case default break continue return discard true false void
  main f16 f32 i32 u32 bool float int uint vec2 vec3 vec4 mat2 mat4 mat2x2 array atomic ptr sampler sampler2D function
  private storage read_write position location builtin length gl_Position gl_FragColor gl_FragData gl_ClipDistance
  defined __LINE__ __VERSION__ _ constructor __proto__ target filter input output sample größe x xy xyzw r st`);

const oddities = [
  ...list(
    `/* */ // \\ # ## @ " ' $ \0 é 🎨 \uD800 #define #if #ifdef #else #endif #undef #line #version #extension #include`,
  ),
  ...["\n", "\r", "\\\n", "\uFEFF", "\u2028", "[2]", "[]", "()", ".x", ".xx"],
];

const kindOf = (token: string) => (/^\.?\d/.test(token) ? numbers : /^\w/.test(token) ? words : operators);

type Mutation = (tokens: string[], at: number, random: Random) => void;

function lineAround(tokens: string[], at: number) {
  let [start, end] = [at, at];
  while (start > 0 && !tokens[start].includes("\n")) start--;
  while (end < tokens.length && !tokens[end].includes("\n")) end++;
  return [start, end];
}

function rename(tokens: string[], old: string, name: string) {
  for (let i = tokens.indexOf(old); i >= 0; i = tokens.indexOf(old, i + 1)) tokens[i] = name;
}

const mutations: Mutation[] = [
  (tokens, at) => tokens.splice(at, 1),
  (tokens, at, random) => tokens.splice(at, 1 + random.below(8)),
  (tokens, at, random) => (tokens[at] = random.pick(kindOf(tokens[at]))),
  (tokens, at, random) => (tokens[at] = random.pick(tokens.filter((token) => kindOf(token) === kindOf(tokens[at])))),
  (tokens, at, random) => tokens.splice(at, 0, random.pick(random.pick([numbers, operators, words, oddities])), " "),
  (tokens, at, random) => rename(tokens, tokens[at], random.pick(kindOf(tokens[at]))),
  // Copies a run of tokens, or a line.
  (tokens, at, random) => tokens.splice(random.below(tokens.length), 0, ...tokens.slice(at, at + 1 + random.below(12))),
  (tokens, at, random) => {
    const [to] = lineAround(tokens, random.below(tokens.length));
    tokens.splice(to, 0, ...tokens.slice(...lineAround(tokens, at)));
  },
  (tokens, at, random) =>
    tokens.splice(random.chance(0.2) ? at : lineAround(tokens, at)[0], random.chance(0.2) ? Infinity : 2),
];

/** Any one of a group can often stand for another. */
const groups = [
  /^[-+*/%]$/,
  /^([<>]=?|[=!]=)$/,
  /^\d+[.e]\d+$/,
  /^\d+$/,
  /^\d+u$/,
  /^v\d+$/,
  /^(break|continue|discard|return)$/,
];
const alternatives = [...numbers, ...operators, ...words];

/** These leave a shader valid more often, so that more mutants get as far as a writer. */
const gentleMutations: Mutation[] = [
  (tokens, at, random) => {
    const position = tokens.findIndex((token, i) => i >= at && groups.some((group) => group.test(token)));
    const group = groups.find((candidate) => candidate.test(tokens[position]));
    if (group) tokens[position] = random.pick([...alternatives, ...tokens].filter((token) => group.test(token)));
  },
  (tokens, at) => {
    const [start, end] = lineAround(tokens, at);
    tokens.splice(start, end - start);
  },
  // Gives a name that the shader declares one that is special in some language.
  (tokens, _, random) => {
    const old = random.pick(tokens.filter((token) => /^(v\d|[a-z]+_[a-zA-Z]\d*$|Record|image)/.test(token)));
    rename(tokens, old, random.pick(words));
  },
];

/** The text of `original` with one to three changes. */
export function mutate(original: readonly string[], random: Random) {
  const tokens = [...original];
  const choices = random.chance(0.3) ? gentleMutations : mutations;
  for (let count = random.pick([1, 1, 2, 3]); count > 0 && tokens.length > 0; count--) {
    let at = random.below(tokens.length);
    if (!tokens[at].trim() && at > 0) at--;
    random.pick(choices)(tokens, at, random);
  }
  return tokens.join("");
}
