// What a change of state makes stale. A command calls `gl.change(bits)` before it changes anything, and the next draw
// brings up to date only what those bits name.

export const Dirty = {
  modelView: 1 << 0,
  projection: 1 << 1,
  /** Texture matrices, and the matrices of assembly programs. */
  otherMatrices: 1 << 2,
  /** The numbers of the lights and of the light model. */
  lights: 1 << 3,
  material: 1 << 4,
  /** Numbers that change seldom: texgen and clip planes, environment colours, fog, points and the depth range. */
  parameters: 1 << 5,
  /** State that decides the code of the fixed vertex stage. */
  vertexCode: 1 << 6,
  /** State that decides the code of the fixed fragment stage. */
  fragmentCode: 1 << 7,
  /** Which programs are in use. */
  program: 1 << 8,
  /** The values of a program's own uniforms and parameters. */
  uniforms: 1 << 9,
  /** Which textures are bound and enabled, their parameters, and the shape of their images. */
  textures: 1 << 10,
  /** The draw framebuffer, its attachments and its draw buffers. */
  framebuffer: 1 << 11,
  /** State that picks the pipeline: blending, tests, culling, and how primitives are rasterised. */
  pipeline: 1 << 12,
  /** Numbers that the passes read, such as the alpha reference and the line width. */
  passNumbers: 1 << 13,
  /** The viewport, the scissor and the stencil reference. */
  viewport: 1 << 14,
  /** The recorder was borrowed, so its target, bindings and dynamic state must be set again. */
  recorder: 1 << 15,
  all: (1 << 16) - 1,
} as const;
