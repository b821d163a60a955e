/* Plain OpenGL, with no C library and no Emscripten. Each gl function is an import of the module. */
#include <GL/gl.h>

static const GLfloat base[][3] = {{-1, -0.6f, 1}, {1, -0.6f, 1}, {1, -0.6f, -1}, {-1, -0.6f, -1}};
static const GLfloat colors[][3] = {{0.9f, 0.3f, 0.2f}, {0.9f, 0.7f, 0.2f}, {0.2f, 0.7f, 0.5f}, {0.3f, 0.4f, 0.9f}};

static void pyramid(void) {
  glBegin(GL_TRIANGLE_FAN);
  glVertex3f(0, 1, 0);
  for (int i = 0; i <= 4; i++) {
    glColor3fv(colors[i % 4]);
    glVertex3fv(base[i % 4]);
  }
  glEnd();
}

__attribute__((export_name("draw"))) void draw(float seconds) {
  glClearColor(0.1f, 0.1f, 0.14f, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glFrustum(-0.48, 0.48, -0.3, 0.3, 1, 10);
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  glTranslatef(0, 0.25f, -6);
  glRotatef(20, 1, 0, 0);
  glRotatef(30 + 40 * seconds, 0, 1, 0);

  glEnable(GL_DEPTH_TEST);
  glShadeModel(GL_FLAT);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  pyramid();

  /* A larger one round it, in wide, dashed lines. */
  glScalef(1.25f, 1.25f, 1.25f);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  glEnable(GL_LINE_STIPPLE);
  glLineStipple(2, 0x0fff);
  glLineWidth(3);
  pyramid();
}
