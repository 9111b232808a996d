# Installing, packing and extending. Included by the Makefile.

.PHONY: install install-headers install-docs uninstall dist new-claim docs check-install check-pip

ROOT = $(DESTDIR)$(PREFIX)
HEADERS = $(filter-out theorems/pairbound.h,$(filter core/%.h theorems/%.h,$(shell $(CC) -I. -MM theorems/pairbound.h)))
DOCUMENTS = LICENSE README.md fixtures/CREDITS.md fixtures/released/README.md property_tests/audit/variants.claim \
    $(shell find docs property_tests/audit/adapters coverage/survivors -type f ! -name '*.pyc')
INSTALLED := bin/pairbound lib/libpairbound.a lib/libpairbound.so lib/libpairbound.so.0 \
    lib/pkgconfig/pairbound.pc share/man/man1/pairbound.1 share/bash-completion/completions/pairbound \
    share/doc/pairbound include/pairbound

install: all install-headers install-docs ## install under PREFIX (/usr/local), staged in DESTDIR if that is given
	install -D -m 755 $(BUILD)/pairbound '$(ROOT)/bin/pairbound'
	install -D -m 644 $(BUILD)/libpairbound.a '$(ROOT)/lib/libpairbound.a'
	install -D -m 755 $(BUILD)/libpairbound.so '$(ROOT)/lib/libpairbound.so.0'
	@ln -sf libpairbound.so.0 '$(ROOT)/lib/libpairbound.so'
	@printf '%s\n' 'prefix=$(abspath $(PREFIX))' 'Name: pairbound' 'Version: $(VERSION)' \
	    'Description: Pairwise learning, and its bounds as executable claims' \
	    'Cflags: -I$${prefix}/include/pairbound' \
	    'Libs: -L$${prefix}/lib -Wl,-rpath,$${prefix}/lib -lpairbound -lgsl -lgslcblas -lm' \
	    'Libs.private: $(PRIVATE_LIBS) -fopenmp' > $(GENERATED)/pairbound.pc
	@$(BUILD)/pairbound --man-page > $(GENERATED)/pairbound.1
	@$(BUILD)/pairbound --bash-completion > $(GENERATED)/pairbound.bash
	install -D -m 644 $(GENERATED)/pairbound.pc '$(ROOT)/lib/pkgconfig/pairbound.pc'
	install -D -m 644 $(GENERATED)/pairbound.1 '$(ROOT)/share/man/man1/pairbound.1'
	install -D -m 644 $(GENERATED)/pairbound.bash '$(ROOT)/share/bash-completion/completions/pairbound'

install-headers: | packages
	install -D -m 644 theorems/pairbound.h '$(ROOT)/include/pairbound/pairbound.h'
	@for header in $(HEADERS); do install -D -m 644 $$header '$(ROOT)/include/pairbound/'$$header; done

# The pages keep their places in the tree, so that their links hold.
install-docs:
	@rm -rf '$(ROOT)/share/doc/pairbound'
	@for file in $(DOCUMENTS); do install -D -m $$(test -x $$file && echo 755 || echo 644) $$file '$(ROOT)/share/doc/pairbound/'$$file; done
	@install -D -m 644 -t '$(ROOT)/share/doc/pairbound/adapters' property_tests/audit/adapters/*.*

uninstall: ## remove what `install` put under PREFIX
	rm -rf $(foreach path,$(INSTALLED),'$(ROOT)/$(path)')

dist: ## pack the sources as build/pairbound-VERSION.tar.gz
	@mkdir -p $(BUILD)
	@tar --create --gzip --sort=name --owner=0 --group=0 --exclude=__pycache__ \
	    --transform 's,^,pairbound-$(VERSION)/,' --file $(BUILD)/pairbound-$(VERSION).tar.gz \
	    Makefile pyproject.toml README.md LICENSE .ci .clang-format .clang-tidy .flake8 \
	    core theorems property_tests fixtures coverage docs
	@echo $(BUILD)/pairbound-$(VERSION).tar.gz

new-claim: ## start a claim in C: make new-claim ID=my.bound
	@$(TOOLS)/new-claim "$$ID"

docs: $(BUILD)/pairbound ## write the catalogue and the errata again from the claims' records
	@$(PYTHON) $(TOOLS)/catalogue.py $(BUILD)/pairbound docs

check-install: packages ## install from a tarball and from a clone, and follow the tutorial
	@$(TOOLS)/check-install

check-pip: packages ## install the Python package from a git URL, and verify the claims through it
	@$(TOOLS)/check-pip
