"""A case without words stops the build, unless only a user's earlier copy of the words lacks it."""

import shutil
from dataclasses import replace
from functools import cache

import jinja2
import pytest
from jinja2 import nodes

import reporter
from reporter.analysis.findings.warnings import KINDS, WarningKind
from reporter.errors import InputError
from reporter.narrative import views
from reporter.narrative.explain import explain_view
from reporter.render import jinja_environment, templates
from reporter.render.context import templates_for
from reporter.render.template_functions import NoWordsError
from tests.makers import ROOT, text_of
from tests.render.building import without_pictures
from tests.render.inputs import MIXED, counts

SYNTAX = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.i18n"])
BUILT_IN = jinja2.FileSystemLoader(ROOT / "templates")
RELEASES = ("0.1.0", "0.2.0")
NEW_WORDS = {
    "title": "{% macro skew_title(w) %}Errors are skewed{% endmacro %}",
    "finding": "{% macro skew_finding(w, view) %}They have a long tail.{% endmacro %}",
    "remedy": "{% macro skew_remedy(w) %}Trim it.{% endmacro %}",
    "plain": "{% macro skew_plain(w) %}Some counts are lopsided.{% endmacro %}",
}
# Choices whose last sentence, or whose silence, is true of any other case.
OPEN_CHOICES = {
    ("words/first_page.txt", "unmet"),  # it ends in `found`, which raises
    ("words/review.txt", "reason"),
    ("words/guide.txt", "rating"),  # it ends in a table, which raises by itself
    ("words/plain.txt", "noise"),
    ("words/plain.txt", "dos"),
    ("words/plain.txt", "donts"),
    ("words/release.txt", "in_short"),
    ("words/review.txt", "reason"),
    ("words/summary.txt", "threshold"),
    ("words/warnings.txt", "plateau"),
}
DIRECTIONS = {"low", "high"}  # there is no third


def parsed(name):
    return SYNTAX.parse(BUILT_IN.get_source(SYNTAX, name)[0])


def open_choices(tree):
    """The line of each `if` that tells cases of one value apart, and never calls `no_words`."""
    lines = []
    for choice in tree.find_all(nodes.If):
        branches = [choice, *choice.elif_]
        cases = {}
        for test in (branch.test for branch in branches):
            if isinstance(test, nodes.Compare) and test.ops[0].op in ("eq", "in"):
                values = [const.value for const in test.ops[0].find_all(nodes.Const)]
                names = {value for value in values if isinstance(value, str)} - DIRECTIONS
                if names:
                    cases.setdefault(repr(test.expr), []).append(names)
        is_choice = any(len(tests) > 1 for tests in cases.values())
        if is_choice and "no_words" not in {name.name for name in choice.find_all(nodes.Name)}:
            lines.append(choice.lineno)
    return lines


def test_the_check_sees_a_choice_that_is_left_open():
    choice = '{% if x.case == "a" %}A{% elif x.case in ("b", "c") %}B'
    assert open_choices(SYNTAX.parse(choice + "{% endif %}")) == [1]
    assert open_choices(SYNTAX.parse(choice + "{% else %}C{% endif %}")) == [1]
    assert open_choices(SYNTAX.parse(choice + "{% else %}{{ no_words(x) }}{% endif %}")) == []


@pytest.mark.parametrize("name", BUILT_IN.list_templates())
def test_every_choice_among_cases_ends_in_no_words(name):
    tree = parsed(name)
    allowed = []
    for macro in tree.find_all(nodes.Macro):
        if (name, macro.name) in OPEN_CHOICES:
            allowed += open_choices(macro)
    assert set(open_choices(tree)) - set(allowed) == set()


def test_every_warning_has_its_four_macros_and_no_macro_lacks_its_warning():
    names = {macro.name for macro in parsed("words/warnings.txt").find_all(nodes.Macro)}
    endings = tuple(f"_{piece}" for piece in NEW_WORDS)
    written = {name for name in names if name.endswith(endings)}
    assert written == {code + ending for code in KINDS for ending in endings}


@pytest.fixture(scope="module")
def analysis():
    """Dependable from 100 up, and with the warning `few_trials`."""
    return reporter.analyze(counts(*MIXED, trials=2))


@pytest.fixture
def later_release(tmp_path, monkeypatch):
    """A copy of the built-in templates that is used in their place, for a test to add to."""
    folder = shutil.copytree(ROOT / "templates", tmp_path / "later")
    monkeypatch.setattr(jinja_environment, "BUILT_IN", folder)
    environment = cache(lambda suffix: jinja_environment.new_environment(suffix, tmp_path / "none"))
    monkeypatch.setattr(templates, "built_in_environment", environment)
    return folder


@pytest.fixture
def new_warning(monkeypatch):
    kind = WarningKind(lambda evidence: {evidence.focus: 1}, lambda evidence, touched: True)
    monkeypatch.setitem(KINDS, "skew", kind)


def edit(path, old, new):
    source = path.read_text("utf-8")
    assert old in source
    path.write_text(source.replace(old, new), "utf-8")


def add_macros(folder, macros):
    with (folder / "words" / "warnings.txt").open("a", encoding="utf-8") as file:
        file.writelines(macros)


def users_copy(release, name, tmp_path):
    """A user's folder, with a release's template of this name."""
    path = tmp_path / "users" / name
    path.parent.mkdir(parents=True)
    shutil.copy(ROOT / "tests" / "released" / release / "templates" / name, path)
    return tmp_path / "users"


