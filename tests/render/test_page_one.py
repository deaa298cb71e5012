"""Every number on page one and in the guides, in every edition, is counted again from the rows.

Each sentence must match one of the claims below, which then checks its numbers. So a new sentence
with a number in it fails this test until it has a claim.
"""

import hashlib
import html
import math
import re
from functools import cache
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import reporter
from reporter.render.jinja_environment import new_environment
from tests.releases import EDGES, KINDS, answers_in, release
from tests.render.building import without_pictures

NUMBER = r"\d[\d,]*(?:\.\d+)?"
RANGE = rf"(?:[Uu]nder {NUMBER}|{NUMBER} to (?:under )?{NUMBER}|{NUMBER} or more)"
SLOTS = {
    "N": NUMBER,
    "P": rf"{NUMBER}%",
    "HITS": rf"all|none|{NUMBER} (?:of {NUMBER}|in 100)",
    "SIZES": rf"{RANGE}(?:(?:, | and ){RANGE})*",
    "WAY": "low|high",
    "WORD": r"\w+",
    "PART": r"Hills|Coast|\d+ March 2026",
}
SIGNS = {"high": 1, "low": -1}
CLAIMS = []
CLOSE = {
    "name": "Close",
    "metric": "within_tolerance_share",
    "min": 0.95,
    "where": {"true_count": {"min": 100}},
}


def claim(sentence):
    """Registers a check for the sentences that match a pattern. Each <SLOT> is an argument."""
    pattern = re.sub(r"<(\w+)>", lambda slot: f"({SLOTS[slot[1]]})", sentence)

    def register(check):
        CLAIMS.append((re.compile(pattern, re.I), check))
        return check

    return register


def value(text):
    """A printed number or percentage as a float."""
    return float(text.replace(",", "").rstrip("%")) / (100 if text.endswith("%") else 1)


def assert_rounds_to(text, exact):
    """To two significant digits, or to more."""
    unit = 10.0 ** (math.floor(math.log10(exact)) - 1) if exact else 0
    assert abs(value(text) - exact) <= unit * 0.5001, (text, exact)
    assert (value(text) == 1) == (exact == 1) or not text.endswith("%")


def assert_hits(text, answers, tolerance=0.1):
    """A phrase such as "7 of 9", "all" or "96 in 100" must count those within the tolerance."""
    within, count = answers.within(tolerance), len(answers)
    if count < 100:
        assert text == f"{within} of {count}"
    elif text in ("all", "none"):
        assert within == (count if text == "all" else 0)
    else:
        printed = value(text.removesuffix(" in 100"))
        assert abs(printed - 100 * within / count) <= 0.5001
        assert 0 < printed < 100 and (printed >= 95) == answers.meets(tolerance)


def ranges(text):
    """The ranges of size that a text names, each as (lowest, first above)."""
    for words in re.findall(RANGE, text):
        *low, high = map(value, re.findall(NUMBER, words))
        if words.endswith("or more"):
            low, high = [high], math.inf
        elif "under" not in words.lower():
            high += 1
        yield (low[0] if low else -math.inf), high


def among(page, text):
    """The answers whose published size is in a range that the text names."""
    noisy = page.all.noisy
    return page.all.where(sum((noisy >= low) & (noisy < high) for low, high in ranges(text)) > 0)


def assert_dependable(page, low, high=math.inf):
    """A range must be dependable, and so must its lower parts: no large count may carry it."""
    page.last = page.all.published(low, high)
    assert len(page.last) >= 10
    for times in (1.5, 2, 3, 5, 7, 10, 100, math.inf):
        edge = min(high, float(f"{times * 10.0 ** math.floor(math.log10(low)):.3}"))
        assert page.all.published(low, edge).meets()


@claim("(?:<WORD>: )?published counts of <N> or more are dependable")
@claim("(?:<WORD>: )?published counts are dependable at every size tested, from <N> up")
def _(page, part, size):
    assert_dependable(page, value(size))
    assert len(page.all.published(value(size), 1.7 * value(size)))


@claim("(?:<WORD>: )?published counts of <SIZES> are dependable, but the largest are not")
def _(page, part, sizes):
    ((low, high),) = ranges(sizes)
    assert_dependable(page, low, high)
    assert not page.all.published(high).meets()


