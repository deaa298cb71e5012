"""Every heading and sentence must be true of its input, however odd the input."""

import math
import random
import re
from unittest import mock

import pytest
from jinja2.ext import extract_from_ast

import reporter
from reporter.language.spoken import Language
from reporter.record.bounds import impossibilities
from tests.makers import answers, text_of, together
from tests.render.scenarios import SCENARIOS
from tests.render.test_templates import SYNTAX, TEMPLATES

EDITIONS = ("audit", "review", "plain")
# These depend on the files read or on the machine, and have tests of their own.
ELSEWHERE = (
    "words/reading.txt",
    "sections/reading.html",
    "sections/provenance.html",
    "words/notices.txt",
)
# In macros that only users' copies of the first release's templates call.
FOR_OWN_TEMPLATES = {"yes", "All", "See Warnings."}
SLIPS = re.compile(
    r"\b(nan|None|inf|NaN)\b|\de[-+]\d|[-−]0(?![.\d])"
    r"|(?<![.,\d])1 (people|settings|trials|records)| [,.;](?!\d)|\(\)"
)


def key_of(message, context=None):
    return " ".join(message.split()) + (f" [{context}]" if context else "")


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    """What the three editions say of each scenario, and every sentence that was chosen."""
    folder, chosen = tmp_path_factory.mktemp("told"), set()

    def note(language, context, english, count=1, translate=Language.text):
        chosen.add(key_of(english[0], context))
        return translate(language, context, english, count)

    def text(scenario):
        analysis = reporter.analyze(scenario.inputs, **scenario.options)
        previous = None
        if scenario.previous is not None:
            previous = reporter.build(scenario.previous, folder / "old", formats="json").paths[
                "json"
            ]
        options = {"formats": "html", "previous": previous, **scenario.later}
        assert not list(impossibilities(analysis.report))
        written = (reporter.write(analysis, folder, audience=one, **options) for one in EDITIONS)
        return " ".join([*(text_of(one.paths["html"]) for one in written), repr(analysis)])

    with (
        mock.patch.object(Language, "text", note),
        # Drawing the charts and packing the fonts would take nine tenths of the time.
        mock.patch("reporter.render.pages.Pages.as_html", lambda pages: pages.source.encode()),
    ):
        return {name: text(scenario) for name, scenario in SCENARIOS.items()}, chosen


@pytest.mark.parametrize("name", SCENARIOS)
def test_what_is_said_and_what_is_not(told, name):
    scenario, text = SCENARIOS[name], told[0][name]
    assert [phrase for phrase in scenario.said if phrase not in text] == []
    assert [phrase for phrase in scenario.unsaid if phrase in text] == []
    assert not SLIPS.search(text), text[max(0, SLIPS.search(text).start() - 80) :][:160]


def test_the_scenarios_reach_every_sentence_of_the_editions(told):
    written = {
        key_of(texts[1], texts[0]) if "pgettext" in call else key_of(texts[0])
        for name in TEMPLATES.list_templates()
        if name.startswith(("sections/", "words/")) and name not in ELSEWHERE
        for _, call, found in extract_from_ast(SYNTAX.parse(TEMPLATES.get_source(SYNTAX, name)[0]))
        for texts in [[found] if isinstance(found, str) else found]
    }
    assert len(written) > 400
    unreached = sorted(written - told[1] - FOR_OWN_TEMPLATES)
    assert not unreached, "\n".join(unreached)


@pytest.mark.parametrize("seed", range(12))
def test_any_grid_gives_every_edition_without_a_slip(read, seed):
    pick = random.Random(seed)
    frames = [
        answers(
            true,
            *(
                [pick.choice([None, t, t + pick.gauss(0, noise)]) if noise else t for t in true]
                for _ in range(pick.choice([1, 2, 5]))
            ),
            algorithm=pick.choice(["Identity", "B", "C"]),
            dataset=pick.choice("xy"),
            scale=scale,
            epsilon=pick.choice([1e-5, 0.1, 1, math.inf]),
        )
        for scale in pick.choices([1, 3, 1000, 10**4, 10**12], k=pick.randint(1, 14))
        for true in [[pick.randint(0, scale) for _ in range(pick.randint(1, 4))]]
        for noise in [pick.choice([0, 1e-7, 3, 1e6])]
    ]
    unique = {tuple(f.iloc[0, :4]): f for f in frames}
    frame = together(*unique.values()).astype({"noisy_answer": float})
    rule = {"metric": pick.choice(["mean_scaled_error", "dependable_from", "bias"]), "max": 0.01}
    assert not list(impossibilities(reporter.analyze(frame).report))
    for audience in EDITIONS:
        text = read(frame, audience=audience, criteria=[rule] * (seed % 2))
        assert not SLIPS.search(text), text[max(0, SLIPS.search(text).start() - 80) :][:160]
