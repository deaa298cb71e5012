"""The commands. Their docstrings are their help."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reporter.cli.flags import (
    INPUT_HELP,
    ConfigFile,
    Inputs,
    Quiet,
    assignments,
    input_flag,
    with_input_flags,
)
from reporter.cli.terminal import complain, progress, say
from reporter.errors import InputError
from reporter.typed import typed_number
from reporter.version import __version__

if TYPE_CHECKING:
    from reporter.api.analyzing import Analysis
    from reporter.api.writing import Written

EXIT_OF_VERDICT = {None: 0, "pass": 0, "fail": 1, "inconclusive": 3}

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,  # Rich would double the time that --help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        say(f"reporter {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """The accuracy report for differentially private data releases.

    \b
    reporter build results.csv
    reporter build release.parquet --truth true.csv --scale 20000 --epsilon 1

    Exit codes: 0 done; 1 a criterion fails or verify finds a difference; 2 bad input, with nothing
    written; 3 the review is inconclusive; 4 could not finish.
    """


@app.command()
@with_input_flags
def build(
    inputs: Inputs,
    *,
    reading: dict[str, Any],
    out: Annotated[
        str | None,
        typer.Option(
            "--out", "-o", metavar="DIR", help="Where to write.  [default: output/AUDIENCE]"
        ),
    ] = None,
    formats: Annotated[
        str, typer.Option("--format", metavar="LIST", help="Any of html,pdf,json,csv,md.")
    ] = "all",
    audience: Annotated[
        str, typer.Option(metavar="audit|review|plain", help="The edition to write.")
    ] = "audit",
    config: ConfigFile = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The report's title.")] = None,
    date: Annotated[
        str | None,
        typer.Option(metavar="YYYY-MM-DD", help="Its date.  [default: SOURCE_DATE_EPOCH or today]"),
    ] = None,
    focus: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=VALUE", help="The setting for page one, as in epsilon=0.5. Repeatable."
        ),
    ] = None,
    target: Annotated[
        float | None, typer.Option(metavar="X", help="The scaled error that the advice aims for.")
    ] = None,
    previous: Annotated[
        str | None,
        typer.Option(
            metavar="REPORT", help="The last release's report.json or PDF, to compare with."
        ),
    ] = None,
    templates: Annotated[
        str | None, typer.Option(metavar="DIR", help="Templates that replace the built-in ones.")
    ] = None,
    show_queries: Annotated[
        bool,
        typer.Option(
            "--show-queries", help="List the worst queries; the report becomes confidential."
        ),
    ] = False,
    quiet: Quiet = False,
) -> None:
    """Write the report.

    INPUT may also be a report.json or report.pdf, to make another edition without the data.
    """
    from reporter.api import writing

    try:
        with progress(quiet) as on_step:
            written = writing.build(
                inputs,
                out,
                audience=audience,
                formats=formats,
                config=config,
                previous=previous,
                show_queries=show_queries,
                on_step=on_step,
                title=title,
                date=date,
                focus=assignments(focus, "--focus", "epsilon=0.5"),
                target=target,
                templates=templates,
                **reading,
            )
    except writing.PdfNotWrittenError as failure:
        _announce(failure.written, quiet)
        raise
    _announce(written, quiet)
    raise typer.Exit(EXIT_OF_VERDICT[written.verdict])


@app.command()
@with_input_flags
def inspect(inputs: Inputs, *, reading: dict[str, Any], config: ConfigFile = None) -> None:
    """Show how the input is read, and its grid of settings."""
    from reporter.analysis.grid import grid_of

    analysis = _analyze(inputs, reading, config)
    say(analysis.fill("terminal/inspect.text", grid=grid_of(analysis.evaluation.settings)))


@app.command()
@with_input_flags
def check(
    inputs: Inputs, *, reading: dict[str, Any], config: ConfigFile = None, quiet: Quiet = False
) -> None:
    """Judge the criteria, without writing documents.

    Exits with 0 if they pass, 1 if one fails, and 3 if the evidence is inconclusive.
    """
    analysis = _analyze(inputs, reading, config, quiet)
    review = analysis.report.review
    if review is None:
        raise InputError(
            "There are no criteria to check. Give --config a file with [[criteria]] in it; "
            "`reporter init` writes one."
        )
    if not quiet:
        say(analysis.fill("terminal/check.text"))
    raise typer.Exit(EXIT_OF_VERDICT[review.verdict])


@app.command()
@with_input_flags
def init(
    inputs: Annotated[list[str] | None, typer.Argument(metavar="INPUT", help=INPUT_HELP)] = None,
    *,
    reading: dict[str, Any],
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="FILE", help="Where to write.")
    ] = Path("report.toml"),
) -> None:
    """Write a commented report.toml that fits the input."""
    from reporter.api.analyzing import as_flags
    from reporter.config.load import load_config
    from reporter.render.files import write_files
    from reporter.render.starter import starter_config

    if out.exists():
        raise InputError(f"{out} exists, and is left as it is. Remove it, or name another with -o.")
    config = load_config(None, as_flags(reading))
    report = _analyze(inputs, reading, None).report if inputs else None
    write_files(out.parent, {out.name: starter_config(config, report, out.parent).encode()})
    say(f"Wrote {out}. Edit it, then add --config {out} to `reporter build` or `reporter check`.")


@app.command()
def verify(
    report: Annotated[Path, typer.Argument(metavar="REPORT", help="A report.pdf or report.json.")],
    inputs: Inputs,
    truth: input_flag("truth") = None,  # type: ignore[valid-type]
    spark: input_flag("spark") = None,  # type: ignore[valid-type]
) -> None:
    """Recompute a report's figures and say what differs.

    Uses the options that the report records. Exits with 0 if inputs and figures match, else 1.
    """
    from reporter.api.verifying import verify_report
    from reporter.render.context import template_context
    from reporter.render.templates import Templates

    with progress() as on_step:
        recorded, result = verify_report(report, inputs, truth, spark, on_step)
    say(Templates(template_context(recorded, "audit")).fill("terminal/verify.text", result=result))
    raise typer.Exit(0 if result.matches else 1)


@app.command()
def explain(
    error: Annotated[str, typer.Option(metavar="X", help="The absolute error of a count.")],
    scale: Annotated[str, typer.Option(metavar="N", help="Records in the dataset.")],
    answer: Annotated[str | None, typer.Option(metavar="X", help="A count to judge.")] = None,
) -> None:
    """Say in plain words what one error means."""
    from reporter.render.templates import Templates

    size, records, count = map(typed_number, (error, scale, answer))
    if size is None or not 0 <= size < math.inf:
        raise InputError(f"--error is {error}. Give the size of the error, 0 or more.")
    if records is None or records < 1 or not records.is_integer():
        raise InputError(f"--scale is {scale}. Give the number of records, 1 or more.")
    if answer is not None and (count is None or not 0 <= count <= records):
        raise InputError(f"--answer is {answer}. Give a count from 0 to the scale, {scale}.")
    say(Templates({}).fill("terminal/explain.text", error=size, scale=int(records), answer=count))


def _analyze(
    inputs: list[str], reading: dict[str, Any], config: str | None, quiet: bool = False
) -> "Analysis":
    from reporter.api.analyzing import prepare

    options = {name: value for name, value in reading.items() if name != "truth"}
    with progress(quiet) as on_step:
        analysis = prepare(inputs, reading["truth"], config, options).read(on_step)
    for hint in analysis.hints:
        complain(hint)
    return analysis


def _announce(written: "Written", quiet: bool) -> None:
    if not quiet:
        say(written.headline)
        if written.verdict:
            say(f"Verdict: {written.verdict}")
        for path in written.paths.values():
            say(f"  {path}")
    for notice in written.notices:
        complain(notice)
    if written.left_over:
        complain(f"Left from an earlier build: {', '.join(map(str, written.left_over))}")
