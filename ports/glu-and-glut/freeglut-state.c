/* What freeglut's shapes and fonts read of the rest of freeglut, whose place unfixed's GLUT takes. */
#include <GL/freeglut.h>

#include "fg_gl2.h"

SFG_State fgState = {.Initialised = GL_TRUE};

/* With no vertex attribute named, shapes are drawn from OpenGL 1.1's arrays, and the pointers below go unused. */
static SFG_Window window = {.Window = {.attribute_v_coord = -1, .attribute_v_normal = -1, .attribute_v_texture = -1}};
SFG_Structure fgStructure = {.CurrentWindow = &window};

FGH_PFNGLGENBUFFERSPROC fghGenBuffers;
FGH_PFNGLDELETEBUFFERSPROC fghDeleteBuffers;
FGH_PFNGLBINDBUFFERPROC fghBindBuffer;
FGH_PFNGLBUFFERDATAPROC fghBufferData;
FGH_PFNGLENABLEVERTEXATTRIBARRAYPROC fghEnableVertexAttribArray;
FGH_PFNGLDISABLEVERTEXATTRIBARRAYPROC fghDisableVertexAttribArray;
FGH_PFNGLVERTEXATTRIBPOINTERPROC fghVertexAttribPointer;

void fgWarning(const char *format, ...) {
  va_list args;
  va_start(args, format);
  vfprintf(stderr, format, args);
  va_end(args);
  fputc('\n', stderr);
}

void fgError(const char *message, ...) {
  fgWarning("%s", message);
  exit(1);
}
