# The targets that check the project itself. Included by the Makefile.

.PHONY: format lint lint-c lint-scripts coverage sanitize sanitize-coverage mutants calibrate fuzz bench
.PRECIOUS: $(BUILD)/fuzz-% $(BUILD)/%.o

C_FILES := $(sort $(shell find core theorems property_tests coverage docs -name '*.[ch]'))
PYTHON_FILES = $(sort $(shell find property_tests coverage docs -name '*.py'))
SCRIPTS = $(shell grep -rlE '^.!/(bin/sh|usr/bin/env bash)' .ci property_tests coverage docs)

format: ## rewrite the C files in the project's format
	@clang-format -i $(C_FILES)

# ---- lint ----

LINTED := $(patsubst %.c,$(BUILD)/lint/%.ok,$(filter %.c,$(C_FILES)))
STRICT = $(LANGUAGE) $(WARNINGS) -Werror -fsyntax-only
# In later versions of clang these two object to a constant of an enum beside a double, and to a
# double as a truth value. gcc checks the conversions that lose something.
CLANG_STRICT = $(STRICT) -Wno-enum-float-conversion -Wno-float-conversion
# The analyzer leaves a function after this many states. Its own limit, 225000, takes five times as
# long, most of it on further combinations of branches that it has already taken.
ANALYZER_STATES ?= 20000
ANALYZER = -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STATES)

$(BUILD)/lint/%.ok: %.c .clang-tidy | $(LISTS) packages
	@mkdir -p $(@D)
	@gcc $(STRICT) -MMD -MP -MT $@ -MF $(@:.ok=.d) $<
	@clang $(CLANG_STRICT) $<
	@clang-tidy --quiet $< -- $(LANGUAGE) $(ANALYZER) > $@.log 2>&1 || { cat $@.log; false; }
	@touch $@

-include $(wildcard $(LINTED:.ok=.d))

lint-c: $(LINTED)
	@clang-format --dry-run --Werror $(C_FILES)
	@$(PYTHON) coverage/includes.py $(C_FILES)

lint-scripts: | packages
	@shellcheck $(SCRIPTS)
	@flake8 $(PYTHON_FILES)
	@mypy --strict --ignore-missing-imports --no-error-summary --cache-dir $(BUILD)/mypy \
	    $(filter-out $(wildcard property_tests/suites/*.py),$(PYTHON_FILES))

lint: lint-c lint-scripts ## check format, warnings (gcc and clang), clang-tidy and the scripts
	@echo "Lint is clean."

# ---- the tests, in other builds ----

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
THREADED_TESTS := @(commands/a_result_depends_on_the_seed*|*/*threads*)
SLOW_TESTS = PAIRBOUND_EFFORT=quick ASAN_OPTIONS=abort_on_error=1 $(MAKE) test BUILD=$(BUILD)/$@

# Counters that threads can share take three times as long, so lines are counted on one thread.
define count_lines
	@find $(BUILD)/$@ -name '*.gcda' -delete 2>/dev/null || true
	+@OMP_THREAD_LIMIT=1 $(SLOW_TESTS) OPTIMIZE='$(1) --coverage -fprofile-update=single'
	@coverage/report $(BUILD)/$@
endef

coverage: packages ## write lcov's HTML report to build/coverage/html, and hold it to its floors
	$(call count_lines,-Og)

sanitize: packages ## run the tests under AddressSanitizer and UndefinedBehaviorSanitizer
	+@$(SLOW_TESTS) OPTIMIZE='-O1 -g $(SANITIZERS)'

sanitize-coverage: packages ## both in one run, whose branches include those of the sanitizers
	$(call count_lines,-O1 -g1 $(SANITIZERS))
	+@$(SLOW_TESTS) OPTIMIZE='-O1 -g1 $(SANITIZERS) --coverage' ARGS="--filter '$(THREADED_TESTS)'"

mutants: $(BUILD)/pairbound $(BUILD)/tests ## try faulty copies of the core; ARGS='--set known' is the short set
	@COMPILE='$(COMPILE)' LINK='$(LINK)' LIBS='$(LIBS)' \
	    PAIRBOUND_OBJECTS='$(call objects,$(CLI_SOURCES)) $(ENGINE) $(LIBRARY)' \
	    TESTS_OBJECTS='$(call objects,$(TEST_SOURCES)) $(ENGINE) $(LIBRARY)' \
	    $(PYTHON) -B coverage/mutants.py $(ARGS)

$(BUILD)/calibrate: $(call objects,$(call sources,property_tests/suites/calibrate)) $(ENGINE) $(LIBRARY)
	@$(LINK) $^ $(LIBS) -o $@

calibrate: $(BUILD)/calibrate ## measure the false alarms and the power of each decision rule
	@$(BUILD)/calibrate

# ---- fuzzing ----

FUZZ_SECONDS ?= 600
FUZZERS ?= reader case_file parser interpreter
SEEDS.reader := fixtures/forms
SEEDS.case_file := fixtures/golden fixtures/witnesses
SEEDS.parser := $(BUILD)/claims
SEEDS.interpreter := $(BUILD)/claims

# Each claim alone, since a fuzzer works best on short inputs.
$(BUILD)/claims: $(wildcard fixtures/claims/*.claim)
	@mkdir -p $@ && cp fixtures/claims/stability.claim theorems/lei2021/one_pair.claim $@
	@cat $^ | csplit --quiet --prefix $@/ - '/^claim /' '{*}'

$(BUILD)/fuzz-%: $(BUILD)/property_tests/suites/fuzz/%.o $(ENGINE) $(LIBRARY)
	@$(LINK) -fsanitize=fuzzer $^ $(LIBS) -o $@

# What a fuzzer finds lands in build/fuzz, as crash-* or timeout-*.
run-fuzzer-%: $(BUILD)/fuzz-% $(BUILD)/claims
	@mkdir -p $(BUILD)/corpus-$*
	@$< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=60 -artifact_prefix=$(BUILD)/ $(BUILD)/corpus-$* \
	    $(SEEDS.$*) > $(BUILD)/$*.log 2>&1 \
	    || { tail -n 40 $(BUILD)/$*.log; false; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

fuzz: packages ## fuzz the readers of data, cases and claims, and the interpreter, FUZZ_SECONDS (600) each
	@$(MAKE) $(FUZZERS:%=run-fuzzer-%) BUILD=$(BUILD)/fuzz CC=clang \
	    OPTIMIZE='-O1 -g -Wno-pass-failed -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

# ---- speed ----

$(BUILD)/peak-%: property_tests/suites/bench/peak.c
	@$(CC) $(LANGUAGE) -O2 $(AVX2) $(if $(AVX2),$(if $(filter avx512,$*),-mavx512f)) $< -lm -o $@

bench: $(BUILD)/pairbound $(BUILD)/peak-avx2 $(BUILD)/peak-avx512 ## time against numba, liblinear and scikit-learn; ARGS=--help
	@$(PYTHON) -B property_tests/suites/bench/bench.py $(BUILD) $(ARGS)
