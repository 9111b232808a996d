# pairbound. `make help` lists the targets.

PREFIX ?= /usr/local
BUILD ?= build
OPTIMIZE ?= -O2 -g
export PYTHON ?= /usr/bin/python3
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
MAKEFLAGS += $(if $(filter 0,$(MAKELEVEL)),-j$(JOBS)) --no-print-directory

VERSION := $(shell sed -n 's/^.define PB_VERSION "\(.*\)"/\1/p' theorems/plugin.h)
GENERATED := $(BUILD)/generated
LISTS := $(GENERATED)/claims.def $(GENERATED)/problems.def $(GENERATED)/texts.def
TOOLS := property_tests/tools

# Contraction is off so that a result does not depend on whether the processor fuses a multiply.
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -I$(GENERATED) -fopenmp -ffp-contract=off -fno-math-errno
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers -Wno-psabi
# The same sources give the same file in any folder, so that their shards can be merged.
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(OPTIMIZE) $(CPPFLAGS) $(CFLAGS) -fPIC -fno-semantic-interposition -MMD -MP \
    -fdebug-prefix-map="$$PWD"=.
LINK = $(CC) -fopenmp $(OPTIMIZE) $(CFLAGS) $(LDFLAGS)
# FLINT 3 contains Arb.
ARB = $(if $(wildcard /usr/include/flint/arb.h /usr/local/include/flint/arb.h),,-lflint-arb) -lflint
# property_tests/cases/memory.c hears of every allocation that fails.
PRIVATE_LIBS = -ljansson $(ARB) -lz -lbz2 -llzma
LIBRARY_LIBS = $(PRIVATE_LIBS) -lgsl -lgslcblas -lm
LIBS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc -lpopt -ldsdp -lgmp -ldl $(LIBRARY_LIBS)

sources = $(sort $(shell find $(1) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
LIBRARY_SOURCES := $(call sources,core theorems)
ENGINE_SOURCES := $(call sources,$(wildcard $(addprefix property_tests/,cases certify engine experiments library prove report run))) \
    $(wildcard property_tests/audit/*.c)
CLI_SOURCES := $(call sources,property_tests/cli)
TEST_SOURCES := $(wildcard property_tests/suites/*.c) property_tests/suites/calibrate/rules.c
LIBRARY := $(call objects,$(LIBRARY_SOURCES)) $(GENERATED)/scripts.o
ENGINE := $(call objects,$(ENGINE_SOURCES)) $(GENERATED)/fixtures.o
# The installed library also has what theorems/trial.h needs, none of which exits or prints.
INSTALLED_LIBRARY := $(LIBRARY) $(GENERATED)/fixtures.o $(call objects,$(filter-out %/memory.c,$(call sources, \
    $(addprefix property_tests/,cases certify engine library run report/finding.c report/record.c))))
EMBEDDED.fixtures := $(sort $(wildcard fixtures/data/* fixtures/golden/*.json property_tests/audit/*.claim)) \
    property_tests/report/style.css
EMBEDDED.scripts := theorems/language/prelude.claim $(sort $(filter-out theorems/language/%,$(shell find theorems -name '*.claim')))

.PHONY: all verify test clean help packages FORCE
.DELETE_ON_ERROR:

all: $(BUILD)/pairbound $(BUILD)/libpairbound.a $(BUILD)/libpairbound.so ## build the command and the library

verify: $(BUILD)/pairbound ## try every claim; ARGS='--effort quick' passes flags
	$(BUILD)/pairbound verify $(ARGS)

test: $(BUILD)/pairbound $(BUILD)/libpairbound.so $(BUILD)/tests ## run the tests; ARGS="--filter 'claims/*'" picks some
	LINK='$(LINK)' $(TOOLS)/run-tests $(BUILD) $(ARGS)

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.* ## /\1\t/p' $(MAKEFILE_LIST) | expand -t 19

clean: ## remove what was built
	rm -rf $(BUILD)

# ---- building ----

packages:
	@$(TOOLS)/packages build $(if $(filter test coverage sanitize% lint mutants,$(MAKECMDGOALS)),test) \
	    $(filter coverage lint fuzz bench check-install check-pip,$(subst sanitize-,,$(MAKECMDGOALS)))

$(BUILD)/%.o: %.c | $(LISTS) packages
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(COMPILE) -c $< -o $@

# Only these files may use AVX, and each runs only where the processor has what it needs.
AVX2 = $(if $(filter x86_64%,$(shell $(CC) -dumpmachine)),-mavx2 -mfma)
$(BUILD)/property_tests/experiments/lanes_avx2.o: LANGUAGE += $(AVX2)
$(BUILD)/property_tests/experiments/lanes_avx512.o: LANGUAGE += $(AVX2) $(if $(AVX2),-mavx512f)

# The registry. A list is replaced only when it differs, so nothing is rebuilt in vain.
replace_if_changed = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
registry = @mkdir -p $(@D) && sed -n 's/^PB_$(1)(\([A-Za-z0-9_]*\)).*/$(1)(\1)/p' $(LIBRARY_SOURCES) | LC_ALL=C sort -V > $@.new && $(replace_if_changed)

$(GENERATED)/claims.def: FORCE
	$(call registry,CLAIM)

$(GENERATED)/problems.def: FORCE
	$(call registry,PROBLEM)

$(GENERATED)/texts.def: FORCE
	@mkdir -p $(@D) && awk -F '[ :]' '/^claim / { name = $$2; gsub(/[.-]/, "_", name); print "TEXT(" name ", \"" $$2 "\")" }' \
	    $(EMBEDDED.scripts) > $@.new && $(replace_if_changed)

$(GENERATED)/fixtures.list $(GENERATED)/scripts.list: $(GENERATED)/%.list: FORCE
	@mkdir -p $(@D) && echo $(EMBEDDED.$*) > $@.new && $(replace_if_changed)

embed = @$(TOOLS)/embed $(1) $(filter-out %.list,$^) > $(@:.o=.c) && $(COMPILE) -c $(@:.o=.c) -o $@

$(GENERATED)/fixtures.o: $(GENERATED)/fixtures.list $(EMBEDDED.fixtures) | packages
	$(call embed,property_tests/cases/builtin.h pb_fixture pb_fixtures)

$(GENERATED)/scripts.o: $(GENERATED)/scripts.list $(EMBEDDED.scripts) | packages
	$(call embed,theorems/language/compile/claim_file.h pb_script pb_built_in_scripts)

# Plugins call the library's functions in the command itself.
$(BUILD)/pairbound: $(call objects,$(CLI_SOURCES)) $(ENGINE) $(LIBRARY)
	@echo "  LD $@"
	@$(LINK) -rdynamic $^ $(LIBS) -o $@

$(BUILD)/tests: $(call objects,$(TEST_SOURCES)) $(ENGINE) $(LIBRARY)
	@echo "  LD $@"
	@$(LINK) $^ -lcriterion $(LIBS) -o $@

$(BUILD)/libpairbound.a: $(INSTALLED_LIBRARY)
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/libpairbound.so: $(INSTALLED_LIBRARY)
	@echo '{ global: pb_*; local: *; };' > $(GENERATED)/exports.map
	@$(LINK) -shared -Wl,-soname,libpairbound.so.0,--version-script=$(GENERATED)/exports.map,--as-needed $^ $(LIBRARY_LIBS) -o $@

-include $(shell find $(wildcard $(addprefix $(BUILD)/,core theorems property_tests)) /dev/null -name '*.d')

include $(TOOLS)/install.mk coverage/checks.mk
