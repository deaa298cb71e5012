"""A true value and the noise that was added to it."""

import pytest

from tests.ingest.helpers import assert_same, errors, evaluation, read, refusal, roles, write
from tests.makers import MASTER

NOISE = {"scale": 99, "column": {"noise": "e"}}


def answers_and_noise():
    """An evaluation that is longer than a sample, with its noisy answers and with its noise."""
    answers = evaluation(queries=100).round({"noisy_answer": 0})
    noise = answers.assign(e=answers["noisy_answer"] - answers["true_answer"])
    noise.drop(columns="noisy_answer").to_csv("noise.csv", index=False)
    return answers, "noise.csv"


@pytest.mark.parametrize("options", [{}, {"totals": [{"name": "All", "keys": []}]}])
def test_noise_gives_the_figures_of_the_noisy_answers(options):
    answers, noise = answers_and_noise()
    report = read(noise, column={"noise": "e"}, **options)
    assert_same(report, read(answers, **options))
    assert roles(report)["e"] == "noise"


@pytest.mark.slow
def test_noise_is_added_in_spark(session):
    answers, noise = answers_and_noise()
    assert_same(read(noise, column={"noise": "e"}, spark=MASTER), read(answers), rtol=1e-9)


def test_noise_may_be_named_by_a_pattern():
    write("a.csv", "k,f_true,m_true,m_noise,f_noise\na,10,20,-3,1\n")
    column = {"true_answer": "*_true", "noise": "*_noise"}
    assert read("a.csv", scale="sum", column=column).settings[0].bias == -1


def test_a_column_is_not_the_noise_by_its_name():
    report = read(write("a.csv", "k,true,noisy,noise\na,10,12,7\n"), scale=99)
    assert (errors(report), roles(report)["noise"]) == ([[2]], "unused")


@pytest.mark.parametrize(
    ("table", "options", "says"),
    [
        ("k,true,e\na,5,1\nb,5,\n", {}, 'line 3: column "e" is empty'),
        ("k,true,e\na,5,x\n", {}, 'line 2: column "e" holds "x"'),
        ("k,v,e\na,5,1\n", {}, "--column true_answer=NAME"),
        ("k,true,noisy,e\na,5,6,1\n", {}, "--ignore noisy"),
        ("k,true,e\na,5,1\n", {"measure": {"true": "sum"}}, "Leave out --measure"),
        ("k,e\na,1\n", {"truth": "t.csv"}, "leave out --truth"),
    ],
)
def test_noise_that_cannot_be_added_is_refused(table, options, says):
    write("t.csv", "k,count\na,5\n")
    assert says in refusal(write("a.csv", table), **NOISE, **options)
