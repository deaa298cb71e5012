"""The commands. A command's docstring is its help, and what it returns is the exit code."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reporter.cli.flags import (
    config_flag,
    input_flag,
    input_flags,
    inputs_argument,
    previous_flag,
    quiet_flag,
    repeated_flag,
    tolerance_flags,
)
from reporter.cli.help_sections import SectionedCommand
from reporter.cli.terminal import complain, progress, say
from reporter.errors import InputError
from reporter.flag_numbers import parse_flag_number
from reporter.version import __version__

if TYPE_CHECKING:
    from reporter.api.analyzing import Analysis
    from reporter.api.writing import Written

EXIT_OF_VERDICT = {None: 0, "pass": 0, "fail": 1, "inconclusive": 3}  # None: no criteria


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="reporter %(version)s")
def app() -> None:
    """The accuracy report for differentially private data releases.

    \b
    reporter build results.csv
    reporter build release.parquet --truth true.csv --scale 20000 --epsilon 1

    Exit codes: 0 done; 1 a criterion fails or verify finds a difference; 2 bad input, with nothing
    written; 3 the review is inconclusive; 4 could not finish.
    """


@app.command(cls=SectionedCommand)
@inputs_argument
@click.option("--out", "-o", metavar="DIR", help="Where to write.  [default: output/AUDIENCE]")
@click.option(
    "--audience",
    metavar="audit|review|plain",
    default="audit",
    show_default=True,
    help="The edition to write.",
)
@click.option(
    "--format",
    "formats",
    metavar="LIST",
    help="Any of html,pdf,json,csv,md,docx,figures,lookup.  [default: the first five]",
)
@click.option(
    "--language", metavar="en|es|fr|de|FILE.po", help="The plain brief's language.  [default: en]"
)
@config_flag
@click.option("--title", metavar="TEXT", help="The report's title.")
@click.option(
    "--date", metavar="YYYY-MM-DD", help="Its date.  [default: SOURCE_DATE_EPOCH or today]"
)
@repeated_flag("focus", "FIELD=VALUE", "The setting for page one, as in epsilon=0.5.")
@click.option(
    "--target", type=float, metavar="X", help="The scaled error that the advice aims for."
)
@previous_flag
@click.option("--templates", metavar="DIR", help="Templates that replace the built-in ones.")
@click.option("--show-queries", is_flag=True, help="List the worst queries, with true counts.")
@tolerance_flags
@quiet_flag
@input_flags
def build(inputs: tuple[str, ...], quiet: bool, **options: Any) -> int:
    """Write the report.

    INPUT is a file, a folder, a glob, or - for standard input; several make one evaluation. It may
    also be a report.json or report.pdf, to make another edition without the data. A configuration
    with [[tables]] needs no INPUT.
    """
    from reporter.api import writing

    try:
        with progress(quiet) as on_step:
            written = writing.build(inputs, on_step=on_step, **options)
    except writing.PdfNotWrittenError as failure:
        if failure.written.paths:
            _announce(failure.written, quiet)
        raise
    _announce(written, quiet)
    return EXIT_OF_VERDICT[written.verdict]


@app.command(cls=SectionedCommand)
@inputs_argument
@config_flag
@input_flags
def inspect(inputs: tuple[str, ...], **options: Any) -> None:
    """Show how the input is read, and its grid of settings."""
    from reporter.analysis.findings.grid import grid_of

    analysis = _analyze(inputs, **options)
    say(analysis.fill("terminal/inspect.text", grid=grid_of(analysis.evaluation.settings)))


@app.command(cls=SectionedCommand)
@inputs_argument
@config_flag
@previous_flag
@tolerance_flags
@quiet_flag
@input_flags
def check(inputs: tuple[str, ...], previous: str | None, quiet: bool, **options: Any) -> int:
    """Judge the criteria, without writing documents.

    Exits with 0 if they pass, 1 if one fails, and 3 if the evidence is inconclusive.
    """
    from reporter.api.composing import compose_report
    from reporter.record.storage import load_report
    from reporter.render.edition import make_edition

    previous_report = load_report(Path(previous)) if previous else None  # before the long read
    analysis = _analyze(inputs, quiet=quiet, **options)
    config = analysis.config
    report = compose_report(
        analysis.evaluation,
        config.options(),
        analysis.date(config),
        stored=analysis.stored,
        previous=previous_report,
    )
    review = report.review
    if review is None:
        raise InputError(
            "There are no criteria to check. Give --config a file with [[criteria]] in it, "
            "or with a max under [budget]; `reporter init` writes one."
        )
    if not quiet:
        say(make_edition(report, "audit", config).templates.fill("terminal/check.text"))
    return EXIT_OF_VERDICT[review.verdict]


@app.command(cls=SectionedCommand)
@inputs_argument
@click.option(
    "--out",
    "-o",
    type=Path,
    metavar="FILE",
    default="report.toml",
    show_default=True,
    help="Where to write.",
)
@input_flags
def init(inputs: tuple[str, ...], out: Path, **options: Any) -> None:
    """Write a commented report.toml that fits the input."""
    from reporter.api.analyzing import as_flags
    from reporter.config.load import load_config
    from reporter.render.files import write_files
    from reporter.render.starter import starter_config

    if out.exists():
        raise InputError(f"{out} exists, and is left as it is. Remove it, or name another with -o.")
    config = load_config(None, as_flags(options))
    report = _analyze(inputs, **options).report if inputs else None
    write_files(out.parent, {out.name: starter_config(config, report, out.parent).encode()})
    say(f"Wrote {out}. Edit it, then add --config {out} to `reporter build` or `reporter check`.")


@app.command()
@click.argument("report", type=Path)
@inputs_argument
@config_flag
@input_flag("truth")
@input_flag("spark")
def verify(
    report: Path, inputs: tuple[str, ...], config: str | None, truth: str | None, spark: str | None
) -> int:
    """Recompute a report and say what differs.

    REPORT is a report.pdf or report.json, whose recorded options are used; --config says only
    where its files lie. Exits with 0 if all that it compares matches, and otherwise with 1.
    """
    from reporter.api.verifying import verify_report
    from reporter.narrative.verification import verification_view
    from reporter.render.context import templates_for

    with progress() as on_step:
        recorded, result = verify_report(report, inputs, truth, spark, on_step, config)
    templates = templates_for(recorded, "audit")
    view = verification_view(result, has_previous=recorded.previous is not None)
    say(templates.fill("terminal/verify.text", result=result, view=view))
    return 0 if result.matches else 1


@app.command()
@click.argument("release", nargs=-1, required=True)
@click.option(
    "--report", metavar="REPORT", required=True, help="Its guide.json, report.json or PDF."
)
@click.option("--out", "-o", metavar="FILE", required=True, help="A .csv or .parquet file.")
@click.option("--table", metavar="NAME", help="Which of the report's tables it is.")
@repeated_flag("focus", "FIELD=VALUE", "What its rows do not say, as in epsilon=0.5.")
@repeated_flag("ignore", "NAME", "A column that the report does not know, to be copied unread.")
@input_flag("suppressed")
@input_flag("sheet")
@input_flag("decimal")
@input_flag("delimiter")
@input_flag("encoding")
@quiet_flag
def annotate(release: tuple[str, ...], quiet: bool, **options: Any) -> None:
    """Copy a release with a margin and a use beside each count.

    RELEASE is one table: a file, a folder of its parts, a glob, or - for standard input. Its true
    counts are not needed.
    """
    from reporter.api import annotating

    with progress(quiet) as on_step:
        annotated = annotating.annotate(release, on_step=on_step, **options)
    if not quiet:
        say(annotated.summary)
    for notice in annotated.notices:
        complain(notice)


@app.command()
@click.option("--error", metavar="X", help="The absolute error of a count.")
@click.option("--scale", metavar="N", help="Records in the dataset.")
@repeated_flag("answer", "X", "A count to judge.")
@click.option(
    "--compare", nargs=2, multiple=True, metavar="A B", help="Two counts to tell apart. Repeatable."
)
@repeated_flag("total", "A+B+...", "Counts to add up.")
@repeated_flag("group", "N", "For sums, means and shares: the count of each value's group.")
@click.option("--report", metavar="REPORT", help="A guide.json, report.json or PDF to look in.")
@click.option("--table", metavar="NAME", help="The table of the report that it stands in.")
@repeated_flag("focus", "FIELD=VALUE", "Its setting in the report, as in epsilon=0.5.")
def explain(
    error: str | None,
    scale: str | None,
    answer: list[str] | None,
    compare: tuple[tuple[str, str], ...],
    total: list[str] | None,
    group: list[str] | None,
    report: str | None,
    table: str | None,
    focus: dict[str, str] | None,
) -> None:
    """Say what published counts could really be, or what one error means.

    \b
    reporter explain --report guide.json --answer 420
    reporter explain --report guide.json --compare 431 420
    reporter explain --report guide.json --total 420+431+77
    reporter explain --error 100 --scale 1000
    """
    needs_report = compare or total or group or table or focus
    if report is not None and error is None and scale is None:
        from reporter.api.explaining import explain_published, questions_of

        questions = questions_of(answer or (), compare, total or (), group or ())
        say(explain_published(report, questions, table, focus or {}))
    elif report is None and error is not None and scale is not None and not needs_report:
        counts: list[str | None] = [*answer] if answer else [None]
        say("\n\n".join(_explain_error(error, scale, count).strip() for count in counts))
    else:
        raise InputError(
            "Give --error and --scale, or else --report and --answer. "
            "--compare, --total, --group, --table and --focus go with --report."
        )


def _explain_error(error: str, scale: str, answer: str | None) -> str:
    from reporter.narrative.explain import explain_view
    from reporter.render.templates import Templates

    size = parse_flag_number(error)
    records = parse_flag_number(scale)
    count = parse_flag_number(answer)
    if size is None or not 0 <= size < math.inf:
        raise InputError(f"--error is {error}. Give the size of the error, 0 or more.")
    if records is None or records < 1 or not records.is_integer():
        raise InputError(f"--scale is {scale}. Give the number of records, 1 or more.")
    if answer is not None and (count is None or not 0 <= count <= records):
        raise InputError(f"--answer is {answer}. Give a count from 0 to the scale, {scale}.")
    given = {"error": size, "scale": int(records), "answer": count}
    view = explain_view(size, int(records), count)
    return Templates({}).fill("terminal/explain.text", view=view, **given)


def _analyze(
    inputs: tuple[str, ...],
    truth: str | None,
    config: str | None = None,
    quiet: bool = False,
    **options: Any,
) -> "Analysis":
    """Analyzes the inputs, showing progress and any hints."""
    from reporter.api.analyzing import prepare

    with progress(quiet) as on_step:
        analysis = prepare(inputs, truth, config, options).read(on_step)
    for hint in analysis.hints:
        complain(hint)
    return analysis


def _announce(written: "Written", quiet: bool) -> None:
    """Prints the headline, the verdict and the files of a build, and then its notices."""
    if not quiet:
        say(written.headline)
        if written.verdict:
            say(f"Verdict: {written.verdict}")
        for path in [*written.paths.values(), *written.companions]:
            say(f"  {path}")
    for notice in written.notices:
        complain(notice)
    if written.left_over:
        complain(f"Left from an earlier build: {', '.join(map(str, written.left_over))}")
