"""The version of this release, which the build and every report read from here."""

__version__ = "0.3.0"
