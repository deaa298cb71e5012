"""`reporter explain --report`: answers about published figures, in words."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from reporter.api.looking_up import lookup_in, sentence
from reporter.errors import InputError
from reporter.flag_numbers import parse_flag_number
from reporter.language.numbers import per_hundred
from reporter.levels import rough_limit
from reporter.narrative.lookup import CountRange, Lookup, Range, table_notes
from reporter.narrative.margins import band_of, bands_of, ground_of, ground_of_guide
from reporter.record.guide_file import load_guide_or_report
from reporter.record.report import Report
from reporter.render.context import templates_for
from reporter.render.templates import Templates

Flag = Literal["answer", "compare", "total"]

_EXAMPLES = {"answer": "420", "compare": "431 420", "total": "420+431+77", "group": "300"}
_PLUS = re.compile(r"(?<![eE])\+")  # not that of 1e+3


@dataclass(frozen=True)
class Question:
    """One question to `reporter explain`, as given by --answer, --compare or --total."""

    flag: Flag
    values: tuple[float, ...]
    groups: tuple[float, ...] | None = None  # the published count of each value's group


def questions_of(
    answers: Sequence[str],
    pairs: Sequence[Sequence[str]],
    totals: Sequence[str],
    groups: Sequence[str],
) -> list[Question]:
    """The questions that the flags ask."""
    questions = [Question("answer", _numbers("answer", [answer])) for answer in answers]
    questions += [Question("compare", _numbers("compare", pair)) for pair in pairs]
    questions += [Question("total", _numbers("total", _PLUS.split(total))) for total in totals]
    if not questions:
        raise InputError(
            "--report needs published counts to look up, as in --answer 420, "
            "--compare 431 420 or --total 420+431+77."
        )
    if not groups:
        return questions
    sizes = _numbers("group", [size for group in groups for size in _PLUS.split(group)])
    if len(questions) > 1 or len(sizes) != len(questions[0].values):
        raise InputError("With --group, ask one question, and give one group for each value.")
    return [replace(questions[0], groups=sizes)]


def explain_published(
    path: str, questions: Sequence[Question], table: str | None, focus: Mapping[str, str]
) -> str:
    """The text of `reporter explain`, from the guide or the report at `path`."""
    source = load_guide_or_report(Path(path))
    lookup = lookup_in(source, path, table, focus)
    notes = [sentence(case) for case in table_notes(lookup.table)]
    answers = []
    is_rated = False
    for question in questions:
        result = _answer(lookup, question)
        details = None
        if isinstance(source, Report) and isinstance(result, CountRange):
            size = (question.groups or question.values)[0]
            details = _details(source, lookup.table.index, size, result)
        remarks = [note for note in result.notes if note not in notes]
        answers.append([result.sentence, *(details or remarks)])
        is_rated |= result.low is not None or getattr(result, "margin", None) is not None
    if is_rated:
        notes.append(sentence("likely", share=per_hundred(lookup.coverage, lookup.coverage, 6)))

    if isinstance(source, Report):
        ground = ground_of([source.settings[lookup.table.index]], source.options)
    else:
        ground = ground_of_guide(source.release)
    return Templates({}).fill(
        "terminal/explain_published.text",
        table_name=lookup.name,
        answers=answers,
        notes=notes,
        ground=ground,
        has_truth=False,
    )


def _numbers(flag: str, texts: Sequence[str]) -> tuple[float, ...]:
    numbers = []
    for text in texts:
        number = parse_flag_number(text.strip())
        if number is None or not math.isfinite(number):
            raise InputError(
                f"--{flag}: {text!r} is not a number. "
                f"Give what was published, as in --{flag} {_EXAMPLES[flag]}."
            )
        numbers.append(number)
    return tuple(numbers)


def _answer(lookup: Lookup, question: Question) -> Range:
    values, groups = question.values, question.groups
    if question.flag == "answer":
        return lookup.count(values[0], groups[0] if groups else None)
    if question.flag == "compare":
        return lookup.gap(values[0], values[1], groups)
    return lookup.total(values, groups)


def _details(report: Report, index: int, size: float, result: CountRange) -> list[str] | None:
    """The lines that only a report can add: the margin as it was counted, and which way it leans.

    None where the report's finer rows have nothing to add to the public one.
    """
    setting = report.settings[index]
    if setting.derived or result.margin is None:
        return None
    subject = "value"
    if setting.kind == "count":
        subject = "count"
    elif setting.sized_by_count:
        subject = "group"
    band = band_of(bands_of(setting, report.options), abs(size) if subject == "value" else size)
    if not band or not band.margin or band.rating != result.use:
        return None
    if band.margin.value > result.margin:
        return None
    text = templates_for(report, "audit").fill(
        "terminal/explain_count.text",
        answer=size,
        setting=setting,
        subject=subject,
        measure=setting.measure,
        band=band,
        wider_margin=result.margin if result.margin > band.margin.value else None,
        is_negative=subject == "count" and size < 0,
        ground=ground_of([setting], report.options),
        rough_tolerance=rough_limit(report.options.tolerance),
    )
    return text.splitlines()
