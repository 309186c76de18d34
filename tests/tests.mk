# make test          builds what the tests need and runs them; TESTS='tests -k window' passes arguments to pytest
# make quick         runs the tests that need no driver, and a few of each other kind
# make test-windows  runs isco.exe under Wine
# make golden        renders the pictures in tests/golden again
# make lint          checks the formatting, and runs clang-tidy and flake8
# make bench         prints the table of speeds
# make fuzz          feeds the parsers random input for FUZZ_SECONDS
# Put `deps` before any of these to install the packages that it needs.

if_goal   = $(if $(filter $1,$(MAKECMDGOALS)),$2)
PACKAGES += $(call if_goal,test test-windows quick golden bench,python3-pytest python3-pytest-xdist python3-numpy python3-pil python3-astropy)
PACKAGES += $(call if_goal,test,xvfb xdotool x11-xkb-utils locales $(if $(filter vk,$(BACKENDS)),vulkan-validationlayers))
PACKAGES += $(call if_goal,test-windows,wine wine64 xvfb xauth xdotool)
PACKAGES += $(call if_goal,lint,clang-format clang-tidy black flake8)
PACKAGES += $(call if_goal,fuzz,clang libclang-rt-dev)

.PHONY: test quick test-windows golden bench sanitized loader-test fuzz lint lint-format lint-python

# The Python tests. With no TESTS, Vulkan runs a sample of the cases and OpenGL all of them: see conftest.py.
TESTS    =
BACKENDS = $(if $(filter 1,$(GL)),gl) $(if $(filter 1,$(VULKAN)),vk)
PYTEST   = ISCO=$(BIN) ISCO_BACKENDS='$(BACKENDS)' $(PYTHON) -B -m pytest -q

