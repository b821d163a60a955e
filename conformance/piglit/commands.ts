import type { Topology } from "../../src/draw/primitives.ts";
import type { Machine } from "./machine.ts";
import { parseValue } from "./parse.ts";
import { textures } from "./textures.ts";

type Command = (machine: Machine, words: string[]) => unknown;

const numbers = (words: string[]) => words.map((word) => parseValue(word, "float"));

const topologies: Record<string, Topology> = {
  GL_POINTS: "point-list",
  GL_LINES: "line-list",
  GL_TRIANGLES: "triangle-list",
  GL_TRIANGLE_STRIP: "triangle-strip",
  GL_TRIANGLE_FAN: "triangle-fan",
  GL_QUADS: "quad-list",
};

/** By the words that start the line. The longest match is the one that is meant. */
const commands: Record<string, Command> = {
  clear: (machine) => machine.clear(),
  "clear color": (machine, words) => (machine.clearColor = numbers(words)),
  color: (machine, words) => (machine.color = numbers(words)),
  tolerance: (machine, words) => (machine.tolerance = numbers(words)),
  enable: (machine, [name]) => machine.enabled.add(name),
  disable: (machine, [name]) => machine.enabled.delete(name),
  "shade model": (machine, [model]) => (machine.flatShading = model === "flat"),
  "clip plane"(machine, [index, ...plane]) {
    machine.clipPlanes[Number(index)] = numbers(plane);
    machine.setBuiltIn(`gl_ClipPlane[${index}]`, numbers(plane));
  },
  light(machine, [index, parameter, , ...values]) {
    machine.setBuiltIn(`gl_LightSource[${index}].${parameter.slice("GL_".length).toLowerCase()}`, numbers(values));
  },
  ortho(machine, words) {
    const [width, height] = machine.test.size;
    setProjection(machine, ortho(words.length > 0 ? numbers(words) : [0, width, 0, height]));
  },
  frustum: (machine, words) => setProjection(machine, frustum(numbers(words))),
  uniform(machine, [type, name, ...values]) {
    // Missing values are zeros.
    const [columns = 1, rows = type.startsWith("mat") ? columns : 1] = type.match(/\d/g)?.map(Number) ?? [];
    const value = Array.from({ length: columns * rows }, (_, index) => parseValue(values[index] ?? "0", type));
    machine.setUniform(name, value);
  },
  ...Object.fromEntries(Object.keys(textures).map((kind) => [`texture ${kind}`, bindTexture(kind)])),
  texparameter(machine, [, parameter, value]) {
    const texture = machine.textures.get(machine.activeUnit)!;
    texture.sampler = { ...texture.sampler, ...samplerSetting(parameter, value) };
  },

  "draw rect": (machine, words) => machine.drawRectangle(numbers(words)),
  "draw rect tex": (machine, words) => machine.drawRectangle(numbers(words), numbers(words).slice(4)),
  "draw rect ortho"(machine, words) {
    const [x, y, width, height] = numbers(words).map((pixels, index) => (2 * pixels) / machine.test.size[index % 2]);
    machine.drawRectangle([x - 1, y - 1, width, height]);
  },
  "draw arrays"(machine, [mode, first, count]) {
    machine.draw(topologies[mode], machine.test.vertexData, Number(first), Number(count));
  },

  probe: (machine, [channels, x, y, ...color]) => probe(machine, numbers([x, y, "1", "1"]), channels, color),
  "probe rect": (machine, [channels, ...words]) => probe(machine, numbers(words), channels, words.slice(4)),
  "probe all": (machine, [channels, ...color]) => probe(machine, [0, 0, ...machine.test.size], channels, color),
  "relative probe"(machine, [channels, x, y, ...color]) {
    const { size } = machine.test;
    const pixel = (share: number, axis: number) =>
      Math.min(Math.floor(Math.fround(share * size[axis])), size[axis] - 1);
    return probe(machine, [...numbers([x, y]).map(pixel), 1, 1], channels, color);
  },

  // The program has linked by now. A hint binds no driver, and piglit lets a probe that only warns pass.
  "link success": () => {},
  hint: () => {},
  "probe warn": () => {},
};

export async function execute(machine: Machine, line: string) {
  const words = line.split(" ");
  const length = [3, 2, 1].find((count) => Object.hasOwn(commands, words.slice(0, count).join(" ")));
  if (!length) throw new Error(`The runner has no such command.\n${line}`);
  await commands[words.slice(0, length).join(" ")](machine, words.slice(length));
}

function probe(machine: Machine, rectangle: number[], channels: string, color: string[]) {
  return machine.probe(rectangle, numbers(color).slice(0, channels.length));
}

function bindTexture(kind: string): Command {
  return (machine, [unit, ...words]) => {
    machine.activeUnit = Number(unit);
    machine.textures.set(machine.activeUnit, textures[kind](numbers(words)));
  };
}

function samplerSetting(parameter: string, value: string): GPUSamplerDescriptor {
  const [filter, , mipmapFilter] = value.split("_") as GPUFilterMode[];
  if (parameter === "min") return { minFilter: filter, mipmapFilter, lodMaxClamp: mipmapFilter ? 32 : 0 };
  if (parameter === "mag") return { magFilter: filter };
  if (parameter === "compare_func") return { compare: value as GPUCompareFunction };
  // Both of these modes put the result in red, and `luminance` is OpenGL's default.
  if (parameter === "depth_mode" && (value === "luminance" || value === "red")) return {};
  throw new Error(`The runner has no such texture parameter.\n${parameter} ${value}`);
}

/** No command changes the model-view matrix from the identity. */
function setProjection(machine: Machine, columns: number[][]) {
  machine.setBuiltIn("gl_ProjectionMatrix", columns.flat());
  machine.setBuiltIn("gl_ModelViewProjectionMatrix", columns.flat());
}

function ortho([left, right, bottom, top]: number[]) {
  const [width, height] = [right - left, top - bottom];
  return [
    [2 / width, 0, 0, 0],
    [0, 2 / height, 0, 0],
    [0, 0, -1, 0],
    [-(right + left) / width, -(top + bottom) / height, 0, 1],
  ];
}

function frustum([left, right, bottom, top, near, far]: number[]) {
  const [width, height, depth] = [right - left, top - bottom, far - near];
  return [
    [(2 * near) / width, 0, 0, 0],
    [0, (2 * near) / height, 0, 0],
    [(right + left) / width, (top + bottom) / height, -(far + near) / depth, -1],
    [0, 0, (-2 * far * near) / depth, 0],
  ];
}
