"""Parts that have an order: dates and numbers."""

from tests.makers import one_setting, together
from tests.render.inputs import counts, near


def _days(*errors):
    """Counts of 1,200 on each day from 1 March, with these errors."""
    frames = []
    for day, error in enumerate(errors, start=1):
        frames.append(counts((40, 1200, error), date=f"2026-03-{day:02}"))
    return together(*frames)


def a_broken_day(build):
    built = build(_days(*[12] * 4, 600, *[12] * 4), by="date")
    release = built.audit.release
    assert (release.heading, release.series.heading) == ("unusual", "unusual")
    assert [setting.by["date"] for setting in release.series.unusual] == ["2026-03-05"]
    warning = built.warning("unusual_part")
    assert (warning.setting.relative_error, warning.usual) == near((600 / 1200, 12 / 1200))
    assert "5 March 2026" in built.text


def three_times_the_usual_error_is_not_yet_unusual(build):
    series = build(_days(*[12] * 7, 36), by="date").audit.release.series
    assert (series.heading, len(series.points)) == ("none_unusual", 8)


def _on(*dates):
    return together(*(counts((40, 1200, 12), date=date) for date in dates))


def slashes_that_could_be_read_both_ways(build):
    built = build(_on("02/01/2026", "01/02/2026", "01/03/2026"), by="date")
    series = built.audit.release.series
    assert [place - series.places[0] for place in series.places] == [0, 1, 30]
    assert "as if the month came first" in built.text


def dots_that_could_be_read_both_ways(build):
    built = build(_on("02.01.2026", "01.02.2026", "01.03.2026"), by="date")
    series = built.audit.release.series
    assert [place - series.places[0] for place in series.places] == [0, 30, 58]
    assert "as if the day came first" in built.text


def numbered_parts_keep_their_order(build):
    frame = together(*(one_setting([ward, ward], ward=ward) for ward in (2, 10, 1)))
    built = build(frame, by="ward", labels={"ward": "Ward"})
    release = built.audit.release
    assert (release.series.heading, release.series.order) == ("plain", "numbers")
    assert [row.headline.threshold for row in release.scorecard.rows.shown] == [10, 20, 100]
    assert "Ward 10" in built.text