@claim(
    "(?:<WORD>: )?published counts are estimated to be dependable from about <N> up(?:, but .*)?"
)
def _(page, part, size):
    below, above = page.all.published(high=value(size)), page.all.published(value(size))
    assert above.noisy.min() > 3 * below.noisy.max()
    page.last = above


@claim("<P> of groups are missing")
@claim("<P> of the groups that exist were left out")
def _(page, share):
    assert_rounds_to(share, np.isnan(page.all.noisy[page.all.true > 0]).mean())


@claim(
    "<P> of the groups that exist were left out: <P> of those truly under <N>, "
    f"and (none|{NUMBER}%) of the larger ones"
)
def _(page, share, smaller, size, larger):
    true, dropped = page.all.true, np.isnan(page.all.noisy)
    assert_rounds_to(share, dropped[true > 0].mean())
    assert_rounds_to(smaller, dropped[(true > 0) & (true < value(size))].mean())
    assert_rounds_to(larger.replace("none", "0"), dropped[true >= value(size)].mean())


@claim("From <N> up, <HITS> were within 10% of the truth")
@claim("But from <N> up, <HITS> were that close")
def _(page, size, hits):
    page.last = page.all.published(value(size))
    assert_hits(hits, page.last)


@claim("From <SIZES>, <HITS> were within 10% of the truth")
@claim("The best were counts (?:of )?<SIZES>: <HITS> were that close")
def _(page, sizes, hits):
    page.last = among(page, sizes)
    assert_hits(hits, page.last)


@claim("Of the counts published, <HITS> were within 10% of the truth")
def _(page, hits):
    page.last = page.all.published()
    assert_hits(hits, page.last)


@claim("Such counts make up <P> of those published")
def _(page, share):
    assert_rounds_to(share, len(page.last) / len(page.all.published()))


@claim("This finding rests on about <N> groups? only, so it is not firm")
def _(page, groups):
    assert abs(value(groups) - len(page.last) / page.trials) <= 0.5


@claim("Counts of <SIZES> were not tested(?:, so the headline is an estimate)?")
def _(page, sizes):
    assert not len(among(page, sizes))


@claim("Counts under <N> are too often far off to use one at a time")
@claim("Do not base a decision on one count under <N>")
def _(page, size):
    assert not page.all.published(high=value(size)).meets(0.3)


@claim("Use counts of <N> or more")
def _(page, size):
    assert_dependable(page, value(size))


@claim("Published counts are off by <N> (?:people|person) on average(?:, .*)?")
@claim("A published count is off by <N> (?:people|person) on average")
def _(page, error):
    assert_rounds_to(error, np.abs(page.all.published().errors).mean())


@claim(
    r"By size, that ranges from <N> \(counts (?:of )?<SIZES>\) to <N> \(counts (?:of )?<SIZES>\)"
)
def _(page, low, best, high, worst):
    for error, sizes in ((low, best), (high, worst)):
        assert_rounds_to(error, np.abs(page.rated(among(page, sizes)).errors).mean())


@claim("Published counts are <N> (?:people|person) too <WAY> on average(?:, or <P> when added up)?")
@claim("Errors up and down largely cancel: on average, published counts are <N> too <WAY>()")
def _(page, size, way, share):
    answers, sign = page.all.published(), 1 if way == "high" else -1
    assert_rounds_to(size, sign * page.errors.groupby(page.frame["trial"]).mean().mean())
    if share:
        assert_rounds_to(share, sign * answers.errors.sum() / answers.true.sum())


@claim("By published size, most of that comes from counts (?:of )?<SIZES>")
def _(page, sizes):
    assert among(page, sizes).errors.sum() / page.all.published().errors.sum() > 0.5


@claim("<P> of the published counts are below zero")
def _(page, share):
    assert_rounds_to(share, (page.all.published().noisy < 0).mean())


@claim("<P> of the groups published above zero are empty in the true data")
def _(page, share):
    assert_rounds_to(share, (page.all.true[page.all.noisy > 0] == 0).mean())


