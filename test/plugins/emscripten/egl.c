/* A context from EGL. The first is destroyed, and a second is made on the same canvas with other buffers. */
#include "scene.h"
#include <EGL/egl.h>

static EGLDisplay display;
static EGLSurface surface;

static void *find(const char *name) { return eglGetProcAddress(name); }

static EGLContext open_context(EGLint stencil, EGLint samples, const EGLint *version) {
  EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_DEPTH_SIZE, 16,     EGL_STENCIL_SIZE,
                     stencil,             EGL_SAMPLES,    samples,        EGL_NONE};
  EGLConfig config;
  EGLint count;
  eglChooseConfig(display, wanted, &config, 1, &count);
  surface = eglCreateWindowSurface(display, config, 0, NULL);
  EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
  if (context) eglMakeCurrent(display, surface, surface, context);
  return context;
}

int main(void) {
  display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
  eglInitialize(display, NULL, NULL);
  eglBindAPI(EGL_OPENGL_API);
  EGLContext third = open_context(0, 0, (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
  printf("refused %d, error %x\n", third == EGL_NO_CONTEXT, eglGetError());

  EGLContext first = open_context(0, 4, NULL);
  printf("first samples %d, stencil %d\n", integer(GL_SAMPLES), integer(GL_STENCIL_BITS));
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, 1, 1);
  draw_scene();
  eglDestroyContext(display, first);

  open_context(8, 0, NULL);
  report_buffers();
  report_pointers("found", find);
  draw_scene();
  eglSwapBuffers(display, surface);
  spoil_back_buffer();
}
