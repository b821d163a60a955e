// What the gallery holds, and what each program shows of OpenGL.

/** From `src/demos` of mesa-demos. */
export const demos = {
  gears: "lighting and flat shading",
  engine: "quadrics and sphere maps",
  fire: "fog and the alpha test",
  dinoshade: "stencil shadows",
  reflect: "a stencilled mirror",
  shadowtex: "shadow maps",
  gloss: "specular highlights",
  teapot: "textures and a spotlight",
  tunnel: "textured strips in fog",
  terrain: "a height field and water",
  ipers: "levels of detail",
  ray: "ray-traced textures",
  morph3d: "two-sided lighting",
  gearbox: "copying to a texture",
  geartrain: "display lists",
  isosurf: "vertex arrays",
  cubemap: "cube maps",
  multiarb: "multitexturing",
  projtex: "projected textures",
  texenv: "texture environments",
  spriteblast: "point sprites",
  fbotexture: "framebuffer objects",
  fslight: "GLSL",
  arbfplight: "assembly programs",
};

export const programs = { gltron: "the game: A and S turn, E boosts", ...demos };

/** These start behind a page of help, which H puts away. */
export const startingWithHelp = ["fire", "teapot", "tunnel", "terrain", "ipers", "ray"];

/** The dinosaur is black while its light passes behind it, so its picture waits for the light to come round. */
export const framesBeforePicture: Partial<Record<string, number>> = { dinoshade: 135 };
