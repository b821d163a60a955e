import { calls, operators, type Grammar, type Rules } from "./generate.ts";

const scalars = { f: ["float", ""], i: ["int", "i"], u: ["uint", "u"], b: ["bool", "b"] };

const typeNames: Record<string, string> = Object.fromEntries([
  ...Object.entries(scalars).flatMap(([code, [name, prefix]]) => [
    [`${code}1`, name],
    ...[2, 3, 4].map((size) => [code + size, `${prefix}vec${size}`]),
  ]),
  ...Object.entries({ m22: "mat2", m33: "mat3", m23: "mat2x3", m32: "mat3x2", A: "vec2[3]", R: "Record" }),
]);

/** What every version from 1.20 has. */
const common = {
  literals: [
    [/f1/, "0.0", "1.0", ".5", "-2.25", "3.", "1e-3", "1e30"],
    [/i1/, "0", "1", "2", "-3", "017", "0x7fffffff"],
    [/b1/, "true", "false"],
    [/[fiubm][234]/, "$type(T)($S)"],
    [/^[fiub]2/, "$type(T)($S, $S)"],
    [/A/, "vec2[3]($f2, $f2, $f2)"],
    [/R/, "Record($f1, $i3, $b1, $m22)"],
  ],
  operations: [
    [/./, "k_$code(T)", "SAME($T)"],
    [/^[^A]/, "($b1 ? $T : $T)"],
    [/^[fium]/, ...operators("+ - /", "$T", "$T"), "($S * $T)", "($T / $S)", "(-($T))"],
    [/^[fiub]/, "$type(T)($F)", "$type(T)($I)", "$type(T)($B)", "$type(T)($f4)"],
    [/^f/, ...calls("sin atan exp2 log sqrt inversesqrt fract floor abs sign normalize acos", "$T"), "($T * $T)"],
    [/^f/, ...calls("pow step atan mod min reflect", "$T, $T"), ...calls("mod max", "$T, $S"), "$f4.$lanes(T)"],
    [/^f/, ...calls("mix smoothstep clamp faceforward", "$T, $T, $T"), ...calls("mix refract", "$T, $T, $S")],
    [/^f/, "clamp($T, $S, $S)", "smoothstep($S, $S, $T)", "step($S, $T)"],
    [/b[234]/, ...calls("lessThan equal", "$F, $F"), "greaterThanEqual($I, $I)", "notEqual($T, $T)", "not($T)"],
    [/b1/, ...operators("&& || ^^", "$T", "$T"), "(!$T)", "($f1 < $f1)", "($i1 >= $i1)", "all($b3)", "any($b2)"],
    [/b1/, ...["f3", "m23", "A", "R"].map((type) => `($${type} == $${type})`), "$R.on"],
    [/f1/, "dot($f3, $f3)", "length($f2)", "distance($T, $T)", "$f3[$i1]", "$R.x"],
    [/i1/, "$i4.z", "g_A.length()"],
    [/f2/, "$A[$i1]", "($f3 * $m23)", "($m32 * $f3)", "$m22[$i1]"],
    [/f3/, "cross($T, $T)", "vec3($f2, $i1)", "($m33 * $T)"],
    [/f4/, "vec4($f2, $f3)", "vec4($m22)"],
    [/^m/, "transpose($N)", "matrixCompMult($T, $T)", "outerProduct($V, $W)", "$type(T)($m32)"],
    [/m2/, "$type(T)($V, $V)", "($T * $m22)"],
    [/[AR]/, "($T)"],
  ],
  reads: [
    [
      /./,
      "g_$code(T)",
      "given_$code(T)",
      "given_$code(T)",
      "call_$code(T)($T)",
      "change_$code(T)($place(T), $place(f1))",
    ],
    [/./, "($place(T) = $T)"],
    [/^[^A]/, "($i1, $T)"],
    [/^[fium]/, "($place(T)++)", "(--$place(T))", "($place(T) *= $S)"],
    [/^f/, "input_$code(T)"],
  ],
  statements: [
    [/./, "$type(T) $var(T) = $T;", "$type(T) $var(T);", "const $type(T) $let(T) = $const(T);"],
    [/./, "$place(T) = $T;", "$T;", "if ($b1) {$block}", "if ($b1) $place(T) = $T; else {$block}"],
    [/./, "while ($b1) {$loop}", "do {$loop} while ($b1);", "for (int $var(i1) = 0; $last < $i1; $last++, $T) {$loop}"],
    [/./, "#if defined(SAME) && 2 > 1\n{$block}\n#else\nnever\n#endif"],
    [/^[fium]/, "$place(T) += $T;", "$place(T) /= $S;"],
    [/^[fiub][234]/, "$place(T).y = $S;", "$place(T)[$i1] = $S;"],
    [/^f/, "$place(f4).$lanes(T) *= $T;", "change_$code(T)($place(f4).$lanes(T), $place(A)[$i1].y);"],
    [/^m/, "$place(T)[$i1] += $V;", "$place(T)[1][$i1] = $S;"],
    [/A/, "$place(T)[$i1].yx = $f2;"],
    [/R/, "$place(T).n.z--;"],
  ],
  fragmentStatements: [[/./, "if ($b1) discard;"]],
  loopStatements: [[/./, "if ($b1) break;", "if ($b1) continue;", "continue;"]],
} satisfies Record<string, Rules>;

