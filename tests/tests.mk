# make test     builds what the tests need and runs them; TESTS='-k window' passes arguments to pytest
# make golden   renews the pictures in tests/golden
# make lint     checks the layout, and runs clang-tidy and mypy
# make bench    prints the table of speeds
# make fuzz     feeds the parsers random input for FUZZ_SECONDS
# With `deps` beside it, each installs the packages that it needs.

include tests/native.mk

TESTS     =
SANITIZED = $(BUILD)/sanitized
BACKENDS  = gl $(if $(filter 1,$(VULKAN)),vk)
PYTEST    = ISCO=$(BIN) ISCO_BACKENDS='$(BACKENDS)' $(PYTHON) -B -m pytest -p no:cacheprovider -q

FORMATTED = config.h $(wildcard src/*.cpp src/*.h tests/*.cpp tests/*.h shaders/*.h shaders/*.glsl) $(SHADERS)
TIDIED    = $(addprefix tidy-,$(SOURCES) $(wildcard tests/*.cpp))

for_goals = $(if $(filter $1,$(MAKECMDGOALS)),$2)
PACKAGES += $(call for_goals,test golden lint bench,python3-pytest python3-numpy python3-scipy python3-pil)
PACKAGES += $(call for_goals,test,python3-astropy xvfb xdotool $(if $(filter vk,$(BACKENDS)),vulkan-validationlayers))
PACKAGES += $(call for_goals,lint,clang-format clang-tidy black mypy)
PACKAGES += $(call for_goals,fuzz,clang libclang-rt-dev)

.PHONY: test sanitized golden lint lint-layout lint-python $(TIDIED) bench

test: $(BIN) $(NATIVE_TESTS) sanitized
	@ISCO_NATIVE=$(BUILD)/tests ISCO_SANITIZED=$(SANITIZED)/isco $(PYTEST) $(or $(TESTS),tests)

# Unoptimised, since that compiles soonest and the driver does the heavy work.
sanitized: $(OPTIONS)
	@$(MAKE) --no-print-directory BUILD=$(SANITIZED) BIN=$(SANITIZED)/isco CFLAGS=-O0 \
		CXXFLAGS='-O0 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fno-sanitize-recover=all'

golden: $(BIN)
	ISCO_RENEW_GOLDENS=1 $(PYTEST) tests/test_goldens.py

lint: lint-layout lint-python $(TIDIED)

lint-layout: $(OPTIONS)
	@clang-format --dry-run --Werror $(FORMATTED)

lint-python: $(OPTIONS)
	$(PYTHON) -m black --quiet --check --diff --line-length 110 tests
	$(PYTHON) -m mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy tests

$(TIDIED): tidy-%: $(BUILD)/glad/generated
	@echo clang-tidy $*
	@clang-tidy --quiet $* -- $(COMPILE) -fno-caret-diagnostics

bench: $(BIN)
	$(PYTHON) tests/bench.py
