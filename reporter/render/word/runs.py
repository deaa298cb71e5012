"""The text, marks and pictures within one paragraph."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from reporter.render.word.bars import bar_picture, is_bar
from reporter.render.word.blocks import Run, WordFont
from reporter.render.word.boxes import Box
from reporter.render.word.pictures import image_picture

_PAD = "\N{NO-BREAK SPACE}"


def runs_of(
    parent: Box, children: Iterable[Box | str], room: float, charts: Mapping[str, bytes]
) -> list[Run]:
    """The runs for some children of `parent`, with white space collapsed as a browser does it."""
    runs: list[Run] = []
    is_after_space = True
    for run in _runs(parent, children, room, charts):
        if isinstance(run.content, str):
            text = run.content.lstrip(" ") if is_after_space else run.content
            if text:
                runs.append(replace(run, content=text))
                is_after_space = text[-1] in " \n"
        else:
            runs.append(run)
            is_after_space = False
    if runs and isinstance(runs[-1].content, str):
        runs[-1] = replace(runs[-1], content=runs[-1].content.rstrip(" "))
    return [run for run in runs if run.content]


def _runs(
    parent: Box, children: Iterable[Box | str], room: float, charts: Mapping[str, bytes]
) -> Iterator[Run]:
    keeps_lines = parent.css.get("white-space", "").startswith("pre")
    for child in children:
        if isinstance(child, str):
            text = child if keeps_lines else re.sub(r"[ \t\n]+", " ", child)
            yield Run(text, WordFont.of(parent))
        elif child.display != "none":
            yield from _inline_runs(child, room, charts)


def _inline_runs(box: Box, room: float, charts: Mapping[str, bytes]) -> Iterator[Run]:
    font, border = WordFont.of(box), box.border("top")
    is_wordless = not box.text.strip()
    if box.tag == "br":
        yield Run("\n", font)
    elif box.tag == "img":
        yield Run(image_picture(box, room, charts) or box.attributes.get("alt", ""), font)
    elif is_bar(box):
        yield Run(bar_picture(box, room), font)
    elif is_wordless and box.background:  # a swatch, as in a legend
        yield Run(f"■{_PAD}", WordFont(font.size, box.background))
    elif is_wordless and border:
        yield Run(f"□{_PAD}", WordFont(font.size, border.colour))
    else:
        yield from _styled_runs(box, room, charts)


def _styled_runs(box: Box, room: float, charts: Mapping[str, bytes]) -> Iterator[Run]:
    """The runs inside a box, which take on its shade, its link and its vertical shift."""
    runs = list(_runs(box, box.children, room, charts))
    if box.background and box.length("padding-left"):
        padding = Run(_PAD, WordFont.of(box))
        runs = [padding, *runs, padding]
    shift = box.css.get("vertical-align")
    for run in runs:
        yield replace(
            run,
            shade=run.shade or box.background,
            link=run.link or box.attributes.get("href"),
            shift=shift if shift in ("sub", "super") else run.shift,
        )
