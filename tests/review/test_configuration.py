"""Reading and checking a configuration."""

import pytest

import reporter
from tests.makers import one_setting, saved

CRITERION = '[[criteria]]\nmetric = "mean_scaled_error"\n'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('titel = "x"', ["titel", "'title'"]),
        ("[input]\nscael = 5", ["input.scael", "'scale'"]),
        ("scale = 5", ["scale", "under [input]"]),
        ('[release]\ntitle = "x"', ["release.title", "at the top"]),
        ('[[criteria]]\nmetrik = "bias"\nmax = 1', ["criteria[1].metrik", "'metric'"]),
        ('[[criteria]]\nmetric = "drop_share"\nmax = 1', ["drop_share", "'dropped_share'"]),
        ('[[criteria]]\nmetric = "dropped_share"\nmax = 5', ["0.05"]),
        (CRITERION, ["criteria[1]", "max or min"]),
        (CRITERION + "max = 1\nwhere = { scale = { mim = 1 } }", ["mim", "'min'"]),
        (CRITERION + "max = 1\nwhere = { epsilom = 1 }", ["epsilom", "'epsilon'"]),
        ('[criteria]\nmetric = "bias"', ["[[criteria]]"]),
        ("tolerance = 10", ["tolerance", "less than 1"]),
        ('paper = "A5"', ["paper", "'A4' or 'Letter'"]),
        ("title = no quotes", ["line 1"]),
        ('logo = "absent.svg"', ["absent.svg"]),
        ('font = "report.toml"', ["font", ".ttf"]),
    ],
)
def test_a_wrong_configuration_names_the_key_and_the_remedy(tmp_path, text, words):
    config = tmp_path / "report.toml"
    config.write_text(text)
    with pytest.raises(reporter.InputError) as error:
        reporter.build(one_setting([1, 2]), tmp_path / "out", config=config, formats="html")
    assert [word for word in words if word not in str(error.value)] == []
    assert not (tmp_path / "out").exists()


def test_paths_are_relative_to_the_file_and_a_flag_overrides_it(tmp_path):
    folder = tmp_path / "elsewhere"
    folder.mkdir()
    (folder / "true.csv").write_text("group,count\na,10\nb,30\n")
    (folder / "report.toml").write_text('[input]\ntruth = "true.csv"\nscale = 100\nepsilon = 1')
    (tmp_path / "noisy.csv").write_text("group,count\na,12\nb,26\n")
    table = reporter.analyze(tmp_path / "noisy.csv", config=folder / "report.toml", scale=300).table
    assert table.loc[0, ["scale", "epsilon", "mean_scaled_error"]].tolist() == [300, 1, 0.01]


def test_an_option_that_shaped_the_figures_cannot_change_afterwards(tmp_path):
    analysis = reporter.analyze(saved(one_setting([1, 2]), tmp_path / "in.csv"))
    with pytest.raises(reporter.InputError, match="tolerance cannot change"):
        reporter.write(analysis, tmp_path, tolerance=0.2)
