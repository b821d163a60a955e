/* A context from GLFW 3, in a window that then changes its size. */
#include "scene.h"
#include <GLFW/glfw3.h>

static void *find(const char *name) { return glfwGetProcAddress(name); }

int main(void) {
  int width, height;
  glfwInit();
  GLFWwindow *window = glfwCreateWindow(50, 50, "GLFW", NULL, NULL);
  glfwMakeContextCurrent(window);
  report_buffers();
  report_pointers("found", find);
  printf("extension %d\n", glfwExtensionSupported("GL_ARB_multitexture"));
  draw_scene();
  glfwSwapBuffers(window);

  glfwSetWindowSize(window, 200, 100);
  glfwGetFramebufferSize(window, &width, &height);
  glViewport(0, 0, width, height);
  draw_scene();
  glfwSwapBuffers(window);
  spoil_back_buffer();
}