def written(analysis, tmp_path, edition, **options):
    with without_pictures():
        result = reporter.write(
            analysis, tmp_path / "out", audience=edition, formats="html", **options
        )
    return text_of(result.paths["html"])


@pytest.mark.parametrize("missing", NEW_WORDS)
def test_a_warning_that_lacks_a_macro_stops_the_build(
    analysis, later_release, new_warning, missing, tmp_path
):
    add_macros(later_release, [NEW_WORDS[piece] for piece in NEW_WORDS if piece != missing])
    folder = users_copy("0.2.0", "sections/plain_summary.html", tmp_path)  # it prints warnings
    with pytest.raises((NoWordsError, InputError), match=f"skew_{missing}"):
        written(analysis, tmp_path, "plain", templates=folder)


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.slow
def test_a_users_copy_words_the_warnings_that_it_knows_and_not_a_new_one(
    analysis, later_release, new_warning, release, tmp_path
):
    add_macros(later_release, NEW_WORDS.values())
    folder = users_copy(release, "words/warnings.txt", tmp_path)
    edit(folder / "words" / "warnings.txt", "There are few trials", "Few runs, which may skew it")
    review = written(analysis, tmp_path, "review", templates=folder)
    assert "Errors are skewed. They have a long tail. What to do: Trim it." in review
    assert "Few runs, which may skew it." in review
    users_copy("0.2.0", "sections/plain_summary.html", tmp_path)
    assert "Some counts are lopsided." in written(analysis, tmp_path, "plain", templates=folder)


def test_a_user_can_reword_one_piece_of_one_warning(analysis, later_release, new_warning, tmp_path):
    add_macros(later_release, NEW_WORDS.values())
    (tmp_path / "users" / "words").mkdir(parents=True)
    add_macros(tmp_path / "users", ["{% macro skew_remedy(w) %}Ask the office.{% endmacro %}"])
    report = reporter.analyze(counts(*MIXED, trials=5)).report
    words = templates_for(report, "audit", tmp_path / "users")
    [warning] = report.warnings
    expected = "Errors are skewed. They have a long tail. Ask the office."
    assert words.say("warnings", "text", warning) == expected


def give_headline_the_case(monkeypatch, case):
    decide = views.headline_view
    monkeypatch.setattr(
        views, "headline_view", lambda *given, **named: replace(decide(*given, **named), case=case)
    )


def test_a_case_without_a_sentence_stops_the_build(analysis, monkeypatch, tmp_path):
    give_headline_the_case(monkeypatch, "odd_sizes")
    with pytest.raises(NoWordsError, match="odd_sizes"):
        written(analysis, tmp_path, "review")


@pytest.mark.parametrize(
    ("group", "closing", "sentence"),
    [
        ("summary", "", "published counts of {{ size }} or more are dependable"),
        ("measures", "{% endif %}", "dependable {{ where }}{%"),  # its copy ends in an `else`
    ],
)
@pytest.mark.parametrize("case", ["from", "odd_sizes"])
def test_a_users_copy_words_the_cases_that_it_knows_and_not_a_new_one(
    analysis, later_release, monkeypatch, tmp_path, group, closing, sentence, case
):
    name, last = f"words/{group}.txt", "{% else %}{{ no_words(view.case) }}" + closing
    edit(later_release / name, last, '{% elif view.case == "odd_sizes" %}odd sizes only' + last)
    folder = users_copy("0.2.0", name, tmp_path)
    edit(folder / name, sentence, "good enough " + sentence)
    give_headline_the_case(monkeypatch, case)
    said = templates_for(analysis.report, "audit", folder).say(group, "usable")
    assert said.startswith("good enough" if case == "from" else "odd sizes only")


def test_a_users_macro_without_cases_also_words_a_new_one(
    analysis, later_release, monkeypatch, tmp_path
):
    last = "{% else %}{{ no_words(view.case) }}"
    edit(later_release / "words/summary.txt", last, '{% elif view.case == "odd_sizes" %}odd' + last)
    (tmp_path / "users" / "words").mkdir(parents=True)
    (tmp_path / "users/words/summary.txt").write_text("{% macro usable() %}see below{% endmacro %}")
    give_headline_the_case(monkeypatch, "odd_sizes")
    words = templates_for(analysis.report, "audit", tmp_path / "users")
    assert words.say("summary", "usable") == "see below"


@pytest.mark.parametrize("release", RELEASES)
def test_a_users_table_of_words_may_lack_a_new_key(analysis, later_release, release, tmp_path):
    edit(later_release / "words/levels.txt", '{"dependable":', '{"exact": "Exact", "dependable":')
    folder = users_copy(release, "words/levels.txt", tmp_path)
    edit(folder / "words/levels.txt", "Rough guide only", "So-so")
    words = templates_for(analysis.report, "audit", folder)
    assert [words.say("levels", "use", use) for use in ("rough", "exact")] == ["So-so", "Exact"]


def test_a_users_template_for_the_terminal_may_lack_a_new_case(analysis, later_release, tmp_path):
    name, last = "terminal/explain.text", '{% elif view.case != "exact" %}'
    edit(later_release / name, last, '{% elif view.case == "huge" %}That is huge.' + last)
    folder = users_copy("0.2.0", name, tmp_path)
    edit(folder / name, "Counts of about", "Tallies of about")
    words = templates_for(analysis.report, "audit", folder)

    def explained(case):
        view = replace(explain_view(5, 1000, None), case=case)
        return words.fill(name, view=view, error=5, scale=1000, answer=None)

    assert "Tallies of about 50 or more" in explained("threshold")
    assert "That is huge." in explained("huge")
