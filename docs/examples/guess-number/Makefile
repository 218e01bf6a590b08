ID := guess-number
ASSAY_PREFIX ?= $(abspath $(realpath $(shell command -v assay))/../..)

include $(ASSAY_PREFIX)/share/assay/plugin.mk
