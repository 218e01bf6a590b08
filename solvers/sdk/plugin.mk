# Builds solver.cc or solver.py into plugins/$(ID), for the installation at $(ASSAY_PREFIX).

CXXFLAGS ?= -O2 -Wall
ASSAY_LIB := $(abspath $(ASSAY_PREFIX))/lib/assay

ifeq ($(wildcard solver.cc solver.py),solver.py)
# The kernel reads the first line, and takes neither a byte-order mark nor CRLF there.
plugins/$(ID): solver.py
	LC_ALL=C sed '1s/^\xEF\xBB\xBF//; 1s/\r$$//' $< | install -D /dev/stdin $@
else
# The SDK brings its own C++ library, which may be newer than the one that this compiler links.
# The first path to it is for the copy that a worker runs, whose installation may be anywhere.
plugins/$(ID): solver.cc $(wildcard *.h *.hpp)
	mkdir -p plugins
	bash $(ASSAY_PREFIX)/share/assay/embed_sources.sh assay_plugin_sources $(filter %.cc %.h %.hpp,$^) | \
	  $(CXX) -std=c++20 $(CXXFLAGS) -I$(ASSAY_PREFIX)/include $< -x assembler - -x none -o $@ $(ASSAY_LIB)/libassay_sdk.so \
	  -Wl,--allow-shlib-undefined,--disable-new-dtags,-rpath,'$$ORIGIN/../../../lib/assay:$(ASSAY_LIB)'
endif

.PHONY: test
test: plugins/$(ID)
	$(ASSAY_PREFIX)/bin/assay --data .assay verify $< $(if $(wildcard solutions/*/*),--solutions solutions)
