// Says why a picture is not what its author would expect. An empty one is drawn again in simpler ways to find the cause.
import { defaultSettings, type Settings } from "../sketch.ts";
import { constantOf, feedOf } from "./attributes.ts";
import { geometries } from "./geometry.ts";
import type { SketchProgram } from "./program.ts";
import type { Renderer, Scene } from "./renderer.ts";

const wordsOf = ({ data }: ImageData) => new Uint32Array(data.buffer);
const OPAQUE_BLACK = 0xff000000;

function isSame(one: ImageData, other: ImageData) {
  const words = wordsOf(other);
  return wordsOf(one).every((word, i) => word === words[i]);
}

function inputNotes({ program, unwritten }: SketchProgram, { settings, inputs }: Scene): string[] {
  if (settings.geometry === "bitmap")
    return ["A bitmap runs no vertex shader, so each letter has one colour and one texture coordinate."];
  const constants = program.attributes.filter((attribute) => feedOf(attribute, program, inputs) === "constant");
  return [
    ...unwritten.map(
      (name) =>
        `The fragment shader needs ${name}, which the vertex shader never writes. Empty the vertex shader to get one that fits.`,
    ),
    ...constants.map(
      (attribute) =>
        `The attribute ${attribute.name} is (${constantOf(attribute).slice(0, attribute.components).join(", ")}) at every vertex.`,
    ),
  ];
}

async function whyEmpty({ draw }: Renderer, scene: Scene, backdrop: ImageData) {
  const { geometry, pointMin, pointMax, filter } = scene.settings;
  const shows = async (change: Partial<Settings>) =>
    !isSame(
      backdrop,
      await draw({ ...scene, settings: { ...defaultSettings, geometry, pointMin, pointMax, filter, ...change } }),
    );
  // Inverting changes a pixel whatever colour the shader gives it.
  if (!(await shows({ logicOp: "invert" })))
    return "Either the vertex shader puts the shape out of view or gives it no area, or the fragment shader discards every pixel. Check the attributes and uniforms.";
  return (await shows({}))
    ? "The shaders do draw, but the state hides it. Look at the blend, the logic op, the write mask and the tests, and at the alpha that the shader writes."
    : "The shaders draw the same colours as the backdrop.";
}

let lastBackdrop: { key: unknown[]; picture: ImageData } | undefined;

async function backdropOf(renderer: Renderer, scene: Scene) {
  const key = [renderer, scene.pictures, scene.settings.filter];
  if (!lastBackdrop?.key.every((part, i) => part === key[i]))
    lastBackdrop = { key, picture: await renderer.draw({ ...scene, program: undefined }) };
  return lastBackdrop.picture;
}

export async function explain(
  renderer: Renderer,
  read: SketchProgram,
  scene: Scene,
  picture: ImageData,
): Promise<string[]> {
  const notes = inputNotes(read, scene);
  const { logicOp, writeMask } = scene.settings;
  const backdrop = await backdropOf(renderer, scene);
  const [words, behind] = [wordsOf(picture), wordsOf(backdrop)];
  const drawn = words.filter((word, i) => word !== behind[i]);

  if (drawn.length === 0) notes.push(`Only the backdrop shows. ${await whyEmpty(renderer, scene, backdrop)}`);
  else if (logicOp !== "none" && writeMask.includes("a") && drawn.some((word) => word >>> 24 < 255))
    notes.push("The logic op also changes alpha, which makes pixels transparent. The write mask rgb prevents that.");
  else if (drawn.every((word) => word >>> 24 === 0))
    notes.push("Every pixel that is drawn has an alpha of 0, so it is transparent.");
  else if (drawn.every((word) => word === OPAQUE_BLACK))
    notes.push("Every pixel that is drawn is black. Check the shaders' inputs.");
  if (drawn.length > 0 && scene.settings.geometry === "points" && drawn.length <= geometries.points.count)
    notes.push("Each point is a single pixel. Raise the least point size, or write gl_PointSize.");
  return notes;
}
