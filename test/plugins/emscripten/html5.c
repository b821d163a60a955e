/* A context from emscripten_webgl_create_context, in a program that sleeps through Asyncify between its calls. */
#include "scene.h"
#include <emscripten.h>
#include <emscripten/html5.h>

int main(void) {
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  attributes.stencil = attributes.explicitSwapControl = 1;
  attributes.antialias = 0;
  EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_create_context("#canvas", &attributes);
  emscripten_webgl_make_context_current(context);
  report_buffers();
  report_pointers("found", emscripten_webgl_get_proc_address);

  int width, height;
  emscripten_set_canvas_element_size("#canvas", 200, 100);
  emscripten_webgl_get_drawing_buffer_size(context, &width, &height);
  glViewport(0, 0, width, height);
  draw_scene();
  emscripten_sleep(50);
  printf("committed %d\n", emscripten_webgl_commit_frame());
  spoil_back_buffer();
  emscripten_sleep(50);
  printf("woke in %d by %d\n", width, height);
}
