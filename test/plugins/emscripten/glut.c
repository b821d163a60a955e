/* Prints each of GLUT's callbacks as it is called. Some keys make it call more of GLUT. */
#include "scene.h"
#include <GL/glut.h>
#include <stdlib.h>

extern void *glutGetProcAddress(const char *name);
extern void *glXGetProcAddressARB(const char *name);

static int idles;

static void display(void) {
  draw_scene();
  glutSwapBuffers();
  spoil_back_buffer();
  printf("display %d\n", glutGetWindow());
}

static void reshape(int width, int height) {
  glViewport(0, 0, width, height);
  printf("reshape %d %d, get %d\n", width, height, glutGet(GLUT_WINDOW_WIDTH));
}

static void idle(void) {
  if (++idles < 3) return;
  glutIdleFunc(NULL);
  printf("idled %d\n", idles);
}

static void visible(int state) {
  printf("visible %d\n", state);
  glutIdleFunc(state == GLUT_VISIBLE ? idle : NULL);
}

static void timer(int value) { printf("timer %d\n", value); }
static void key_up(unsigned char key, int x, int y) { printf("up %d\n", key); }
static void special(int key, int x, int y) { printf("special %d\n", key); }
static void mouse(int button, int state, int x, int y) { printf("mouse %d %d at %d %d\n", button, state, x, y); }
static void motion(int x, int y) { printf("drag %d %d\n", x, y); }
static void entry(int state) { printf("entry %d\n", state); }
static void menu(int value) { printf("menu %d: %d\n", glutGetMenu(), value); }

static void key(unsigned char key, int x, int y) {
  printf("key %d, modifiers %d\n", key, glutGetModifiers());
  if (key == 'r') glutReshapeWindow(120, 80);
  if (key == 'h') glutHideWindow();
  if (key == 'w') {
    glutInitDisplayMode(GLUT_DOUBLE);
    glutCreateWindow("Second");
    glutDisplayFunc(display);
    report_buffers();
  }
  if (key == 'q') {
    glutTimerFunc(0, timer, 99);
    exit(0);
  }
}

int main(int argc, char **argv) {
  glFlush();
  glutInit(&argc, argv);
  glutInitWindowSize(200, 100);
  glutInitDisplayMode(GLUT_DOUBLE | GLUT_DEPTH | GLUT_STENCIL | GLUT_MULTISAMPLE);
  glutCreateWindow("A <title>");
  report_buffers();
  report_pointers("glut", glutGetProcAddress);
  report_pointers("glx", glXGetProcAddressARB);
  printf("extensions %d %d, shaders %d, stencil %d\n", glutExtensionSupported("GL_ARB_multitexture"),
         glutExtensionSupported("GL_ARB_multi"), glutExtensionSupported("GL_ARB_shader_objects"),
         glutGet(GLUT_WINDOW_STENCIL_SIZE));

  int inner = glutCreateMenu(menu);
  glutAddMenuEntry("<b>Inner</b>", 7);
  glutCreateMenu(menu);
  glutAddMenuEntry("Outer", 5);
  glutAddSubMenu("More", inner);
  glutAttachMenu(GLUT_RIGHT_BUTTON);

  glutDisplayFunc(display);
  glutReshapeFunc(reshape);
  glutVisibilityFunc(visible);
  glutKeyboardFunc(key);
  glutKeyboardUpFunc(key_up);
  glutSpecialFunc(special);
  glutMouseFunc(mouse);
  glutMotionFunc(motion);
  glutEntryFunc(entry);
  glutTimerFunc(1, timer, 42);
  glutMainLoop();
}
