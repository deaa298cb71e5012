"""The text, marks and pictures within one paragraph."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from reporter.render.word.blocks import Font, Run
from reporter.render.word.css import Box
from reporter.render.word.pictures import bar, image, is_bar

_PAD = "\N{NO-BREAK SPACE}"


def runs_of(
    parent: Box, children: Iterable[Box | str], room: float, charts: Mapping[str, bytes]
) -> list[Run]:
    """With white space collapsed as a browser does it."""
    runs: list[Run] = []
    at_space = True
    for run in _runs(parent, children, room, charts):
        if isinstance(run.content, str):
            text = run.content.lstrip(" ") if at_space else run.content
            if text:
                runs.append(replace(run, content=text))
                at_space = text[-1] in " \n"
        else:
            runs.append(run)
            at_space = False
    if runs and isinstance(last := runs[-1].content, str):
        runs[-1] = replace(runs[-1], content=last.rstrip(" "))
    return [run for run in runs if run.content]


def _runs(
    parent: Box, children: Iterable[Box | str], room: float, charts: Mapping[str, bytes]
) -> Iterator[Run]:
    keeps_lines = parent.css.get("white-space", "").startswith("pre")
    for child in children:
        if isinstance(child, str):
            yield Run(child if keeps_lines else re.sub(r"[ \t\n]+", " ", child), Font.of(parent))
        elif child.display != "none":
            yield from _inline(child, room, charts)


def _inline(box: Box, room: float, charts: Mapping[str, bytes]) -> Iterator[Run]:
    font, edge = Font.of(box), box.border("top")
    if box.tag == "br":
        yield Run("\n", font)
    elif box.tag == "img":
        yield Run(image(box, room, charts) or box.attributes.get("alt", ""), font)
    elif is_bar(box):
        yield Run(bar(box, room), font)
    elif not box.text.strip() and (colour := box.background or (edge and edge.colour)):
        yield Run(("■" if box.background else "□") + _PAD, Font(font.size, colour))
    else:
        shift = box.css.get("vertical-align")
        pad = [Run(_PAD, font)] if box.background and box.length("padding-left") else []
        for run in (*pad, *_runs(box, box.children, room, charts), *pad):
            yield replace(
                run,
                shade=run.shade or box.background,
                link=run.link or box.attributes.get("href"),
                shift=shift if shift in ("sub", "super") else run.shift,
            )
