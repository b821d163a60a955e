/* Runs one piglit test in a GLUT window, natively or in a page: host TEST.so ARGUMENT...
 * It holds piglit's utilities, so that each test is a small shared object that links in an instant. */
#include <dlfcn.h>

#include "piglit-util-gl.h"
#include "piglit-framework-gl/piglit_gl_framework.h"
#include <GL/freeglut_std.h>

extern void *glutGetProcAddress(const char *name);

static struct piglit_gl_framework framework;
static int test_argc;
static char **test_argv;

/* llvmpipe has extensions that it cannot turn off, so tests see only those that SHOWN_EXTENSIONS also names. */
static const GLubyte *get_string(GLenum name) {
  static char shown[16384];
  const char *text = ((const char *(*)(GLenum))glutGetProcAddress("glGetString"))(name);
  const char *allowed = getenv("SHOWN_EXTENSIONS");
  if (name != GL_EXTENSIONS || !allowed || !text) return (const GLubyte *)text;

  shown[0] = 0;
  for (const char **each = piglit_split_string_to_array(allowed, " "); *each; each++)
    if (piglit_is_extension_in_string(text, *each)) strcat(strcat(shown, *each), " ");
  return (const GLubyte *)shown;
}

static piglit_dispatch_function_ptr find_extension_function(const char *name) {
  return strcmp(name, "glGetString") ? glutGetProcAddress(name) : (void *)get_string;
}

static piglit_dispatch_function_ptr find_core_function(const char *name, int version) {
  return find_extension_function(name);
}

static void report_unsupported(const char *name) {
  printf("%s is not supported\n", name);
  piglit_report_result(PIGLIT_SKIP);
}

static void report_missing(const char *name) {
  printf("%s is missing\n", name);
  piglit_report_result(PIGLIT_FAIL);
}

void piglit_dispatch_default_init(piglit_dispatch_api api) {
  piglit_dispatch_init(api, find_core_function, find_extension_function, report_unsupported, report_missing);
}

static void display(void) {
  const struct piglit_gl_test_config *config = framework.test_config;
  int samples = 0;
  piglit_dispatch_default_init(PIGLIT_DISPATCH_GL);
  if (config->window_samples > 1) glGetIntegerv(GL_SAMPLES, &samples);
  if (config->window_samples > 1 && samples < config->window_samples) report_unsupported("That many samples");

  config->init(test_argc, test_argv);
  piglit_report_result(config->display());
}

static void run_test(struct piglit_gl_framework **unused, int argc, char *argv[]) {
  const struct piglit_gl_test_config *config = framework.test_config;
  const int visual = config->window_visual;
  int no_arguments = 1;
  test_argc = argc;
  test_argv = argv;
  if (!config->supports_gl_compat_version || config->supports_gl_compat_version > 21)
    report_unsupported("That version of OpenGL");

  glutInit(&no_arguments, argv);
  glutInitWindowSize(config->window_width, config->window_height);
  glutInitDisplayMode((visual & PIGLIT_GL_VISUAL_RGBA ? GLUT_ALPHA : 0) |
                      (visual & PIGLIT_GL_VISUAL_DOUBLE ? GLUT_DOUBLE : 0) |
                      (visual & PIGLIT_GL_VISUAL_ACCUM ? GLUT_ACCUM : 0) |
                      (visual & PIGLIT_GL_VISUAL_DEPTH ? GLUT_DEPTH : 0) |
                      (visual & PIGLIT_GL_VISUAL_STENCIL ? GLUT_STENCIL : 0) |
                      (config->window_samples > 1 ? GLUT_MULTISAMPLE : 0));
  glutCreateWindow("piglit");
  glutDisplayFunc(display);
  glutMainLoop();
}

static void swap_buffers(struct piglit_gl_framework *unused) { glutSwapBuffers(); }

struct piglit_gl_framework *piglit_gl_framework_factory(const struct piglit_gl_test_config *config) {
  framework = (struct piglit_gl_framework){.test_config = config, .run_test = run_test, .swap_buffers = swap_buffers};
  return &framework;
}

int main(int argc, char *argv[]) {
  void *test = dlopen(argv[1], RTLD_NOW);
  int (*test_main)(int, char **) = test ? dlsym(test, "test_main") : NULL;
  if (!test_main) return fprintf(stderr, "%s\n", dlerror()), 2;
  return test_main(argc - 1, argv + 1);
}
