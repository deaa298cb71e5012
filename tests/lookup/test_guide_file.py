"""guide.json stands in for a report, and neither public file gives away what the noise hides."""

import json

import jsonschema
import pandas as pd
import pytest

import reporter
from reporter.narrative.brief import brief_view
from reporter.record.guide_file import guide_schema
from tests.lookup import made
from tests.makers import answers, call, one_setting
from tests.render.test_brief_discloses import OPTIONS, release_and_truth


def public_files(analysis, folder, **options):
    """The paths of lookup.html and guide.json."""
    page = reporter.write(analysis, folder, audience="plain", formats="lookup", **options)
    return page.paths["lookup"], folder / "guide.json"


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    analysis = made.town()
    return analysis, public_files(analysis, tmp_path_factory.mktemp("town"))[1]


def test_it_follows_its_schema(town):
    jsonschema.validate(json.loads(town[1].read_bytes()), guide_schema())


@pytest.mark.parametrize(
    "choice", [{}, {"table": "Wards"}, {"table": "Old"}, {"focus": {"measure": "cost"}}]
)
def test_it_answers_as_its_report_does(town, choice):
    from_report, from_guide = (reporter.lookup(source, **choice) for source in town)
    assert from_guide.table == from_report.table
    assert from_guide.count(900) == from_report.count(900)
    assert from_guide.count(900).margin


def test_explain_takes_it_under_any_name(town, tmp_path):
    renamed = tmp_path / "accuracy.json"
    renamed.write_bytes(town[1].read_bytes())
    said = call("explain", "--report", renamed, "--table", "Old", "--answer", 40, "--group", 900)
    assert reporter.lookup(town[0], table="Old").count(40, 900).sentence in said.stdout


def test_among_several_tables_it_goes_by_the_declared_focus_or_asks(tmp_path):
    regions = [made.rows({551: 10}, region="North"), made.rows({551: 30}, region="South")]
    analysis = made.analysis(pd.concat(regions), by="region")
    _, guide = public_files(analysis, tmp_path)
    with pytest.raises(reporter.InputError, match="--focus region=North"):
        reporter.lookup(guide)
    with pytest.raises(reporter.InputError, match='It has "North", "South"'):
        reporter.lookup(guide, focus={"region": "East"})
    public_files(analysis, tmp_path, focus={"region": "North"})
    assert reporter.lookup(guide).count(551).margin == 10
    assert reporter.lookup(guide, focus={"region": "South"}).count(551).margin == 30


def test_average_errors_alone_make_no_lookup(tmp_path):
    with pytest.raises(reporter.InputError, match="needs published counts"):
        public_files(reporter.analyze(one_setting([2.5, 2.5], 20_000)), tmp_path)
    assert not list(tmp_path.iterdir())


def first_row(guide):
    return guide["release"]["tables"][0]["rows"][0]


@pytest.mark.parametrize(
    ("damage", "says"),
    [
        (lambda guide: guide.update(format=2), "format 2.*Upgrade reporter"),
        (lambda guide: guide.pop("format"), "not a guide"),
        (lambda guide: guide.pop("release"), "release: Field required"),
        (lambda guide: guide.update(focus=99), "focus: there is no such table"),
        (lambda guide: guide.update(names=[]), "names: "),
        (lambda guide: first_row(guide).update(margin=-5), r"tables\.0\.rows\.0\.margin"),
        (lambda guide: first_row(guide).update(margin="5"), r"tables\.0\.rows\.0\.margin"),
        (lambda guide: first_row(guide).update(margin=float("nan")), r"rows\.0\.margin"),
        (lambda guide: first_row(guide).update(high=1e9), r"rows\.1: its sizes are out of order"),
    ],
)
def test_a_newer_or_damaged_guide_is_refused(town, tmp_path, damage, says):
    guide = json.loads(town[1].read_bytes())
    damage(guide)
    (tmp_path / "guide.json").write_text(json.dumps(guide))
    with pytest.raises(reporter.InputError, match=says):
        reporter.lookup(tmp_path / "guide.json")


def test_a_guide_that_was_cut_short_is_refused(town, tmp_path):
    (tmp_path / "cut.json").write_bytes(town[1].read_bytes()[:300])
    with pytest.raises(reporter.InputError, match="not a whole guide"):
        reporter.lookup(tmp_path / "cut.json")


@pytest.mark.parametrize(("make", "count"), [(made.plain, 400), (made.bounded, 3500)])
def test_the_briefs_rule_of_thumb_is_where_a_gap_becomes_real(make, count):
    analysis = make()
    brief = brief_view(analysis.report, analysis.report, None)
    gap = brief.gap_rule.gap
    lookup = reporter.lookup(analysis)
    assert lookup.gap(count + gap, count).is_real is False
    assert lookup.gap(count + gap + 1, count).is_real is True


@pytest.mark.parametrize("trials", [1, 3])
@pytest.mark.parametrize("name", OPTIONS)
def test_the_size_of_a_lone_dropped_group_changes_no_byte(tmp_path, name, trials):
    def contents(hidden):
        release, truth = release_and_truth(seed=trials, trials=trials, hidden=hidden)
        if "tune" not in OPTIONS[name]:
            release = release.query("clamp == 6").drop(columns="clamp")
        if "measure" not in OPTIONS[name]:
            release, truth = (side.drop(columns="cost") for side in (release, truth))
        analysis = made.analysis(release, truth=truth, epsilon=0.2, **OPTIONS[name])
        return [path.read_bytes() for path in public_files(analysis, tmp_path)]

    assert contents(3) == contents(90_000)


def test_errors_that_round_to_one_margin_give_the_same_bytes(tmp_path):
    def contents(error):
        analysis = made.analysis(made.rows({551: error}))
        return [path.read_bytes() for path in public_files(analysis, tmp_path)]

    assert contents(22) == contents(28)
    assert all(narrow != wide for narrow, wide in zip(contents(28), contents(32), strict=True))


def test_the_command_names_both_files(tmp_path):
    answers([500.0] * 20, [501.0] * 20).to_csv(tmp_path / "in.csv", index=False)
    done = call("build", "in.csv", "--audience", "plain", "--format", "lookup", cwd=tmp_path)
    assert done.stdout.split()[-2:] == ["output/plain/lookup.html", "output/plain/guide.json"]
