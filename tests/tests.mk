# make test     builds what the tests need and runs them; TESTS='-k window' passes arguments to pytest
# make quick    the quick tier of those
# make test-windows   runs isco.exe under Wine
# make golden   renews the pictures in tests/golden
# make lint     checks the layout, and runs clang-tidy and flake8
# make bench    prints the table of speeds
# make fuzz     feeds the parsers random input for FUZZ_SECONDS
# With `deps` beside it, each installs the packages that it needs.

include tests/native.mk

TESTS     =
SANITIZED = $(BUILD)/sanitized
BACKENDS  = $(if $(filter 1,$(GL)),gl) $(if $(filter 1,$(VULKAN)),vk)
PYTEST    = ISCO=$(BIN) ISCO_BACKENDS='$(BACKENDS)' $(PYTHON) -B -m pytest -q

FORMATTED = config.h $(wildcard src/*.cpp src/*.h tests/*.cpp tests/*.h shaders/*.h shaders/*.glsl) $(SHADERS)
TIDIED    = $(addprefix tidy-,$(UNITS) $(wildcard tests/*.cpp))

for_goals = $(if $(filter $1,$(MAKECMDGOALS)),$2)
PACKAGES += $(call for_goals,test test-windows quick golden bench,python3-pytest python3-pytest-xdist python3-numpy python3-pil python3-astropy)
PACKAGES += $(call for_goals,test,xvfb xdotool x11-xkb-utils locales $(if $(filter vk,$(BACKENDS)),vulkan-validationlayers))
PACKAGES += $(call for_goals,test-windows,wine wine64 xvfb xauth xdotool)
PACKAGES += $(call for_goals,lint,clang-format clang-tidy black flake8)
PACKAGES += $(call for_goals,fuzz,clang libclang-rt-dev)

.PHONY: test test-windows quick sanitized golden lint lint-layout lint-python $(TIDIED) bench

test: $(BIN) $(NATIVE_TESTS) sanitized
	@ISCO_NATIVE=$(BUILD)/tests ISCO_SANITIZED=$(SANITIZED)/isco $(PYTEST) -n auto $(or $(TESTS),tests)

test-windows: windows
	@ISCO_EXE=$(WINDOWS) ISCO=tests/wine.sh xvfb-run -a tests/wine.sh --with $(PYTHON) -B -m pytest -q $(or $(TESTS),tests/windows.py)

quick: $(BIN)
	@$(PYTEST) -n auto -m 'quick or no_gpu' tests

# Unoptimised, since that compiles soonest and the driver does the heavy work.
sanitized: $(OPTIONS)
	@$(MAKE) --no-print-directory BUILD=$(SANITIZED) BIN=$(SANITIZED)/isco UNITY=1 CFLAGS=-O0 \
		CXXFLAGS='-O0 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fno-sanitize-recover=all'

golden: $(BIN)
	ISCO_RENEW_GOLDENS=1 $(PYTEST) tests/test_goldens.py

lint: lint-layout lint-python $(TIDIED)

lint-layout: $(OPTIONS)
	@clang-format --dry-run --Werror $(FORMATTED)

lint-python: $(OPTIONS)
	$(PYTHON) -m black --quiet --check --diff --line-length 110 tests
	$(PYTHON) -m flake8 --max-line-length 120 --extend-ignore E203,W503 tests

# The analyser would spend nearly all its time inside the standard library.
ANALYSER = -Xclang -analyzer-config -Xclang c++-stdlib-inlining=false
$(TIDIED): tidy-%: % $(GLAD) $(CONFIG_HEADERS)
	@echo clang-tidy $*
	@clang-tidy --quiet --config-file=.clang-tidy $* -- $(COMPILE) $(ANALYSER) -fno-caret-diagnostics

bench: $(BIN)
	$(PYTHON) tests/bench.py