@claim("The worst 1% of the published answers hold over half of the error, and one is off by <N>")
def _(page, largest):
    errors = np.sort(np.abs(page.all.published().errors))
    assert errors[-math.ceil(len(errors) / 100) :].sum() > errors.sum() / 2
    assert_rounds_to(largest, errors[-1])


@claim("The figures rest on <N> trials, too few to be sure of the average")
@claim("These figures come from only <N> tests")
def _(page, trials):
    assert value(trials) == page.trials


@claim("Scaled error(?: for <PART>)? is <N>, which is <WORD>: (.*)")
def _(page, part, error, level, use):
    assert page.of(part) is page
    check_use(page, use.removeprefix("good for "))
    scaled = np.abs(page.all.errors).mean() / page.scale
    assert_rounds_to(error, scaled)
    above = sum(float(f"{scaled:.3}") > edge for edge in (0.0001, 0.001, 0.01))
    assert level == (
        "high" if scaled >= 0.1 else ("low", "slight", "moderate", "substantial")[above]
    )


@claim("It is the average error, <N> (?:people|person), divided by the whole dataset’s <N> people")
@claim("Counting missing groups as zero, the average error is <N> (?:people|person)()")
@claim("()Scaled error divides that by the whole dataset’s <N> people")
def _(page, error, scale):
    if error:
        assert_rounds_to(error, np.abs(page.all.errors).mean())
    assert not scale or value(scale) == page.scale


@claim("The check “Close” asks that the share of counts within 10% be at least 95%, for .* 100")
@claim("The check “Close” asks that 95% of counts that are truly 100 or more be within 10% of .*")
def _(page):
    assert not all(part.passes() for part in page.beside.values())


@claim("(?:For <PART>, )?only <P> were")
def _(page, part, share):
    page.last = page.of(part)
    judged = page.last.judged()
    assert_rounds_to(share, judged.within() / len(judged))
    assert value(share) < 0.95


@claim("(?:<N> of the <N> test runs|No test run) passed")
def _(page, passing, trials):
    runs = [Page(rows) for _, rows in page.last.frame.groupby("trial")]
    assert value(passing or "0") == sum(run.passes() for run in runs)
    assert not trials or value(trials) == len(runs)


@claim("(?:Another <N> do|One other does) not pass either")
def _(page, others):
    assert value(others or "1") == sum(not part.passes() for part in page.beside.values()) - 1


@claim("Not ready: (.*) fails? a check")
def _(page, who):
    failing = {name for name, part in page.beside.items() if part.passes() is False}
    some = re.fullmatch(r"(all|\d+ of the) (\d+) dates", who)
    if some:
        assert int(some[2]) == len(page.beside)
        assert len(failing) == int(some[2] if some[1] == "all" else some[1].split()[0])
    else:
        assert failing == (set(re.findall(SLOTS["PART"], who)) or {None})


@claim("(?:Ready: e|E)very check passes(?:, but (.*))?")
def _(page, news):
    assert all(part.passes() for part in page.beside.values())
    if news:
        page.check_sentence(news)


@claim("most counts( other than 0)?(?: in <PART>)? are unreliable")
def _(page, without_zeros, part):
    """Rows are rated as wholes, so some range from the smallest count up must hold most."""
    answers = page.of(part).all.published()
    nonzero = answers.where(answers.noisy != 0)
    smallest = [nonzero.published(high=edge) for edge in EDGES]
    most = len(nonzero if without_zeros else answers) / 2
    assert any(len(some) > most and not some.meets(0.3) for some in smallest)


@claim("most groups are missing(?: from <PART>)?")
def _(page, part):
    answers = page.of(part).all
    assert np.isnan(answers.noisy[answers.true > 0]).mean() > 0.5


@claim("(?:For <PART>, )?<P> of the groups that exist are not published")
def _(page, part, share):
    answers = page.of(part).all
    assert_rounds_to(share, np.isnan(answers.noisy[answers.true > 0]).mean())


@claim("(?:For <PART>, )?<P> of the groups that exist (?:are|were) published as 0(?:, so .*)?")
@claim("()Another <P> were published as 0, so they look empty")
def _(page, part, share):
    assert_rounds_to(share, false_zero_share(page.of(part)))


