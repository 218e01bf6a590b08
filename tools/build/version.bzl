"""The release that this source is."""

VERSION = "1.0.0"
