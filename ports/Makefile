# Builds the gallery's programs into SITE, with their objects in the current folder. `npm run ports` runs it.
# SOURCES holds Debian's sources, DEMOS names the demos, and unfixed.stamp changes when the library does.
ports := $(dir $(lastword $(MAKEFILE_LIST)))
CFLAGS := -O1

site: $(DEMOS:%=$(SITE)/%.html) $(SITE)/gltron.html
.PRECIOUS: mesa-demos/%.o
.DELETE_ON_ERROR:

GLU := $(SOURCES)/libglu
FREEGLUT := $(SOURCES)/freeglut
include $(ports)glu-and-glut/Makefile

link = emcc $(UNFIXED_FLAGS) $(CFLAGS) -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=5MB --shell-file $(ports)shell.html
linked_with := unfixed.stamp $(ports)shell.html

# mesa-demos, unchanged.
demos := $(SOURCES)/mesa-demos/src
demo_flags := $(CFLAGS) -w -DDEMOS_DATA_DIR=\"/data/\" -I$(demos)/util -I$(demos)/glad/include
demo_utilities := $(patsubst %,mesa-demos/util/%.o,matrix readtex shaderutil showbuffer trackball) \
  mesa-demos/glad/src/glad.o
# The data files that a demo's source names.
data_of = $(foreach file,$(notdir $(wildcard $(demos)/data/*)),\
  $(if $(findstring "$(file)",$(file <$(demos)/demos/$(1).c)),--preload-file $(demos)/data/$(file)@/data/$(file)))

# Optimising this loader's thousands of lines would take a minute, and it runs once.
mesa-demos/glad/src/glad.o: demo_flags += -O0
mesa-demos/%.o: $(demos)/%.c
	mkdir -p $(@D) && emcc $(demo_flags) -c $< -o $@
mesa-demos/glad-loader.o: $(ports)demos/glad-loader.c
	mkdir -p $(@D) && emcc $(demo_flags) -c $< -o $@
libdemos.a: $(demo_utilities) mesa-demos/glad-loader.o
	emar rcs $@ $^
$(SITE)/%.html: mesa-demos/demos/%.o libdemos.a libglut-shapes.a libGLU.a $(linked_with)
	echo "Linking $*"
	$(link) $(filter %.o %.a,$^) -Wl,--wrap=gladLoadGL $(call data_of,$*) -o $@

# GLtron, with the Lua that it comes with, zlib and libpng. Only its main loop and its sound are replaced.
gltron := $(SOURCES)/gltron
replaced := %/nebu/base/system.c %/src/gltron.c
gltron_sources := $(filter-out $(replaced),$(wildcard $(addprefix $(gltron)/,lua/src/*.c lua/src/lib/*.c nebu/*/*.c src/*/*.c))) \
  $(wildcard $(SOURCES)/zlib/*.c) $(filter-out %/pngtest.c,$(wildcard $(SOURCES)/libpng1.6/png*.c))
gltron_objects := $(gltron_sources:$(SOURCES)/%.c=game/%.o) game/main-loop.o game/silence.o
# It is C of 2003, with the rules of that time for globals, prototypes and pointers.
gltron_flags := $(CFLAGS) -w -std=gnu99 -include stdio.h -sUSE_SDL=1 -Wno-implicit-function-declaration -Wno-int-conversion \
  -Wno-incompatible-function-pointer-types -DDATA_DIR=\"/gltron\" -DSNAP_DIR=\"/tmp\" -DPREF_DIR=\"/tmp\" \
  -DSEPARATOR="'/'" -DRC_NAME=\".gltronrc\" -DVERSION=\"0.70\" -DZ_HAVE_UNISTD_H -Igame -I$(SOURCES)/zlib -I$(SOURCES)/libpng1.6 \
  $(addprefix -I$(gltron)/,src/include nebu/include nebu/include/scripting lua/include lua/src)

# Its header has `const` where it does not, which compilers of that time let pass.
game/gltron/nebu/scripting/scripting.o: gltron_flags += -Dconst=
game/pnglibconf.h:
	mkdir -p game && touch game/SDL_sound.h && cp $(SOURCES)/libpng1.6/scripts/pnglibconf.h.prebuilt $@
game/%.o: $(ports)gltron/%.c game/pnglibconf.h
	emcc $(gltron_flags) -c $< -o $@
game/%.o: $(SOURCES)/%.c game/pnglibconf.h
	$(if $(filter %/lapi %/adler32 %/png %/computer,$*),echo "Compiling $(firstword $(subst /, ,$*))")
	mkdir -p $(@D) && emcc $(gltron_flags) -c $< -o $@
game/data/scripts/main.lua:
	mkdir -p game/data && cp -r $(addprefix $(gltron)/,art data music scripts) game/data
	sed '/^while 1 do/,$$d' $(gltron)/scripts/main.lua > $@
$(SITE)/gltron.html: $(gltron_objects) game/data/scripts/main.lua $(linked_with)
	echo "Linking gltron"
	$(link) $(gltron_objects) -sUSE_SDL=1 --preload-file game/data@/gltron -o $@