const declarations = {
  SAME: "#define SAME(x) (x)",
  Record: "struct Record { float x; ivec3 n; bool on; mat2 m; };",
  g: "$type(T) g_$code(T) = $const(T);",
  k: "const $type(T) k_$code(T) = $const(T);",
  given: "uniform $type(T) given_$code(T);",
  image: "uniform sampler2D image;",
  cube: "uniform samplerCube cube;",
  call: "$type(T) call_$code(T)($type(T) $var(T)) {\nif ($b1) return $last;$block return $T;\n}",
  change: "$type(T) change_$code(T)(inout $type(T) a, out float b) {\nb = $f1;\na = $T;\nreturn a;\n}",
};

export const legacyGlslGrammar: Grammar = {
  language: "glsl",
  ...common,
  typeNames: Object.fromEntries(Object.entries(typeNames).filter(([code]) => code[0] !== "u")),
  operations: [...common.operations, [/^f/, "($T + $I)"]],
  reads: [
    ...common.reads,
    [/f4/, "gl_Color", "gl_LightSource[$i1].diffuse", "(gl_ModelViewMatrix * $T)", "texture2D(image, $f2)"],
    [/f4/, "texture2DProj(image, $f4)", "textureCube(cube, $f3)", "shadow2D(shadow, $f3)", "texture1D(line, $f1)"],
  ],
  fragmentReads: [
    [/^f/, "dFdx($T)", "fwidth($T)"],
    [/f4/, "gl_FragCoord", "gl_TexCoord[1]", "texture2D(image, $f2, $f1)"],
  ],
  declarations: {
    ...declarations,
    input: "varying $type(T) input_$code(T);",
    shadow: "uniform sampler2DShadow shadow;",
    line: "uniform sampler1D line;",
  },
  headers: ["#version 120"],
  entryPoints: {
    vertex: ["void main() {$block gl_Position = ftransform() + $f4;\ngl_FrontColor = $f4;\ngl_PointSize = $f1;\n}"],
    fragment: [
      "void main() {$block gl_FragColor = $f4;\n}",
      "void main() {$block gl_FragData[0].$lanes(T) = $T;\ngl_FragDepth = $f1;\n}",
    ],
  },
};

export const modernGlslGrammar: Grammar = {
  language: "glsl",
  ...common,
  typeNames,
  literals: [...common.literals, [/u1/, "0u", "1u", "2U", "33u", "0xffffffffu"]],
  operations: [
    ...common.operations,
    [/^[iu]/, ...operators("& | ^ % *", "$T", "$T"), "($T << $U)", "($T >> $i1)", "($T & $S)", "(~$T)"],
    [/^[iu]/, "min($T, $S)", "clamp($T, $T, $T)", "$type(T)($U)"],
    [/^i/, "abs($T)", "sign($T)"],
    [/^f/, ...calls("round roundEven trunc tanh", "$T"), "mix($T, $T, $B)"],
    [/^b/, "isnan($F)", "isinf($F)"],
    [/f1/, "determinant($m33)"],
    [/m22|m33/, "inverse($T)"],
  ],
  reads: [
    ...common.reads,
    [/./, "block_$code(T).value"],
    [/^f/, "modf($T, $place(T))", "uintBitsToFloat($place(U))"],
    [/^i/, "floatBitsToInt($place(F))"],
    [/f1/, "textureLod(shadow, $f3, $f1)"],
    [/i2/, "textureSize(image, $i1)"],
    [/i4/, "texelFetch(layers, $i3, $i1)"],
    [/f4/, "texture(image, $f2)", "textureProjLod(image, $f3, $f1)", "textureGrad(cube, $f3, $f3, $f3)"],
    [/f4/, "textureLodOffset(image, $f2, $f1, ivec2(1, -2))", "fetch(image, $f2)"],
  ],
  fragmentReads: [
    [/^f/, "dFdy($T)", "fwidth($T)"],
    [/b1/, "gl_FrontFacing"],
    [/f2/, "gl_PointCoord"],
    [/f4/, "gl_FragCoord", "texture(cube, $f3, $f1)"],
  ],
  statements: [
    ...common.statements,
    [/./, "switch ($i1) { case 0: {$block} case -2: if ($b1) break; default: {$block} break; case 5: $T; }"],
    [/^[iu]/, "$place(T) <<= $U;", "$place(T) %= $T;"],
  ],
  declarations: {
    ...declarations,
    input: "in $type(T) input_$code(T);",
    block: "layout(std140, row_major) uniform Block$serial { bool before; $type(T) value; } block_$code(T);",
    shadow: "uniform highp sampler2DShadow shadow;",
    layers: "uniform highp isampler2DArray layers;",
    fetch: "vec4 fetch(sampler2D source, vec2 at) { return texture(source, at); }",
    result: "out vec4 result;",
  },
  headers: ["#version 300 es\nprecision highp float;", "#version 330"],
  entryPoints: {
    vertex: [
      "void main() {$block gl_Position = $f4;\nresult = vec4(gl_VertexID);\n}",
      "flat out $type(I) count[2];\nvoid main() {$block gl_Position.$lanes(T) = $T;\ncount[$i1] = $I;\n}",
    ],
    fragment: [
      "void main() {$block result = $f4;\n}",
      "void main() {$block result.$lanes(T) = $T;\ngl_FragDepth = $f1;\n}",
    ],
  },
};
