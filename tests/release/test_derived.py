"""Maps, filters and ties, and what is said of a total, share or ranking that cannot be made."""

from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from pytest import approx

from tests.makers import together
from tests.release.helpers import (
    TRACTS,
    TRUE_TRACTS,
    listing,
    refusal,
    report_of,
    tracts,
    two_tables,
)

MAP = "tract,district\n1,A\n2,A\n3,B\n"  # A is exact, and B is off by 8
FRAME = pd.DataFrame({"tract": [1, 2, 3], "district": [*"AAB"]})


def by_district(given, keys=("district",)):
    """The option for totals by district, from a map that may be given as CSV text."""
    if isinstance(given, str):
        Path("map.csv").write_text(given, "utf-8")
        given = "map.csv"
    return {"totals": [{"name": "Districts", "keys": keys, "map": given}]}


@pytest.mark.parametrize(
    "given",
    [
        MAP,
        "Tract ;District;Note\n1;A;\n2;A;new\n3;B;\n4;;unused\n",
        "tract,district\n1.0,A 1\n2.0,A\u00a01\n3.0,B\n",
        "tract,district\n01,7\n02,7.0\n03,8\n",
        FRAME,
        FRAME.astype({"tract": float}),
        FRAME.set_index("tract")["district"],
        pl.from_pandas(FRAME),
    ],
    ids=["plain", "untidy", "7.0", "07", "pandas", "floats", "series", "polars"],
)
@pytest.mark.parametrize("spelling", [int, "{}.0".format], ids=["7", "7.0"])
def test_a_map_as_it_lies(given, spelling):
    sides = (frame.assign(tract=frame["tract"].map(spelling)) for frame in (TRACTS, TRUE_TRACTS))
    report = report_of(*sides, **by_district(given))
    assert listing(report, "queries", "max_abs_error", "mean_abs_error")[1] == (2, 8, 4)


def test_a_map_may_have_numbers_only_inside_its_labels():
    names = {1: "Ward 1 east", 2: "Ward 2 east", 3: "Ward 3 west"}
    sides = [frame.assign(tract=frame["tract"].map(names)) for frame in (TRACTS, TRUE_TRACTS)]
    rows = "".join(f"{name};Far {name[-4:]}\n" for name in names.values())
    report = report_of(*sides, **by_district(f"tract;district\n{rows}"))
    assert listing(report, "queries", "max_abs_error", "mean_abs_error")[1] == (2, 8, 4)


def test_keys_that_differ_only_as_text_stay_apart():
    names = {1: "7", 2: "07", 3: "8"}
    sides = [frame.assign(tract=frame["tract"].map(names)) for frame in (TRACTS, TRUE_TRACTS)]
    assert 'lacks tract "07"' in refusal(*sides, **by_district("tract,district\n7,A\n8,B\n"))
    report = report_of(*sides, **by_district("tract,district\n7,A\n07,B\n8,C\n"))
    assert report.settings[1].queries == 3


def test_a_map_goes_by_the_subgroup_too():
    sides = (together(f.assign(state="X"), f.assign(state="Y")) for f in (TRACTS, TRUE_TRACTS))
    given = together(FRAME.assign(state="X"), FRAME.assign(state="Y", district="C"))
    report = report_of(*sides, by="state", **by_district(given))
    assert listing(report, "by", "mean_abs_error")[2:] == [({"state": "X"}, 4), ({"state": "Y"}, 8)]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("tract,district\n1,A\n2,A\n", 'map.csv lacks tract "3"'),
        (MAP + "2,B\n", 'map.csv has tract "2" twice'),
        (MAP + "2.0,B\n", 'map.csv has tract "2" twice'),
        (MAP.replace("B", ""), 'empty cell beside tract "3"'),
        (MAP.replace("tract", "area"), 'A map needs a key of the table ("tract", "age")'),
        (MAP.replace("district", "distrikt"), 'Did you mean "distrikt"?'),
        ("tract,district\n", "map.csv"),
        ("", "map.csv"),
        ("tract,district,district\n1,A,A\n2,A,B\n3,B,B\n", 'two columns named "district"'),
        (Path("absent.csv"), "absent.csv does not exist"),
        (7, 'totals "Districts"'),
    ],
)
def test_a_wrong_map_is_refused(given, message):
    assert message in refusal(TRACTS, TRUE_TRACTS, **by_district(given))


@pytest.mark.parametrize(
    "slip", ["upper vale 7", "Upper  Vale 7", "Upper-Vale 7", "UpperVale 07", "Upper Valé 7."]
)
def test_a_district_that_is_spelt_in_two_ways_is_refused(slip):
    given = f"tract,district\n1,Upper Vale 7\n2,{slip}\n3,B\n"
    message = refusal(TRACTS, TRUE_TRACTS, **by_district(given))
    assert '"Upper Vale 7" beside tract "1"' in message
    assert f'"{slip}" beside tract "2"' in message


