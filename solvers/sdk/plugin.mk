# Builds solver.cc into plugins/$(ID) against the installation at $(ASSAY_PREFIX).

CXXFLAGS ?= -O2 -Wall
ASSAY_LIB := $(abspath $(ASSAY_PREFIX))/lib/assay

# The SDK brings its own C++ library, which may be newer than the one that this compiler links.
plugins/$(ID): solver.cc
	mkdir -p plugins
	$(CXX) -std=c++20 $(CXXFLAGS) -I$(ASSAY_PREFIX)/include $< -o $@ $(ASSAY_LIB)/libassay_sdk.so \
	  -Wl,--allow-shlib-undefined,--disable-new-dtags,-rpath,$(ASSAY_LIB)

.PHONY: test
test: plugins/$(ID)
	$(ASSAY_PREFIX)/bin/assay --data .assay verify $<
