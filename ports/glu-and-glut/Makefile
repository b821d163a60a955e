# Builds libGLU.a, and libglut-shapes.a with GLUT's shapes and fonts, for Emscripten, in the current folder:
#
#   make -j4 -f path/to/this/Makefile GLU=path/to/glu-9.0.2 FREEGLUT=path/to/freeglut-3.4.0
#
# Name only one of the two folders to build only its library.
glu_and_glut := $(dir $(lastword $(MAKEFILE_LIST)))
CFLAGS ?= -O2

libraries: $(if $(GLU),libGLU.a) $(if $(FREEGLUT),libglut-shapes.a)
	$(if $^,,$(error Set GLU or FREEGLUT to the folder of that library's source))

glu_sources := $(if $(GLU),$(shell cd $(GLU)/src && find lib* -name '*.c' -o -name '*.cc'))
# priorityq.c includes priorityq-heap.c.
glu_objects := $(patsubst %,glu/%.o,$(filter-out %/priorityq-heap.c,$(glu_sources)))
glu_folders := include src/include src/libnurbs/internals src/libnurbs/interface src/libnurbs/nurbtess

libGLU.a: $(glu_objects)
	emar rcs $@ $^
glu/%.o: $(GLU)/src/%
	mkdir -p $(@D)
	emcc $(CFLAGS) -w -Wno-register -DLIBRARYBUILD -DNDEBUG $(glu_folders:%=-I$(GLU)/%) -c $< -o $@

shapes := fg_geometry fg_teapot fg_font fg_font_data fg_stroke_roman fg_stroke_mono_roman x11/fg_glutfont_definitions_x11
# freeglut's inner header is told of a platform that it has no code for, and given a number for each of its types.
platform_types := PlatformDisplay WindowHandleType WindowContextType WindowColormapType \
  PlatformContext PlatformWindowState PlatformJoystick
shape_flags = $(CFLAGS) -w -DTARGET_HOST_SOLARIS=1 $(platform_types:%=-DSFG_%=int) -D_JS_MAX_AXES=1 -DHAVE_STDBOOL_H \
  -DHAVE_STDINT_H -Ifreeglut -I$(FREEGLUT)/include -I$(FREEGLUT)/src

libglut-shapes.a: $(shapes:%=freeglut/%.o) freeglut/state.o
	emar rcs $@ $^
freeglut/fg_version.h:
	mkdir -p freeglut/x11 && touch $@
freeglut/state.o: $(glu_and_glut)freeglut-state.c freeglut/fg_version.h
	emcc $(shape_flags) -c $< -o $@
freeglut/%.o: $(FREEGLUT)/src/%.c freeglut/fg_version.h
	emcc $(shape_flags) -c $< -o $@