@claim("Another <N> dates are affected too")
def _(page, others):
    """No date of these releases drops groups or leans, so this is said of false zeros."""
    assert value(others) == sum(false_zero_share(part) > 0.05 for part in page.beside.values()) - 1


def false_zero_share(page):
    """Of the groups that exist, the share that is published as 0."""
    return (page.all.noisy[page.all.true > 0] == 0).mean()


@claim("(?:For <PART>, )?the published figures add up to <P> (less|more) than the truth")
def _(page, part, share, way):
    answers = page.of(part).all
    signed = answers.errors.sum() / answers.true.sum()
    assert_rounds_to(share, signed if way == "more" else -signed)


@claim("With the missing groups as zero, the total is <P> too <WAY>")
@claim("Added up, counts run <P> too <WAY>")
def _(page, share, way):
    assert_rounds_to(share, page.all.errors.sum() / page.all.true.sum() * SIGNS[way])


@claim("They are about <N> times the truth at every size, so check their units and weights")
def _(page, factor):
    answers = page.all.published()
    assert value(factor) == pytest.approx(answers.noisy.sum() / answers.true.sum(), rel=0.02)


@claim("Counts under <N> are left out on purpose")
def _(page, size):
    assert not len(page.all.published(high=value(size)))


@claim("In all, <P> of the groups that exist are not published")
def _(page, share):
    assert_rounds_to(share, np.isnan(page.all.noisy[page.all.true > 0]).mean())


@claim("(?:No group that is|Of those|But .* of those) truly <N> or more.*")
def _(page, size):
    assert value(size) > np.nanmin(page.all.noisy)


@claim("(.*), except where kind is “gym”")
def _(page, statement):
    gyms = answers_in(page.frame.query("kind == 'gym'"))
    assert not gyms.meets(0.3)
    if not statement.startswith("Scaled error"):
        page.check_sentence(statement)


@claim("Where kind is “gym”, <N> of the <N> answers in the dependable range, from <N> up, were .*")
def _(page, within, count, size):
    gyms = answers_in(page.frame.query("kind == 'gym'")).published(value(size))
    assert (value(within), value(count)) == (gyms.within(), len(gyms))


@claim("<N> test runs were compared with the true data")
def _(page, trials):
    assert value(trials) == page.trials


@claim("These are <N> of the <N> dates: the least accurate, and a spread of the others")
@claim("()The release spends <N> budgets, which were not added up")
@claim("(One of the|Of the) <N> dates.* over three times the usual error.*")
def _(page, _shown, parts):
    assert value(parts) == len(page.beside)


@claim("Where one table stands for all, it is (?:[a-z ]+, )?<PART>")
def _(page, part):
    assert page.of(part) is page


@claim("No check covers counts under 100(?: in .*)?")
@claim("The declared budget is ε = 0.1")
@claim("A zero may not be empty")
@claim("This is report [0-9a-f]{12}")
@claim("The SHA-256 of its report.json starts with those characters")
def _(page):
    """These repeat what the test declares. The identifier has a test of its own."""


def check_use(page, use):
    """Checks what a part is said to be good for."""
    use = use.lower().removesuffix(" (few groups tested)").partition(", except")[0]
    size = re.fullmatch(f"counts of (about )?({NUMBER}) or more", use)
    if size and not size[1]:
        assert_dependable(page, value(size[2]))
    elif re.fullmatch(f"counts of {RANGE}", use):
        assert_dependable(page, *next(ranges(use)))
    elif use == "every size tested":
        assert page.all.published().meets()
    else:
        assert size or not re.search(r"\d", use), f"no claim checks: {use}"


@claim(
    "(region .* · part of a dataset of )?<N> people · privacy budget ε = 0.1 · "
    "<N> counts · (one run|.* test runs)"
)
def _(page, is_part, scale, counts, times):
    assert (value(scale), value(counts)) == (page.scale, page.frame["query"].nunique())
    assert times == ("one run" if page.trials == 1 else f"{page.trials} test runs")
    assert bool(is_part) == ("region" in page.frame)


@claim("(.* · part of a dataset of )?about <N> people")
def _(page, is_part, scale):
    assert value(scale) == float(f"{page.scale:.1e}")
    assert bool(is_part) == ("region" in page.frame)


