"""Holds the errors of a setting to the noise that was declared for it.

declaration   which noise the options claim for each setting, and whether that fits its budget
distribution  the errors that such noise gives
sample        the errors that were measured, clear of a clamp at 0 and of a threshold
evidence      how sure a ratio of the two is
check         the verdict
"""
