/* A context from SDL 1 or SDL2. It grows the memory between two draws from one client array. */
#include "scene.h"
#include <SDL.h>
#include <stdlib.h>

int main(void) {
  SDL_Init(SDL_INIT_VIDEO);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 16);
  SDL_GL_SetAttribute(SDL_GL_STENCIL_SIZE, 8);
#if SDL_MAJOR_VERSION == 2
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_COMPATIBILITY);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 2);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 1);
  SDL_Window *window = SDL_CreateWindow("SDL2", 0, 0, 200, 100, SDL_WINDOW_OPENGL | SDL_WINDOW_ALLOW_HIGHDPI);
  if (!SDL_GL_CreateContext(window)) printf("%s\n", SDL_GetError());
#define swap() SDL_GL_SwapWindow(window)
#else
  SDL_SetVideoMode(200, 100, 0, SDL_OPENGL);
#define swap() SDL_GL_SwapBuffers()
#endif
  report_buffers();
  report_pointers("found", SDL_GL_GetProcAddress);

  GLfloat corners[] = {-1, -1, 0, -1, 0, 0, -1, 0};
  glEnableClientState(GL_VERTEX_ARRAY);
  glVertexPointer(2, GL_FLOAT, 0, corners);
  glDrawArrays(GL_QUADS, 0, 4);
  GLubyte *far = (GLubyte *)malloc(64 << 20) + (63 << 20);
  glClearColor(0, 0, 1, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  glColor3f(1, 0, 0);
  glDrawArrays(GL_QUADS, 0, 4);
  glReadPixels(1, 1, 1, 1, GL_RGB, GL_UNSIGNED_BYTE, far);
  printf("read %d %d %d\n", far[0], far[1], far[2]);
  swap();
  spoil_back_buffer();
}