@claim("Say you read a count of <N>")
def _(page, count):
    assert len(page.all.published(value(count), 1.7 * value(count)))
    page.last = value(count)


@claim("In our tests, counts of <SIZES> were off by <N> on average")
def _(page, sizes, error):
    (low, *_), *_, (*_, high) = [*ranges(sizes)] * 2
    assert low <= page.last < high <= 10 * low
    assert len(among(page, sizes)) >= 10 * page.trials
    assert_rounds_to(error, np.abs(among(page, sizes).errors).mean())


@claim("A zero need not be an empty group: <N> of the counts under 1 are of groups that exist")
def _(page, share):
    assert_rounds_to(share, (page.all.published(high=1).true > 0).mean())


@claim(
    "(?:About )?<N> people · <N> (?:parts|tables|dates)(?: · privacy budget ε = 0.1 · .* runs?)?"
)
def _(page, scale, parts):
    assert value(parts) == len(page.beside)
    assert value(scale) in (page.scale, float(f"{page.scale:.1e}"))


@claim("Of the 2 parts, the worst served is <WORD>")
def _(page, part):
    assert set(page.frame["region"]) == {part}


@claim("ε = 0.1 · <N> counts")
def _(page, counts):
    assert value(counts) == page.frame["query"].nunique()


@claim("dependable from <N> up")
def _(page, size):
    assert_dependable(page, value(size))


@claim("Dependable: at least 95 in 100 are within 10% of the truth")
@claim("Rough guide: within 30%")
@claim("We call a size of count dependable when at least 95 in 100 are within 10% of the truth")
@claim("It takes at least 10 published counts to say how often they are close to the truth")
def _(page):
    """These state the rules. That the rows of the guide keep to them is checked apart."""


def rating_of(answers):
    """What the guide should call these answers."""
    if answers.meets():
        return "Dependable"
    if answers.meets(0.3):
        return "Rough guide only"
    return "Unreliable"


