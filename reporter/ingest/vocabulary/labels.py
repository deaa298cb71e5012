"""Labels that name no ordinary group, as patterns that Python, DuckDB and Spark all understand."""

# Of a row that may add up others. SQL's ROLLUP leaves the label blank, and SDMX writes _T.
MARGIN = (
    r"(?i)^([*]|_t|\(?all\)?|all[ _].*|both( .*)?|overall|sum:?|(.*[ _])?(sub)?totals?([ _,:].*)?"
    r"|totaa?le?|totalt|(ins)?gesamt|ensemble|tod[oa]s|tous)?$"
)
REMAINDER = r"(?i)other"  # "All other" is a group like any other
# What a failed look-up leaves in a spreadsheet or a frame. "NA" and "Nan" are the names of places.
FAILED_LOOKUP = r"^(#[A-Z/0]+[!?]|#?N/A|n/a|#NV|<NA>|nan|NaN|NULL|null)$"
POOLED = "*"  # Diffix's key for the row that adds up all the groups which it suppressed
