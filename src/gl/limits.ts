// The limits that are the same on every device. `glGet` reports those that OpenGL has a name for.

export const MAX_LIGHTS = 8;
export const MAX_CLIP_PLANES = 8;
/** Units with coordinates, a matrix and an environment. */
export const MAX_TEXTURE_UNITS = 8;
/** Units that a shader can sample. */
export const MAX_IMAGE_UNITS = 32;
export const MAX_VERTEX_ATTRIBS = 16;
export const MAX_PROGRAM_MATRICES = 8;
export const MAX_MATRIX_STACK_DEPTH = 64;
export const MAX_ATTRIB_STACK_DEPTH = 32;
export const MAX_NAME_STACK_DEPTH = 64;
export const MAX_LIST_NESTING = 64;
/** The most names that one `glGenLists` gives. */
export const MAX_LIST_RANGE = 1 << 20;
/** The most vertices of one draw. */
export const MAX_DRAW_COUNT = 1 << 24;
export const MAX_EVAL_ORDER = 30;
export const MAX_POINT_SIZE = 255;
export const MAX_LINE_WIDTH = 255;