@pytest.mark.parametrize("mark", ["#N/A", "#REF!", "#NAME?", "nan", "NULL"])
def test_a_failed_look_up_is_no_district(mark):
    message = refusal(TRACTS, TRUE_TRACTS, **by_district(MAP.replace("2,A", f"2,{mark}")))
    assert f'"{mark}" beside tract "2", which marks a missing value' in message


@pytest.mark.parametrize(
    "names", [("NA", "Nan", "Unassigned"), ("1-12", "11-2", "112"), ("A", "A-", "A+")]
)
def test_districts_that_differ_stay_apart_and_spare_rows_do_not_matter(names):
    given = "tract,district\n1,{}\n2,{}\n3,{}\n4,#N/A\n".format(*names)
    assert report_of(TRACTS, TRUE_TRACTS, **by_district(given)).settings[1].queries == 3


def test_a_map_that_adds_nothing_is_refused():
    assert 'Add one of "district"' in refusal(TRACTS, TRUE_TRACTS, **by_district(MAP, ["age"]))


def test_a_share_is_in_points_and_is_not_clamped():
    truth, release = tracts(10, 30, 5, 5, 0, 0), tracts(-10, 30, -4, 4, 7, 1)
    shares = [{"name": "Old", "keys": "tract", "of": {"age": "old"}}]
    old = report_of(release, truth, shares=shares).settings[1]
    assert (old.kind, old.queries, old.bias, old.dropped_share) == ("share", 2, 150 - 75, 0.5)


@pytest.mark.parametrize(
    ("labels", "wanted"),
    [([1, 2], 2), (["1.0", "2.0"], 2), (["01", "02"], 2.0), ([1, 2**60 + 1], 2**60 + 1)],
)
def test_a_filter_finds_a_number_however_it_is_written(labels, wanted):
    sides = (frame.assign(age=labels * 3) for frame in (TRACTS, TRUE_TRACTS))
    report = report_of(*sides, shares=[{"name": "Old", "keys": "tract", "of": {"age": wanted}}])
    assert report.settings[1].bias == approx((-1 - 2.5 + 5800 / 208 - 25) / 3)


def test_a_tie_goes_to_the_key_that_sorts_first():
    truth = pd.DataFrame({"tract": ["10", "9", "8"], "count": [50, 50, 1]})
    rankings = [{"name": "Top", "top": 1}]
    kept = [
        report_of(truth.assign(count=counts), truth, rankings=rankings).rankings[0].kept
        for counts in ([50, 51, 0], [51, 50, 0])
    ]
    assert kept == [1, 0]


@pytest.mark.parametrize(
    ("section", "entry", "message"),
    [
        ("totals", {"keys": "trakt"}, '"trakt" is not a key of the table. Did you mean "tract"?'),
        ("totals", {"keys": "tract", "table": "Tract"}, 'Did you mean "Tracts"?'),
        ("totals", {"keys": "tract", "table": None}, 'which table it is of: "Tracts", "States"'),
        ("totals", {"keys": "tract", "name": "States"}, "that name is taken"),
        ("totals", {"key": "tract"}, "totals[1].key is not a known key. Did you mean 'keys'?"),
        ("totals", {}, "totals[1].keys is missing"),
        ("shares", {"keys": "tract", "of": {"age": "olde"}}, 'nothing. Did you mean "old"?'),
        ("shares", {"keys": "tract", "of": {"ages": "old"}}, 'Did you mean "age"?'),
        ("shares", {"keys": "tract", "of": {"age": []}}, "selects nothing"),
        ("shares", {"keys": "tract", "of": {"tract": 1}}, '"tract" is in both keys and of'),
        ("shares", {"keys": ["tract", "age"], "of": "largest"}, "each share would be 100%"),
        ("shares", {"keys": "tract", "of": "biggest"}, 'or as "largest"'),
        ("shares", {"keys": "tract", "of": {}}, "shares[1].of is {}"),
        ("rankings", {"of": {"age": True}}, "rankings[1].of.age is True. Write"),
        ("rankings", {"top": 7}, "top is 7, but its table has only 6 rows"),
        ("rankings", {"top": 4, "of": {"age": "old"}}, "only 3 rows"),
        ("rankings", {"top": 10**30}, "only 6 rows"),
        ("rankings", {"top": 0}, "rankings[1].top is 0"),
    ],
)
def test_a_wrong_entry_is_named(section, entry, message):
    entries = {section: [{"name": "Mine", "table": "Tracts"} | entry]}
    assert message in refusal(tables=two_tables(), **entries)


@pytest.mark.parametrize(
    ("inputs", "options"),
    [
        ([pd.DataFrame({"mean_abs_error": [1.0]})], {}),
        ([TRACTS, TRUE_TRACTS], {"measure": {"count": "sum"}}),
    ],
)
def test_only_counts_can_be_added_up(inputs, options):
    totals = [{"name": "All", "keys": []}]
    assert "the true count of each group" in refusal(*inputs, scale=1000, totals=totals, **options)