class Page:
    """The rows of one part of a release, against which a page's sentences are checked."""

    def __init__(self, frame):
        self.frame, self.all = frame, answers_in(frame)
        self.errors = frame["noisy_answer"] - frame["true_answer"]
        self.trials, self.scale = frame["trial"].nunique(), frame["scale"].iloc[0]
        self.ratings = {}  # how many answers the guide's rows have given each rating
        self.last = None  # what the sentence before was about
        self.beside = {}  # the pages of all parts, by name

    def of(self, part):
        """The page of the part that a sentence names, or this one if it names none."""
        return self.beside[part] if part else self

    def judged(self):
        """The answers that the criterion CLOSE selects."""
        return self.all.where(self.all.true >= 100)

    def passes(self):
        """Whether it meets CLOSE. None if that selects nothing."""
        return bool(self.judged().meets()) if len(self.judged()) else None

    def bar(self):
        """How many answers the bar stands for: those other than 0, and the missing groups."""
        dropped = np.isnan(self.all.noisy) & (self.all.true > 0)
        return len(self.rated(self.all.published())) + dropped.sum()

    def rated(self, answers):
        """Those of some answers that the guide's rows hold. Zeros have a line of their own."""
        return answers.where(answers.noisy != 0)

    def check_use_row(self, rating, sizes, share):
        """Checks a row of page one's table of a lone table's uses."""
        if rating == "Not published":
            assert_rounds_to(share, 1 - len(self.rated(self.all.published())) / self.bar())
        elif rating != "Too few to tell":
            answers = self.rated(among(self, sizes))
            assert_rounds_to(share, len(answers) / self.bar())
            assert answers.meets(0.3) or rating == "Unreliable"
            assert answers.meets() == (rating == "Dependable")

    def check_row(self, sizes, share, error, *cells):
        """Checks a row of the guide, and notes its rating for the legend."""
        published = self.all.published()
        if sizes == "Exactly 0":
            zeros = published.where(published.noisy == 0)
            of_all, *empty = re.findall(f"{NUMBER}%", error)
            assert_rounds_to(of_all, len(zeros) / len(published))
            for text in empty:
                assert_rounds_to(text, (zeros.true == 0).mean())
            return
        if sizes == "No count":
            self.ratings["Not published"] = self.bar() - len(self.rated(published))
            assert_rounds_to(share, self.ratings["Not published"] / self.bar())
            return
        answers = self.rated(among(self, sizes))
        if len(cells) == 4:
            *cells, roughly, rating = cells
            assert_hits(roughly, answers, 0.3)
            cells.append(rating)
        *margin, hits, rating = cells
        self.ratings[rating] = self.ratings.get(rating, 0) + len(answers)
        assert_rounds_to(share, len(answers) / self.bar())
        for low, high in ranges(sizes):
            assert len(self.all.published(low, high)), "a row names only sizes that were tested"
        assert rating in (rating_of(answers), "Too few to tell")
        assert len(answers) >= 10 or rating != "Dependable"
        if error == "–":
            assert len(answers) < 10 * self.trials and not margin
            return
        size, *lean = re.findall(rf"{NUMBER}|low|high", error)
        assert_rounds_to(size, np.abs(answers.errors).mean())
        assert_hits(hits, answers)
        one_way = (
            answers.errors.any() and abs(answers.errors.mean()) >= np.abs(answers.errors).mean() / 2
        )
        if one_way:
            assert lean == ["low" if answers.errors.mean() < 0 else "high"]
        else:
            assert lean == []
        for text in margin:
            exact = np.quantile(np.abs(answers.errors), 0.95, method="inverted_cdf")
            assert exact <= value(text.lstrip("± ")) <= 1.18 * exact
            assert not (one_way and "±" in text)
        assert margin or len(answers) >= 10 * self.trials, "the public sees no figure of few groups"

    def check_legend(self, legend):
        """Checks the share of each rating against the rows seen so far."""
        shares = dict(re.findall(rf"(\w[\w ]*?) ({NUMBER}%)", legend))
        assert shares.keys() == self.ratings.keys()
        assert sum(self.ratings.values()) == self.bar()
        for rating, share in shares.items():
            assert_rounds_to(share, self.ratings[rating] / self.bar())

    def check_sentence(self, sentence):
        """Runs each claim that matches. A sentence with a number must match one."""
        is_checked = False
        for pattern, check in CLAIMS:
            found = pattern.fullmatch(sentence)
            if found:
                check(self, *found.groups())
                is_checked = True
        assert is_checked or not re.search(r"\d", sentence), f"no claim checks: {sentence}"


def text(markup):
    """Markup without its tags, on one line."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def cells_of(table):
    """The text of each cell in a table's body, row by row."""
    rows = re.findall(r"<tr.*?</tr>", table.partition("</thead>")[2], re.S)
    return [[text(cell) for cell in re.findall(r"<t[dh]\b.*?</t[dh]>", row, re.S)] for row in rows]


@pytest.fixture(scope="module")
def page_one(tmp_path_factory):
    """Gives the markup of page one, without the time that charts take."""
    folder = tmp_path_factory.mktemp("page_one")
    (folder / "templates/editions").mkdir(parents=True)
    (folder / "templates/sections").mkdir()
    for name in ("audit", "review"):
        (folder / f"templates/editions/{name}.html").write_text(
            '{% include "sections/summary.html" %}{% for part in report.release[:2] %}<hr>'
            '{{ about(part).section("part" if views.release else "accuracy") }}{% endfor %}'
        )
    # The remedies are forecasts, which tests/plan holds against fresh releases.
    for name in ("guide_chart", "ruler", "remedies"):
        (folder / f"templates/sections/{name}.html").write_text("")

    def markup(analysis, edition):
        options = {"audience": edition, "formats": "html", "templates": folder / "templates"}
        return reporter.write(analysis, folder, **options).paths["html"].read_text("utf-8")

    # Users' templates are compiled anew for each build, in case they were edited. These are not.
    compiled_once = mock.patch("reporter.render.templates.new_environment", cache(new_environment))
    with without_pictures(), compiled_once:
        yield markup


