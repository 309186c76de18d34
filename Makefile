# make deps run       installs missing packages, builds isco and opens its window
# make deps test      does the same, but runs the tests; tests/tests.mk lists the other checks
# make deps windows   cross-compiles isco.exe on Debian
# make V=1            shows the commands

VERSION = 3.0
PREFIX  = /usr/local
SYSTEM := $(patsubst MINGW%,Windows,$(shell uname -s))

# Options. libdeflate is used if it is installed, or about to be.
GL       = $(if $(filter Darwin,$(SYSTEM)),0,1)
VULKAN   = 1
EXR      = 0
DEFLATE := $(if $(filter deps,$(MAKECMDGOALS))$(wildcard $(shell $(CC) -print-file-name=libdeflate.a)),1,0)
UNITY    = 0
FONT     = /usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf
PYTHON   = /usr/bin/python3

# Objects go in BUILD. Shaders, the font and the OpenGL loader go in GENERATED, which builds with other compilers
# or sanitizers share.
BIN       = isco
BUILD     = build
GENERATED = $(BUILD)

CFLAGS   = -O2
CXXFLAGS = -O2
WARNINGS = -Wall -Wextra -Wshadow -Wold-style-cast -Wno-missing-field-initializers
COMPILE  = -std=c++20 -I. -Isrc -I$(BUILD) -isystem $(GENERATED)/glad/include $(HEADERS) -DVERSION='"$(VERSION)"' \
           -DWITH_GL=$(GL) -DWITH_VULKAN=$(VULKAN) -DWITH_EXR=$(EXR) -DWITH_DEFLATE=$(DEFLATE) \
           -DPRINTF_DIALECT=$(PRINTF) -DCGLM_USE_ANONYMOUS_STRUCT=1 $(WARNINGS) $(CPPFLAGS) $(CXXFLAGS)
PRINTF   = printf
LIBS     = -lglfw -ldl -pthread

