"""Keeps the messages of 0.2 translated, in which numbers were typed that are now placeholders.

A user's catalogue translates the old message, and a user's copy of a template asks for it.
"""

from pathlib import Path

from reporter.language.spoken import MessageKey

RELEASED_CATALOGUES = Path(__file__).with_name("catalogues")  # of the brief as it was in 0.2

Translations = dict[MessageKey, tuple[str, ...]]

# Each message of today, with what 0.2 had in the place of its new placeholders.
TYPED_NUMBERS = {
    (
        "It takes at least %(fewest)s published counts to say how often they are close to the "
        "truth."
    ): {"fewest": "10"},
    (
        "In a group of %(few)s, that is %(small)s. An error of %(error)s would be %(first)s of "
        "that count. In a group of %(many)s, it is %(large)s. The same error of %(error)s would "
        "be %(second)s of it."
    ): {"error": "100"},
    "At %(budget)s, the chance of that is under %(chance)s.": {"chance": "one in a million"},
    (
        "The worst %(share)s of the published answers hold over half of the error, and one is off"
        " by %(largest)s."
    ): {"share": "1%%"},
    (
        "%(share)s of the groups that are truly %(size)s or more, %(times)s the declared "
        "threshold, were left out."
    ): {"times": "twice"},
    "Run %(enough)s or more trials of each setting.": {"enough": "5"},
    "One of the %(all)s dates has over %(times)s the usual error": {"times": "three times"},
    ("Of the %(all)s dates, none has over %(times)s the usual error"): {"times": "three times"},
    (
        "The target lies more than %(fold)s beyond the settings measured, too far to estimate. "
        "Test %(lever)s to find out."
    ): {"fold": "tenfold"},
    (
        "<b>The guide</b> sorts the published counts of all trials by size, in steps that begin "
        "at %(multiples)s times a power of ten. A row is dependable when at least %(coverage)s of"
        " its counts are within %(limit)s of the true count, a rough guide when that many are "
        "within %(rough)s, and otherwise unreliable. The threshold is the lowest step from which "
        "every range of sizes upwards is dependable, so large counts cannot carry small ones. "
        "Margins are rounded up."
    ): {"multiples": "1, 1.5, 2, 3, 5 and 7"},
    (
        "An algorithm is competitive unless Welch’s test against the best gives p below %(alpha)s"
        " ÷ (algorithms − 1). The same test decides whether it is worse than a baseline."
    ): {"alpha": "0.05"},
    (
        "<b>Exchangeability</b> breaks when two settings with the same product differ by more "
        "than %(high)s× with Welch’s p below %(alpha)s ÷ pairs, or when the ratio’s interval lies"
        " wholly outside %(low)s to %(high)s. It needs %(enough)s trials."
    ): {"alpha": "0.01", "enough": "5"},
    (
        "<b>A plateau</b> is a slope of log error, over the top %(fold)s of the range tested, "
        "whose 95%% interval lies above %(slope)s. Noise alone gives −1."
    ): {"fold": "hundredfold", "slope": "−0.3"},
    (
        "<b>A change</b> since the previous release is beyond chance when Welch’s test on scaled "
        "errors gives p below %(alpha)s ÷ pairs."
    ): {"alpha": "0.05"},
    (
        "Error as a multiple of the best in each case, averaged over the cases in the column; "
        "blue is within %(ratio)s of the best."
    ): {"ratio": "2×"},
    (
        "* Competitive in at least %(share)s of those cases. That means not shown to be worse "
        "than the best, and with few trials a large ratio can pass."
    ): {"share": "half"},
    (
        "The two ends, %(highest)s and %(lowest)s, are DPComp’s. The bands between them are "
        "reporter’s own."
    ): {"highest": "0.1", "lowest": "0.0001"},
}


def with_old_and_new_messages(translations: Translations) -> Translations:
    """The translations of one catalogue, under both the old and the new text of each message."""
    added: Translations = {}
    for new, typed in TYPED_NUMBERS.items():
        old = as_typed(new, typed)
        if (None, old) in translations:
            added[None, new] = translations[None, old]
        if (None, new) in translations:
            added[None, old] = tuple(as_typed(form, typed) for form in translations[None, new])
    return added | translations


def as_typed(text: str, typed: dict[str, str]) -> str:
    """A message or its translation, with numbers typed in the place of these placeholders."""
    for placeholder, number in typed.items():
        text = text.replace(f"%({placeholder})s", number)
    return text
