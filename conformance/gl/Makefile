# Builds piglit's tests in the current folder, each as a shared object, and the host that loads them.
# PIGLIT is the source folder, TARGET is native or wasm, and PROGRAMS is a file of the objects that each test needs.
here := $(dir $(lastword $(MAKEFILE_LIST)))
tests := $(PIGLIT)/tests

ifeq ($(TARGET),wasm)
# Starting emcc takes longer than compiling a test, so clang is called with the flags that emcc would give it.
target_flags := $(shell emcc --cflags) -fvisibility=default
link := wasm-ld-14 -shared --experimental-pic --import-memory --unresolved-symbols=ignore-all --import-undefined \
  --export=test_main --export=__wasm_call_ctors --export-dynamic
else
link := clang++-14 -shared -fuse-ld=lld
endif

flags := $(target_flags) -fPIC -w -D_GNU_SOURCE -DPIGLIT_USE_OPENGL -DPIGLIT_HAS_POSIX_CLOCK_MONOTONIC \
  -DSOURCE_DIR=\".\" -I. -I$(PIGLIT)/src -I$(tests) -I$(tests)/util
c := clang-14 $(flags) -std=gnu99
c++ := clang++-14 $(flags) -Wno-narrowing

utilities := $(addprefix util/, fdo-bitmap.c minmax-test.c piglit-dispatch.c piglit-fbo.cpp piglit-framework-gl.c \
  piglit-log.c piglit-matrix.c piglit-shader.c piglit-shader-test.c piglit-subprocess.c piglit-test-pattern.cpp \
  piglit-util.c piglit-util-gl.c piglit-util-png.c piglit-vbo.cpp piglit_ktx.c r11g11b10f.c rgb9e5.c \
  sized-internalformats.c)
host_objects := $(utilities:%=%.o) enums.o host.o
generated := config.h piglit-dispatch-gen.h $(notdir $(patsubst %.bin,%.h,$(wildcard $(tests)/shaders/*.bin)))

.SECONDARY:
.DELETE_ON_ERROR:
include $(PROGRAMS)

config.h:
	printf '#define HAVE_%s 1\n' ASPRINTF FFS STRCHRNUL STRNDUP HTOBE32 HTOLE16 HTOLE32 HTOLE64 FCNTL_H SYS_STAT_H \
	  SYS_TYPES_H SYS_TIME_H UNISTD_H ENDIAN_H LIBGEN_H > $@
piglit-dispatch-gen.h:
	/usr/bin/python3 $(tests)/util/gen_dispatch.py --out-dir .
%.h: $(tests)/shaders/%.bin
	/usr/bin/python3 $(tests)/shaders/bin2h.py $< pixel_data > $@

# Nearly all of a test's text is this header, so it is compiled once. It also renames `main` for the host to find.
test.h:
	printf '%s\n' '#include "piglit-util-gl.h"' '#define main test_main' \
	  '#ifdef __cplusplus' 'extern "C" int main(int, char **);' '#endif' > $@
c.pch: test.h $(generated)
	$(c) -x c-header $< -o $@
c++.pch: test.h $(generated)
	$(c++) -x c++-header $< -o $@

# Tests spend their time in the utilities' probes, so only those are optimised.
util/%.c.o: $(tests)/util/%.c $(generated)
	mkdir -p $(@D) && $(c) $(if $(filter piglit-util-gl,$*),-O2) -c $< -o $@
util/%.cpp.o: $(tests)/util/%.cpp $(generated)
	mkdir -p $(@D) && $(c++) -c $< -o $@
enums.o: $(generated)
	$(c) -c piglit-util-gl-enum-gen.c -o $@
host.o: $(generated)
	$(c) -c $(here)host.c -o $@
objects/%.c.o: $(tests)/%.c c.pch
	mkdir -p $(@D) && $(c) -include-pch c.pch -c $< -o $@
objects/%.cpp.o: $(tests)/%.cpp c++.pch
	mkdir -p $(@D) && $(c++) -include-pch c++.pch -c $< -o $@
%.so:
	echo "Building $* ($(TARGET))"
	$(link) $^ -o $@

host: $(host_objects)
	clang++-14 -fuse-ld=lld -rdynamic $^ -lglut -o $@

# The host exports only what some test needs, because each export costs time at every start.
exports.txt: $(programs:%=%.so)
	llvm-nm-14 --undefined-only --format=just-symbols $(objects) | grep -v '^$$\|:$$' | sort -u > needed.txt
	llvm-nm-14 --defined-only --extern-only --format=just-symbols $(objects) | sort -u | comm -23 needed.txt - | \
	  grep -v '^__\(stack_pointer\|memory_base\|table_base\|indirect_function_table\|dso_handle\)$$' > imports.txt
	sed 's/^/_/; $$a _main' imports.txt > $@
%/host.js: $(host_objects) exports.txt
	echo "Linking the host"
	em++ $(host_objects) $(UNFIXED_FLAGS) -sMAIN_MODULE=2 -sEXPORTED_FUNCTIONS=@exports.txt -sWASM_BIGINT -sASSERTIONS=0 \
	  -sDEFAULT_LIBRARY_FUNCS_TO_INCLUDE=@imports.txt \
	  -sMODULARIZE -sEXPORT_NAME=createHost -sEXPORTED_RUNTIME_METHODS=FS,ENV -sENVIRONMENT=web \
	  -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=32MB -sTOTAL_STACK=16MB -o $@
