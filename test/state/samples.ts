export const withTarget = (target: object) => ({ targets: [{ format: "rgba8unorm", ...target }] });
export const withBlend = (blend: unknown) => withTarget({ blend });

const part = { operation: "subtract", srcFactor: "constant-alpha", dstFactor: "one-minus-src1" };

/** Has every field, in our own spelling. */
export const fullState = {
  $schema: "./state.schema.json",
  targets: [
    { format: "rgb565unorm", storedAs: "rgba8unorm", writeMask: 5, blend: { color: part, alpha: part } },
    null,
    {
      format: "rgba16float",
      blend: { mode: "hue", overlap: "disjoint", srcPremultiplied: false, dstPremultiplied: true },
    },
    { format: "r8unorm", blend: { custom: { wgsl: "fn blend() {}", glsl: "void blend() {}" } } },
  ],
  blendConstant: [0, 0.5, 1, -2],
  logicOp: "nand",
  alphaTest: { compare: "greater", reference: 0.5, bits: 8 },
  alphaToCoverage: true,
  alphaToOne: false,
  twoSidedColor: [{ front: "color", back: "backColor" }],
  pointSize: { min: -1, max: 64 },
  bitmap: { channel: "a" },
  flatShading: true,
  clipPlanes: [[1, 0, 0, 0.5]],
  polygonStipple: Array(32).fill(0xaaaaaaaa),
  lineWidth: 2.5,
  lineStipple: { factor: 2, pattern: 0x0f0f },
  lineSmooth: true,
  polygonMode: { front: "line", back: "point" },
  polygonOffset: { factor: -1, units: -2, line: true, point: false },
  polygonSmooth: false,
  edgeFlags: true,
  point: { shape: "sprite", origin: "lower-left" },
  fog: { mode: "exp2", color: [0.5, 0.5, 1], density: 0.25, start: 1, end: 9, coordinate: "distance" },
};

const bare = (fields: object) => ({ targets: [], ...fields });

/** Each is JSON, with the field at fault and the message. */
export const badStates: [unknown, string, RegExp][] = [
  [null, "", /Expected an object, but found null/],
  [[], "", /Expected an object, but found a list of 0/],
  [{}, "targets", /Expected a list of at most 8, but found nothing/],
  [{ targets: Array(9).fill(null) }, "targets", /found a list of 9/],
  [{ targets: ["rgba8unorm"] }, "targets[0]", /Expected an object, but found "rgba8unorm"/],
  [{ targets: [{}] }, "targets[0].format", /Expected the name of a colour format/],
  [bare({ alphatest: {} }), "alphatest", /no field "alphatest". Did you mean "alphaTest"/],
  [bare({ constructor: 1 }), "constructor", /no field "constructor"/],
  [JSON.parse('{ "targets": [], "__proto__": {} }'), "__proto__", /no field "__proto__"/],
  [
    withTarget({ format: "rgba8unrom" }),
    "targets[0].format",
    /"rgba8unrom" is not a colour format. Did you mean "rgba8unorm"/,
  ],
  [withTarget({ format: "depth24plus" }), "targets[0].format", /not a colour format/],
  [withTarget({ writeMask: 16 }), "targets[0].writeMask", /from 0 to 15, but found 16/],
  [withTarget({ writeMask: 1.5 }), "targets[0].writeMask", /whole number/],
  [withBlend("overlay"), "targets[0].blend", /Expected an object, but found "overlay"/],
  [withBlend({}), "targets[0].blend", /Expected "color" and "alpha", or "mode"/],
  [withBlend({ color: {} }), "targets[0].blend", /Expected "color" and "alpha"/],
  [withBlend({ color: {}, alpha: {}, overlap: "conjoint" }), "targets[0].blend", /"mode" with its options/],
  [withBlend({ mode: "hue", custom: { wgsl: "x" } }), "targets[0].blend", /"custom" alone/],
  [withBlend({ custom: { wgsl: "" } }), "targets[0].blend.custom", /"wgsl" or "glsl" text/],
  [withBlend({ mode: "ovrelay" }), "targets[0].blend.mode", /"ovrelay" is not a blend mode. Did you mean "overlay"/],
  [withBlend({ mode: "toString" }), "targets[0].blend.mode", /not a blend mode/],
  [withBlend({ mode: "hue", srcPremultiplied: 0 }), "targets[0].blend.srcPremultiplied", /true or false, but found 0/],
  [
    withBlend({ color: { srcFactor: "GL_ONE_MINUS_SRC_ALFA" }, alpha: {} }),
    "targets[0].blend.color.srcFactor",
    /Did you mean "one-minus-src-alpha"/,
  ],
  [bare({ logicOp: "nandd" }), "logicOp", /Did you mean "nand"/],
  [bare({ logicOp: null }), "logicOp", /found null/],
  [bare({ blendConstant: [0, 0, 0] }), "blendConstant", /a list of 4, but found a list of 3/],
  [bare({ blendConstant: [0, 0, "0", 0] }), "blendConstant[2]", /finite number, but found "0"/],
  [bare({ alphaTest: { compare: "less" } }), "alphaTest.reference", /found nothing/],
  [bare({ alphaTest: { compare: "greter", reference: 0 } }), "alphaTest.compare", /Did you mean "greater"/],
  [bare({ alphaTest: { compare: "less", reference: 0, bits: 17 } }), "alphaTest.bits", /from 1 to 16/],
  [bare({ twoSidedColor: "yes" }), "twoSidedColor", /true, false or a list of pairs/],
  [bare({ twoSidedColor: [{ front: "a" }] }), "twoSidedColor[0].back", /Expected a string/],
  [bare({ pointSize: { mn: 1 } }), "pointSize.mn", /Did you mean "min"/],
  [bare({ bitmap: { channel: "g" } }), "bitmap.channel", /not a bitmap channel/],
  [bare({ clipPlanes: Array(9).fill([0, 0, 0, 0]) }), "clipPlanes", /at most 8/],
  [bare({ polygonStipple: [1] }), "polygonStipple", /a list of 32/],
  [bare({ polygonStipple: Array(32).fill(2 ** 32) }), "polygonStipple[0]", /whole number/],
];
