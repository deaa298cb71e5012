"""Slips that are easy to make in report.toml get a message that names their cause."""

import pytest

from reporter.config.load import load_config
from reporter.errors import InputError

RULE = '[[criteria]]\nmetric = "rmse"\nmax = 1\n'


def load(folder, text):
    (folder / "report.toml").write_text(text)
    return load_config(folder / "report.toml", {})


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        (RULE + "where = { day = 2026-03-01 }", 'in quotes, as the input spells it: "2026-03-01"'),
        (RULE + 'where = { day = ["2026-03-01", 2026-03-02] }', 'spells it: "2026-03-02"'),
        (RULE + "where = { day = { min = 2026-03-01 } }", r'list the dates, as in \["2026-03-01"]'),
        ("[focus]\nday = 2026-03-01", 'focus.day has a date without quotes.* "2026-03-01"'),
        ('[input]\ntruth = "C:\\Users\\me\\counts.csv"\nscale = 5\n', "forward slashes"),
        ('[input]\ntruth = "C:\\data\\counts.csv"', "forward slashes"),
        ('[input]\ntruth = "data\\true.csv"', "truth is .* forward slashes"),
        ('[[tables]]\nname = "A"\ninput = ["out\\new.csv"]', "input is .* forward slashes"),
        ("title = Town", "Text needs quotes"),
    ],
)
def test_the_message_gives_the_remedy(tmp_path, text, remedy):
    with pytest.raises(InputError, match=remedy):
        load(tmp_path, text)


def test_the_remedies_work(tmp_path):
    text = "date = 2026-03-01\n[input]\ntruth = 'data\\true.csv'\n"
    config = load(tmp_path, text + RULE + 'where = { day = "2026-03-01" }')
    assert config.input.truth == tmp_path / "data\\true.csv"
    assert config.criteria[0].where == {"day": "2026-03-01"}
