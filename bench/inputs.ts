import { readFileSync } from "node:fs";
import { cached } from "../conformance/corpus/cache.ts";
import { unpackDebian } from "../conformance/corpus/debian.ts";
import { engineProgram } from "../conformance/corpus/shaders.ts";

export interface Input {
  name: string;
  language: "glsl" | "wgsl";
  lines: number;
  code: string;
  /** The same shader in a form that the peers accept. Making it is not timed. */
  peerCode: string;
}

/** The peers take only Vulkan's GLSL, so the uniforms, varyings and output are declared again for them. */
function legacyForPeers(code: string) {
  let [binding, location] = [0, 0];
  const slot = () => `layout(binding = ${binding++}) uniform`;
  const declare = (type: string, name: string) =>
    type === "sampler2D"
      ? `${slot()} texture2D ${name}Image; ${slot()} sampler ${name}Filter;\n#define ${name} sampler2D(${name}Image, ${name}Filter)\n`
      : `${slot()} Block${binding} { ${type} ${name}; };`;
  return code
    .replaceAll("texture2D(", "texture(")
    .replace(/^uniform (\w+) ([\w, ]+);/gm, (_, type, names) =>
      names
        .split(/, */)
        .map((name: string) => declare(type, name))
        .join(""),
    )
    .replace(/^(#version 100)?/, "#version 450\nlayout(location = 0) out vec4 finalColor;")
    .replaceAll("varying", () => `layout(location = ${location++}) in`)
    .replace("gl_FragColor", "finalColor");
}

/** naga refuses a default layout, and two unused functions that take a sampler. */
const babylonForPeers = (code: string) =>
  code.replace(/^layout\(std140[^)]*\) uniform;/gm, "").replace(/^\w+ \w+\([^)]*\bsampler2D \w+[^}]*\}/gm, "");

const linesOf = (code: string) => code.trimEnd().split("\n").length;

async function inputOf(
  name,
  language: Input["language"],
  forPeers = (code: string) => code,
  peerName = name,
): Promise<Input> {
  const [code, peerCode] = [
    (await engineProgram(name, language)).fragment,
    (await engineProgram(peerName, language)).fragment,
  ];
  return { name, language, lines: linesOf(code), code, peerCode: forPeers(peerCode) };
}

async function jellyfish(): Promise<Input> {
  const member = "./usr/share/glmark2/shaders/jellyfish.frag";
  const folder = await cached("glmark2", (into) => unpackDebian("glmark2-data", [member], 5, into));
  const code = readFileSync(`${folder}/jellyfish.frag`, "utf8");
  return { name: "glmark2/jellyfish", language: "glsl", lines: linesOf(code), code, peerCode: legacyForPeers(code) };
}

export const loadInputs = async (): Promise<Input[]> => [
  await jellyfish(),
  await inputOf("gl-transitions/fadecolor", "glsl", legacyForPeers),
  await inputOf("gl-transitions/InvertedPageCurl", "glsl", legacyForPeers),
  await inputOf("babylon/pbr-full", "glsl", babylonForPeers, "babylon-vk450/pbr-full"),
  await inputOf("pixi-filters/GodrayFilter", "wgsl"),
  await inputOf("playcanvas/huge-2", "wgsl"),
];