PACKAGES = g++ python3 pkg-config libglfw3-dev libcglm-dev libstb-dev fonts-dejavu-core
UNUSED   = src/os_windows%
SOURCES  = $(filter-out $(UNUSED),$(wildcard src/*.cpp))
SHADERS  = $(wildcard shaders/*.comp shaders/*.vert shaders/*.frag)
EMBEDDED = assets/materials.txt assets/stars.csv $(sort $(wildcard assets/demos/*.scene)) $(GENERATED)/assets/font.ttf
EMBEDDED += $(sort $(patsubst %,$(GENERATED)/%.info,$(basename $(SHADERS))))

ifeq ($(SYSTEM),Windows)
BIN      = isco.exe
PRINTF   = gnu_printf
UNUSED   = src/os_posix%
LIBS     = -static -lglfw3 -lgdi32 -pthread
FONT     = $(MINGW_PREFIX)/share/fonts/TTF/DejaVuSansMono.ttf
PYTHON   = python
ADVICE   = pacboy -S make: gcc glfw cglm stb python-glad ttf-dejavu vulkan-headers vulkan-volk glslang spirv-tools
else ifeq ($(SYSTEM),Darwin)
BREW    := $(shell brew --prefix)
HEADERS  = -isystem $(BREW)/include
LIBS     = -L$(BREW)/lib -Wl,-rpath,$(BREW)/lib -lglfw
FONT     = $(HOME)/Library/Fonts/DejaVuSansMono.ttf
ADVICE   = brew install glfw cglm glslang spirv-tools molten-vk vulkan-headers vulkan-loader vulkan-volk font-dejavu, \
           and put the stb headers in $(BREW)/include/stb
else
ADVICE   = install what Debian calls $(PACKAGES)
EGL      = $(BUILD)/egl.o
endif

ifeq ($(GL),1)
PACKAGES += python3-glad libegl1 libgl1 libgl1-mesa-dri
EMBEDDED += $(SHADERS:%=$(GENERATED)/%.gl.gz)
LOADERS  += $(BUILD)/gl.o $(EGL)
GLAD      = $(GENERATED)/glad/generated
else
UNUSED   += src/gpu_gl% src/%_gl.cpp
endif

ifeq ($(VULKAN),1)
PACKAGES += libvulkan-dev libvulkan-volk-dev glslang-tools spirv-tools mesa-vulkan-drivers
EMBEDDED += $(SHADERS:%=$(GENERATED)/%.spv.gz)
LOADERS  += $(BUILD)/volk.o
else
UNUSED   += src/gpu_vk%
endif

ifeq ($(EXR),1)
PACKAGES += libopenexr-dev
COMPILE  += $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags-only-I OpenEXR))
LIBS     += $(shell pkg-config --silence-errors --libs OpenEXR)
endif

# libdeflate is linked statically, so that the binary runs on machines without it.
ifeq ($(DEFLATE),1)
PACKAGES += libdeflate-dev
LIBS     += $(if $(filter Darwin,$(SYSTEM)),$(BREW)/lib/libdeflate.a,-l:libdeflate.a)
endif

# UNITY=1 compiles each of these layers as one file, so a whole build is faster and a small change slower.
# clang-tidy's analyser looks into the includes of a file only if it is named UnifiedSource.
LAYERS   = cmd image render scene ui os
SEPARATE = %_main.cpp %_stb.cpp %_config.cpp
UNIFIED  = $(filter-out $(SEPARATE),$(filter $(foreach layer,$(LAYERS),src/$(layer)%),$(SOURCES)))
UNITS    = $(LAYERS:%=$(BUILD)/UnifiedSource_%.cpp) $(filter-out $(UNIFIED),$(SOURCES))
COMPILED = $(if $(filter 1,$(UNITY)),$(UNITS:$(BUILD)/%=%),$(SOURCES))
OBJECTS  = $(COMPILED:%.cpp=$(BUILD)/%.o) $(BUILD)/config_values.o $(LOADERS) $(BUILD)/embedded.o

# Use every core, unless this is a recursive make or `clean` must finish first. A -j on the command line wins.
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(or $(shell nproc 2>/dev/null),4)
endif

# Prints a short line for the target in place of its command.
SAY = $(if $(filter 1,$(V)),,@echo '  $1' $(patsubst $(BUILD)/%,%,$@);)

# Moves $@.new to $@ only if they differ, so that nothing is rebuilt without need.
REPLACE_IF_CHANGED = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

.DELETE_ON_ERROR:
.PHONY: all deps run install uninstall dist clean FORCE

all: $(BIN)

$(BIN): $(OBJECTS)
	$(call SAY,link) $(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

# Every object depends on this record of the options. It waits for `deps`, which makes `make deps run` safe in parallel.
OPTIONS = $(BUILD)/options
$(OPTIONS): FORCE | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(BUILD)/src $(BUILD)/shaders $(BUILD)/assets $(BUILD)/tests
	@echo $(CXX) $(COMPILE) $(LIBS) $(FONT) >$@.new; $(REPLACE_IF_CHANGED)

# Nearly every file needs the names in config.h, but few need the values. So the names are copied to two headers,
# which an edit to a default, a key or a colour leaves unchanged. The `const` values get an object of their own.
CONFIG_HEADERS = $(BUILD)/config_fields.h $(BUILD)/config_constants.h
$(BUILD)/config_fields.h: config.h | $(OPTIONS)
	@sed -n 's/^\([A-Z_]*\) *(\([A-Za-z0-9_]*\) *[,)].*/\1(\2)/p' $< >$@.new; $(REPLACE_IF_CHANGED)

$(BUILD)/config_constants.h: config.h | $(OPTIONS)
	@{ echo '#pragma once'; sed -n -e 's/^\(constexpr [^;]*;\).*/\1/p' -e 's/^\(const [^=]*[^= ]\) *=.*/extern \1;/p' $<; } \
		>$@.new; $(REPLACE_IF_CHANGED)

$(BUILD)/config_values.o: config.h $(BUILD)/config_constants.h $(OPTIONS)
	$(call SAY,compile) sed 's/^constexpr .*;.*//' $< | $(CXX) $(COMPILE) -include config_constants.h -x c++ -c -o $@ -

# The standard headers are precompiled.
STANDARD = algorithm array atomic bit charconv chrono cmath condition_variable cstring deque filesystem functional \
           future map memory mutex numbers numeric optional set span string thread vector
$(BUILD)/standard.h.gch: $(OPTIONS)
	@printf '#include <%s>\n' $(STANDARD) >$(@:.gch=)
	$(call SAY,compile) $(CXX) $(COMPILE) -x c++-header -o $@ $(@:.gch=)

COMPILE_FILE = $(CXX) $(COMPILE) -include $(BUILD)/standard.h -MMD -MP -c -o $@ $<
$(BUILD)/%.o: %.cpp $(BUILD)/standard.h.gch | $(GLAD) $(CONFIG_HEADERS)
	$(call SAY,compile) $(COMPILE_FILE)

$(BUILD)/%.o: $(BUILD)/%.cpp $(BUILD)/standard.h.gch | $(GLAD) $(CONFIG_HEADERS)
	$(call SAY,compile) $(COMPILE_FILE)

$(LAYERS:%=$(BUILD)/UnifiedSource_%.cpp): $(BUILD)/UnifiedSource_%.cpp: FORCE | $(OPTIONS)
	@printf '#include "%s" // NOLINT(bugprone-suspicious-include)\n' $(filter src/$*%,$(UNIFIED)) >$@.new
	@$(REPLACE_IF_CHANGED)

$(BUILD)/glad/generated: Makefile | $(OPTIONS)
	$(call SAY,glad) $(PYTHON) -m glad --quiet --reproducible --api gl:core=4.4,egl=1.5 --out-path $(@D) --extensions \
		GL_ARB_robustness,GL_KHR_parallel_shader_compile,GL_ATI_meminfo,GL_NVX_gpu_memory_info,EGL_EXT_device_enumeration,EGL_EXT_device_base,EGL_EXT_platform_base,EGL_EXT_platform_device \
		c --loader
	@touch $@

$(BUILD)/gl.o $(BUILD)/egl.o: $(BUILD)/%.o: $(GLAD) $(OPTIONS)
	$(call SAY,compile) $(CC) $(CFLAGS) -I$(GENERATED)/glad/include -c -o $@ $(GENERATED)/glad/src/$*.c

$(BUILD)/volk.o: $(OPTIONS)
	$(call SAY,compile) echo '#include <volk.c>' | $(CC) $(CFLAGS) $(HEADERS) -x c -c -o $@ -

# The C preprocessor resolves a shader's includes, once for each API. OpenGL compiles that text at run time,
# so its unused functions are removed here.
PREPROCESS = $(CC) -E -P -undef -x c -I. -I$(BUILD) -DGLSL -MMD -MP -MT $@ -MF $@.d
PRUNE      = $(PYTHON) -S assets/prune_shader.py
$(SHADERS:%=$(BUILD)/%.gl): $(BUILD)/%.gl: % Makefile assets/prune_shader.py | $(CONFIG_HEADERS)
	$(call SAY,shader) $(PREPROCESS) -o $@.whole $< && $(PRUNE) <$@.whole >$@

# A pipeline's .info file records which variant bits its shaders test.
$(BUILD)/shaders/%.info: shaders/%.comp $(BUILD)/shaders/%.comp.gl
	@$(PRUNE) --info $(filter %.gl,$^) >$@

$(BUILD)/shaders/%.info: $(BUILD)/shaders/%.vert.gl $(BUILD)/shaders/%.frag.gl
	@$(PRUNE) --info $^ >$@

# Lavapipe optimises a shader again in every run, cached or not. Doing most of that here saves seconds of start-up.
SPIRV_OPT = --eliminate-dead-functions --strip-debug -O
$(SHADERS:%=$(BUILD)/%.spv): $(BUILD)/%.spv: % Makefile | $(CONFIG_HEADERS)
	$(call SAY,shader) { echo '#version 450'; echo '#extension GL_EXT_control_flow_attributes : require'; \
		$(PREPROCESS) -DFOR_VULKAN $<; } >$(@:.spv=) && \
		glslangValidator --quiet --target-env vulkan1.2 -o $@ $(@:.spv=) && \
		spirv-opt $(SPIRV_OPT) --target-env=vulkan1.2 -o $@ $@

# Shaders are embedded compressed, to about a quarter of their size.
$(filter $(BUILD)/%.gz,$(EMBEDDED)): %.gz: %
	@gzip -n <$< >$@

$(BUILD)/assets/font.ttf: $(OPTIONS)
	$(call SAY,copy) cp '$(FONT)' $@

# The script runs every time, because removing a file leaves no newer prerequisite behind.
$(BUILD)/embedded.cpp: $(EMBEDDED) FORCE | $(OPTIONS)
	@sh assets/embed.sh $(GENERATED) $(EMBEDDED) >$@.new && $(REPLACE_IF_CHANGED)

$(BUILD)/embedded.o: $(EMBEDDED)

deps:
	@command -v apt-get >/dev/null || { echo 'There is no apt here. Instead: $(ADVICE). Then run make without deps.' >&2; exit 1; }
	@missing=$$(for package in $(PACKAGES); do \
		dpkg-query -W -f '$${Status}\n' $$package 2>/dev/null | grep -q 'ok installed' || echo $$package; done); \
	[ -z "$$missing" ] || { \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$sudo apt-get update && \
		$$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $$missing; }

run: $(BIN)
	@if [ $(SYSTEM) != Linux ] || [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ]; then ./$(BIN); else \
		mkdir -p exports && ./$(BIN) --channels all -o exports/isco.png && \
		echo "There is no display, so the pictures went to files:" && ls $$PWD/exports/isco_*.png; fi

install: $(BIN)
	mkdir -p '$(DESTDIR)$(PREFIX)/bin' '$(DESTDIR)$(PREFIX)/share/man/man1'
	install -m 755 $(BIN) '$(DESTDIR)$(PREFIX)/bin/isco'
	install -m 644 assets/isco.1 '$(DESTDIR)$(PREFIX)/share/man/man1/isco.1'

uninstall:
	rm -f '$(DESTDIR)$(PREFIX)/bin/isco' '$(DESTDIR)$(PREFIX)/share/man/man1/isco.1'

dist:
	mkdir -p $(BUILD)/isco-$(VERSION)
	cp -R Makefile config.h README.md src shaders assets tests .clang-format .clang-tidy $(BUILD)/isco-$(VERSION)
	tar -czf isco-$(VERSION).tar.gz --exclude __pycache__ -C $(BUILD) isco-$(VERSION)
	rm -r $(BUILD)/isco-$(VERSION)

clean:
	rm -rf $(BUILD) $(BIN) isco.exe isco-$(VERSION).tar.gz

# $(call SUBMAKE,NAME) starts a build in $(BUILD)/NAME. Its rule needs $(SHARED) as prerequisites.
SUBMAKE = $(MAKE) BUILD=$(BUILD)/$1 GENERATED=$(GENERATED)
SHARED  = $(OPTIONS) $(GLAD) $(EMBEDDED)

include src/os_windows.mk tests/tests.mk

# The empty rule stops make from looking for a way to remake the dependency files.
%.d: ;
-include $(wildcard $(BUILD)/*.d $(BUILD)/src/*.d $(BUILD)/shaders/*.d $(BUILD)/tests/*.d)
