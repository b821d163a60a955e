/* What every test program draws and reports, whichever library gave it its context. */
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdio.h>

static int integer(GLenum name) {
  GLint value = -1;
  glGetIntegerv(name, &value);
  return value;
}

static void report_buffers(void) {
  printf("version %.3s, depth %d, stencil %d, samples %d\n", glGetString(GL_VERSION), integer(GL_DEPTH_BITS),
         integer(GL_STENCIL_BITS), integer(GL_SAMPLES));
}

/* Calls through pointers with each kind of parameter and result, since wasm traps on a wrong signature. */
static void report_pointers(const char *form, void *(*find)(const char *)) {
  GLfloat color[4];
  ((void (*)(GLdouble, GLdouble, GLdouble))find("glColor3d"))(0.25, 0.5, 1);
  ((void (*)(GLenum, GLfloat, GLfloat))find("glMultiTexCoord2fARB"))(GL_TEXTURE0, 1, 2);
  ((void (*)(GLenum, GLfloat *))find("glGetFloatv"))(GL_CURRENT_COLOR, color);
  int dithers = ((GLboolean (*)(GLenum))find("glIsEnabled"))(GL_DITHER);
  printf("%s: %g %d %d %d\n", form, color[1], dithers, find("glBegin") == find("glBegin"), find("glNoSuch") != NULL);
}

/* A red quarter on blue. */
static void draw_scene(void) {
  static const GLfloat corners[] = {-1, -1, 0, -1, 0, 0, -1, 0};
  glClearColor(0, 0, 1, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  glColor3f(1, 0, 0);
  glBegin(GL_QUADS);
  for (int i = 0; i < 4; i++) glVertex2fv(corners + 2 * i);
  glEnd();
}

/* Drawn after a swap, this must never be seen. */
static void spoil_back_buffer(void) {
  glClearColor(0, 1, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}
