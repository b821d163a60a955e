/* A GLUT program whose display callback sleeps through Asyncify, while a timer comes due. */
#include "scene.h"
#include <GL/glut.h>
#include <emscripten.h>

static void timer(int value) { printf("timer\n"); }

static void display(void) {
  glutTimerFunc(0, timer, 0);
  draw_scene();
  emscripten_sleep(100);
  glutSwapBuffers();
  spoil_back_buffer();
  printf("woke\n");
}

int main(int argc, char **argv) {
  glutInit(&argc, argv);
  glutInitDisplayMode(GLUT_DOUBLE);
  glutCreateWindow("Sleeper");
  printf("shaders %d\n", glutExtensionSupported("GL_ARB_shader_objects"));
  glutDisplayFunc(display);
  glutMainLoop();
}
