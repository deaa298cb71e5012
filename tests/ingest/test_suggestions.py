"""What a refusal suggests must lead to the right report."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from reporter.cli.commands import app
from reporter.errors import InputError
from reporter.record.storage import load_report
from tests.ingest.helpers import write
from tests.makers import call

PAIRS = "area,men_sf,women_sf,men_dp,women_dp\na,10,20,11,23\n"


def build(files, *options):
    """The refusal, or else each setting's error."""
    paths = {write(name, content) for name, content in files.items()}
    inputs = [*sorted(paths - {"t.csv"}), *(["--truth", "t.csv"] if "t.csv" in paths else [])]
    arguments = ["build", *inputs, "--scale", "99", "--format", "json", "-o", "out", *options]
    try:
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    except InputError as error:
        return error
    return [setting.mean_abs_error for setting in load_report(Path("out/report.json")).settings]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"r.csv": PAIRS}, [2]),
        ({"r.csv": "k,new a,new b,old a,old b,old c\nx,10.5,23.5,10,20,7\n"}, [2]),
        ({"r.csv": "bin,before,after\n1,50,51.5\n2,70,72.5\n"}, [2]),
        ({"r.csv": "bin,true,output\n1,50,51\n2,70,73\n"}, [2]),
        ({"r.csv": "epsilon,mae_a,mae_b\n1,2,6\n"}, [2, 6]),
        ({"r.csv": "epsilon,dp_mae,exact_mae\n1,6,2\n"}, [6, 2]),
        ({"r.csv": "bucket,unnoised_metric,noise\na,10,1\nb,20,-3\n"}, [2]),
        ({"r.csv": "bucket,true,Noise\na,10,1\nb,20,-3\n"}, [2]),
        ({"r.csv": "10,21\n9,13\n", "t.csv": "9,10\n10,20\n"}, [2]),
        ({"r.csv": "k,count\na,6\n", "t.csv": "k,s,j,count\na,f,x,1\na,m,x,1\na,m,y,2\n"}, [2]),
        ({"r.csv": "seed,k,j,mae\n1,1,5,1\n2,1,5,3\n1,2,5,5\n2,2,5,7\n"}, [2, 6]),
        ({"r.csv": "time,trial,k,mae\n7,0,1,2\n8,0,2,6\n"}, [2, 6]),
        ({"a/r.csv": "trial,mae\n0,2\n", "b/r.csv": "trial,mae\n0,6\n"}, [2, 6]),
    ],
)
def test_a_suggested_command_works(files, expected):
    assert build(files, *build(files).suggested) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"r.csv": "query,k,true,noisy\na,1,5,6\na,2,5,8\n"}, [[1, 3], [2], [2]]),
        (
            {"a.csv": "query,true,noisy\na,5,6\n", "b.csv": "query,true,noisy\na,5,8\n"},
            [[1, 3], [2]],
        ),
        ({"r.csv": "k,v,count\na,x,6\na,y,8\n", "t.csv": "k,count\na,5\n"}, [[1, 3], [2]]),
        ({"r.csv": "k,true,noisy,eps_1\na,5,6,8\n"}, [[1]]),
        ({"r.csv": "k,count\na,<5\n", "t.csv": "k,count\na,4\n"}, [[4]]),
        ({"r.csv": "k,true,noisy\na,1,6\n", "t.csv": "k,count\na,4\n"}, [[2]]),
    ],
)
def test_each_option_in_a_message_works(files, expected):
    offers = re.findall(r"--(?!truth)[a-z]+ (?!the )(?:'[^']*'|[\w=]+)", str(build(files)))
    assert [build(files, *shlex.split(offer)) for offer in offers] == expected


@pytest.mark.parametrize(
    "table",
    [
        "seed,a_L1,b_L1,a_Linf,b_Linf\n0,10,20,11,21\n1,50,70,52,73\n",
        "seed,dp_rmse,true_rmse\n0,10,11\n1,50,52\n",
        "seed,a_low,b_low,a_high,b_high\n0,0.1,0.2,0.11,0.21\n1,0.5,0.7,0.52,0.73\n",
        "epsilon,laplace,gauss\n1,1.1,1.3\n0.1,10.2,12.4\n",
        "area,men,women\na,100,109\nb,110,98\n",
        "seed,mae_mean,mae_std\n0,10,1\n1,50,2\n",
    ],
)
def test_no_reading_is_proposed_without_support(table):
    error = build({"r.csv": table})
    assert not error.suggested
    assert set(re.findall(r"_(?:answer|error)=([^ ,.]+)", str(error))) == {"NAME"}


@pytest.mark.parametrize(
    ("release", "truth"),
    [
        ("area,young,old\na,11,23\nb,31,43\n", "area,young,old\na,10,20\nb,30,40\n"),
        ("year,young,old\n1,11,23\n2,31,43\n", "year,old,young\n1,20,10\n2,40,30\n"),
        ("k,j,0-17,18+\na,x,11,23\na,y,31,43\n", "k,j,0-17,18+\na,x,10,20\na,y,30,40\n"),
        ("eps,run,k,f,m\n1,1,a,11,23\n1,2,a,13,21\n", "k,f,m\na,10,20\n"),
        (",f,m\na,11,23\nb,31,43\n", ",f,m\na,10,20\nb,30,40\n"),
        ("k,2024,2025\na,11,23\nb,31,43\n", "k,2024,2025\na,10,20\nb,30,40\n"),
    ],
)
def test_the_message_for_a_cross_table_reads_it(release, truth):
    files = {"r.csv": release, "t.csv": truth}
    _, remedy = str(build(files)).split("for the others: ")
    assert build(files, *shlex.split(remedy.removesuffix("."))) == [2]


def test_the_whole_command_is_printed():
    refused = call("inspect", write("my pairs.csv", PAIRS), "--scale", "99")
    command = refused.stderr.splitlines()[-1].removeprefix("Try: reporter ")
    assert (refused.returncode, call(*shlex.split(command)).returncode) == (2, 0)
