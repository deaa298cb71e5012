"""A figure is public or signed only if it is declared so, whatever it is called."""

from dataclasses import replace

import pytest

from reporter.analysis.figures.figure import Figure
from reporter.analysis.figures.setting import FIGURES
from reporter.record.bounds import impossibilities
from reporter.record.public import public_report
from tests.makers import answers, report_of

TRUE = list(range(100, 140))


@pytest.fixture(scope="module")
def one_group_dropped():
    return report_of(answers(TRUE, [None, *(count + 2 for count in TRUE[1:])]))


def test_the_brief_sees_a_figure_that_is_declared_public(one_group_dropped):
    assert public_report(one_group_dropped).settings[0].rmse_released == pytest.approx(2)


def test_released_in_its_name_does_not_make_a_figure_public(one_group_dropped, monkeypatch):
    monkeypatch.setitem(FIGURES, "rmse_released", Figure("detail", None))
    assert public_report(one_group_dropped).settings[0].rmse_released is None


@pytest.mark.parametrize(
    ("figure", "refused"),
    [("bias", False), ("bias_released", False), ("bias_standard_error", True), ("rmse", True)],
)
def test_only_a_signed_figure_may_be_stored_as_negative(one_group_dropped, figure, refused):
    setting = replace(one_group_dropped.settings[0], **{figure: -1.0})
    faults = list(impossibilities(replace(one_group_dropped, settings=(setting,))))
    assert faults == ([f"settings.0.{figure} is -1.0, but must be 0 or more"] if refused else [])
