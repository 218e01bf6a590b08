# Usage: make test ASSAY_PREFIX=/where/assay/is/installed
ID := pair-sum

include $(ASSAY_PREFIX)/share/assay/plugin.mk