NATIVE_TESTS  = $(patsubst %.cpp,$(BUILD)/%,$(filter-out tests/loader_test.cpp,$(wildcard tests/*_test.cpp)))
FAULTY_VULKAN = $(if $(filter 1,$(VULKAN)),$(BUILD)/tests/faulty/libvulkan.so.1)

test: $(BIN) $(NATIVE_TESTS) $(FAULTY_VULKAN) sanitized loader-test
	@ISCO_NATIVE=$(BUILD)/tests ISCO_SANITIZED=$(BUILD)/sanitized/isco $(PYTEST) -n auto $(or $(TESTS),--sample-vulkan tests)

quick: $(BIN)
	@$(PYTEST) -n auto -m 'quick or no_gpu' tests

test-windows: windows
	@ISCO_EXE=$(WINDOWS) ISCO=tests/wine.sh xvfb-run -a tests/wine.sh --with $(PYTHON) -B -m pytest -q $(or $(TESTS),tests/windows.py)

golden: $(BIN)
	ISCO_RENEW_GOLDENS=1 $(PYTEST) tests/test_goldens.py

bench: $(BIN)
	$(PYTHON) tests/bench.py

# The C++ tests link against an archive, so that each takes only the objects that it uses.
# Builds with a sanitizer narrow TESTED_LAYERS, to compile less.
TESTED_LAYERS  = base os scene image gpu render ui cmd gl egl volk embedded
TESTED_OBJECTS = $(filter $(foreach layer,$(TESTED_LAYERS) config,$(addprefix $(BUILD)/,$(layer)% src/$(layer)% UnifiedSource_$(layer)%)),$(OBJECTS))

$(BUILD)/tests/libisco.a: $(TESTED_OBJECTS)
	$(call SAY,archive) rm -f $@ && $(AR) rcs $@ $^

$(NATIVE_TESTS) $(BUILD)/tests/loader_test $(BUILD)/tests/fuzz: %: %.o $(BUILD)/tests/libisco.a
	$(call SAY,link) $(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/tests/faulty/libvulkan.so.1: tests/faulty_vulkan.cpp $(OPTIONS)
	@mkdir -p $(@D)
	$(call SAY,link) $(CXX) $(COMPILE) -O0 -shared -fPIC -o $@ $< -ldl

# Builds with sanitizers are unoptimised: that compiles fastest, and the driver does the heavy work.
sanitized: $(SHARED)
	+@$(call SUBMAKE,sanitized) BIN=$(BUILD)/sanitized/isco UNITY=1 CFLAGS=-O0 \
		CXXFLAGS='-O0 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fno-sanitize-recover=all'

loader-test: $(OPTIONS)
	+@$(call SUBMAKE,threads) UNITY=1 GL=0 VULKAN=0 TESTED_LAYERS='base os image' CXXFLAGS='-O0 -g1 -fsanitize=thread' \
		$(BUILD)/threads/tests/loader_test
	@cp $(BUILD)/threads/tests/loader_test $(BUILD)/tests

# The corpus grows from run to run. A failing input is saved as $(BUILD)/fuzz/crash-*: give it to $(FUZZER) to replay it.
FUZZ_CXX      = clang++
FUZZ_OPTIMISE = -O1 -g
FUZZ_SECONDS  = 60
FUZZ_LIMIT    = -max_total_time=$(FUZZ_SECONDS)
FUZZER        = $(BUILD)/fuzz/tests/fuzz
CORPUS        = $(BUILD)/fuzz/corpus

fuzz: $(OPTIONS)
	+@$(call SUBMAKE,fuzz) UNITY=1 GL=0 VULKAN=0 TESTED_LAYERS='base os scene image' CXX=$(FUZZ_CXX) \
		CXXFLAGS='$(FUZZ_OPTIMISE) -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all' $(FUZZER)
	@mkdir -p $(CORPUS)
	@printf '# library\ngold 1 0.8 0.3 1 0.2\nRed Paint 0.8 0 0 0 0.5\nglass 1 1 1 0 0 1.5\n' >$(CORPUS)/library
	@printf 'env "a b.hdr"\nsize = 4x3\nlimits 0:1\nfx fog\nat 1 fov 20 fx +dof\nsphere 1 2 3 1 gold\nsphere 1 2 3 1 1 1 1 0 1\n' >$(CORPUS)/scene
	@printf '# stars\nname,RA,dec,mag,kelvin\n"a, b",1.5,-2,3,\nc,4,5,6,7000\n' >$(CORPUS)/catalogue
	@printf 'TITLE "t"\nDOMAIN_MAX 1 2 3\nLUT_1D_SIZE 2\nLUT_3D_INPUT_RANGE 0 1\n0 0 0\n1 1 1\n' >$(CORPUS)/cube
	@printf '#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\10\210a\210b\2ab\206c\210\200' >$(CORPUS)/hdr
	@printf '\377\330\377\341\0\42Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\6\0\0\0\0\0\0\377\342\0\22ICC_PROFILE\0\1\1ab\377\331' >$(CORPUS)/jpeg
	@printf '\211PNG\r\n\32\n\0\0\0\70iTXtXML:com.adobe.xmp\0\0\0\0\0G:FullPanoWidthPixels="64" \0\0\0\4iCCPa\0\0xcrc.' >$(CORPUS)/png
	$(FUZZER) $(FUZZ_LIMIT) -max_len=1024 -timeout=5 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
		-artifact_prefix=$(BUILD)/fuzz/ $(CORPUS) $(wildcard tests/inputs)

# The linters. `make tidy-FILE` runs clang-tidy on one of the TIDIED files.
FORMATTED = config.h $(wildcard src/*.cpp src/*.h tests/*.cpp tests/*.h shaders/*.h shaders/*.glsl) $(SHADERS)
TIDIED    = $(addprefix tidy-,$(UNITS) $(wildcard tests/*.cpp))
.PHONY: $(TIDIED)

lint: lint-format lint-python $(TIDIED)

lint-format: $(OPTIONS)
	@clang-format --dry-run --Werror $(FORMATTED)

lint-python: $(OPTIONS)
	$(PYTHON) -m black --quiet --check --diff --line-length 110 tests assets
	$(PYTHON) -m flake8 --max-line-length 120 --extend-ignore E203,W503 tests assets

# Without this option the static analyser spends nearly all its time inside the standard library.
ANALYSER = -Xclang -analyzer-config -Xclang c++-stdlib-inlining=false
$(TIDIED): tidy-%: % $(GLAD) $(CONFIG_HEADERS)
	@echo '  tidy $*'
	@clang-tidy --quiet --config-file=.clang-tidy $* -- $(COMPILE) $(ANALYSER) -fno-caret-diagnostics