def release_and_options(kind, seed):
    """A release, with what `reporter.analyze` must be told of it."""
    if kind == "dates":
        frame = release("long tail", seed)
        random = np.random.default_rng(seed)
        days = []
        for day in range(1, 11):
            noise = np.round(random.laplace(0, 2 * day, len(frame)))
            noisy = frame["true_answer"] + noise
            days.append(frame.assign(date=f"2026-03-{day:02}", noisy_answer=noisy))
        return pd.concat(days, ignore_index=True), {"by": ["date"]}
    if kind == "declared threshold":
        frame = release("thresholded", seed)
        return frame, {"release": {"threshold": float(frame["noisy_answer"].min())}}
    if kind == "weak subgroup":
        random = np.random.default_rng(seed)
        true = random.integers(1000, 1500, 800)
        is_gym = np.arange(800) < 15
        noisy = np.round(np.where(is_gym, 0.6, 1) * true + random.laplace(0, 9, 800))
        columns = {"kind": np.where(is_gym, "gym", "shop"), "query": range(800), "trial": 0}
        answers = {"true_answer": true, "noisy_answer": noisy, "scale": 10**6, "epsilon": 0.1}
        return pd.DataFrame(columns | answers), {}
    frame = release(kind, seed)
    return frame, {"by": ["region"] if "region" in frame else []}


def parts_of(frame):
    """The rows of each part, by the name that the pages give it."""
    if "date" in frame:
        return {f"{int(date[-2:])} March 2026": rows for date, rows in frame.groupby("date")}
    return dict(list(frame.groupby("region"))) if "region" in frame else {None: frame}


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3))])
@pytest.mark.parametrize("kind", [*KINDS, "dates", "declared threshold", "weak subgroup"])
def test_every_number_on_page_one_is_true_of_the_rows(page_one, kind, seed):
    frame, options = release_and_options(kind, seed)
    has_criteria = seed % 2 == 1
    analysis = reporter.analyze(frame, criteria=[CLOSE] if has_criteria else [], **options)
    parts = parts_of(frame)

    def pages():
        beside = {name: Page(rows) for name, rows in parts.items()}
        for page in beside.values():
            page.beside = beside
        return beside

    for edition in ("audit", "review"):
        first, *guides = page_one(analysis, edition).split("<hr>")
        assert len(guides) == min(len(parts), 2)
        focus = re.search(f"Scaled error for ({SLOTS['PART']})", first)
        check_first_page(pages()[focus and focus[1]], first)
        for guide in guides:
            name = re.search(f"<h3>({SLOTS['PART']}):", guide)
            check_markup(pages()[name and name[1]], guide)


def test_the_identifier_is_the_start_of_the_hash_of_report_json(tmp_path):
    paths = reporter.build(release("long tail", 0), tmp_path, formats="json,md").paths
    digest = hashlib.sha256(paths["json"].read_bytes()).hexdigest()
    assert f"This is report **{digest[:12]}**" in paths["md"].read_text("utf-8")


def check_first_page(page, markup):
    """Checks the table of uses and every sentence on page one of the review or the audit."""
    for name, use, *cells in cells_of("".join(re.findall(r"<table.*?</table>", markup, re.S))):
        if len(page.beside) == 1:
            page.check_use_row(name, use, *cells)
            continue
        part = page.beside[name]
        check_use(part, use)
        for verdict in cells[1:]:
            assert verdict == {True: "Pass", False: "Fail", None: "Inconclusive"}[part.passes()]
    check_sentences(page, markup)


def check_markup(page, markup):
    """Checks every table row and sentence in the markup of a guide."""
    tables = re.findall(r"<table.*?</table>", markup, re.S)
    for row in cells_of("".join(tables)):
        page.check_row(*row)
    check_sentences(page, markup)


def check_sentences(page, markup):
    """Checks each sentence against the part that it starts with, or else against `page`."""
    for kind_of_block, block in re.findall(
        r"<(?:p|li|h\d)\b([^>]*)>(.*?)</(?:p|li|h\d)>", markup, re.S
    ):
        if "legend" in kind_of_block:
            page.check_legend(text(block))
            continue
        for sentence in re.split(r"\.(?: \| | |$)", text(block)):
            name, _, rest = sentence.partition(": ")
            if name in page.beside:
                page.beside[name].check_sentence(rest)
            else:
                page.check_sentence(sentence)
