/* gladLoadGL looks for libGL.so, which a page does not have. The linker's --wrap sends its callers here instead. */
#include <glad/glad.h>

extern void *glutGetProcAddress(const char *name);

int __wrap_gladLoadGL(void) { return gladLoadGLLoader(glutGetProcAddress); }
