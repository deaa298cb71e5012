"""Numbers, lists, dates and users' labels as a reader sees them. Babel knows the conventions."""

from babel import Locale

LOCALE = Locale("en", "GB")
