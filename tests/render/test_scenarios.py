"""Runs each scenario, and checks that together they reach every sentence of the templates.

scenarios/__init__.py says how to add one.
"""

import contextlib
import importlib
import inspect
import math
import pkgutil
import random
from functools import partial
from pathlib import Path
from unittest import mock

import pytest
from jinja2.ext import extract_from_ast

from reporter.language.spoken import ENGLISH, Language
from tests.makers import answers, together
from tests.render.building import build_editions
from tests.render.test_templates import SYNTAX, TEMPLATES

# These depend on the files read or on the machine, and have tests of their own.
TESTED_ELSEWHERE = (
    "words/reading.txt",
    "sections/reading.html",
    "sections/provenance.html",
    "words/notices.txt",
)
RELEASED_ONLY = "{# Only users' copies of earlier templates use what follows. #}"
# In macros that only users' copies of the first release's templates call.
FOR_USERS_TEMPLATES = {"yes", "All", "See Warnings."}


def find_scenarios():
    """The public functions of each module in scenarios/, by "module.function"."""
    pytest.register_assert_rewrite("tests.render.scenarios")
    scenarios = {}
    for topic in pkgutil.iter_modules([Path(__file__).with_name("scenarios")]):
        module = importlib.import_module(f"tests.render.scenarios.{topic.name}")
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__ and not name.startswith("_"):
                scenarios[f"{topic.name}.{name}"] = function
    return scenarios


SCENARIOS = find_scenarios()


def sentence_key(english, context=None):
    """A sentence as this file compares it: on one line, with its translators' context."""
    text = " ".join(english.split())
    return f"{text} [{context}]" if context else text


def sentences_of_the_templates():
    """The template that each sentence of the editions is written in, by the sentence's key."""
    sentences = {}
    for name in TEMPLATES.list_templates():
        if not name.startswith(("sections/", "words/")) or name in TESTED_ELSEWHERE:
            continue
        source, _, _ = TEMPLATES.get_source(SYNTAX, name)
        source, _, _ = source.partition(RELEASED_ONLY)
        for line, function, arguments in extract_from_ast(SYNTAX.parse(source)):
            if isinstance(arguments, str):
                key = sentence_key(arguments)
            elif "pgettext" in function:
                key = sentence_key(arguments[1], context=arguments[0])
            else:
                key = sentence_key(arguments[0])
            sentences[key] = f"templates/{name}:{line}"
    return sentences


class Runner:
    """Runs scenarios, and keeps a record of which have run and which sentences they reached."""

    def __init__(self, tmp_path_factory):
        self.started = set()
        self.reached = set()
        self._tmp_path_factory = tmp_path_factory

    def run(self, name):
        """Runs one scenario, and lets its failure through."""
        translate = Language.text

        def note_and_translate(language, context, english, count=1):
            if language is ENGLISH:
                self.reached.add(sentence_key(english[0], context))
            return translate(language, context, english, count)

        self.started.add(name)
        folder = self._tmp_path_factory.mktemp("scenario")
        with mock.patch.object(Language, "text", note_and_translate):
            SCENARIOS[name](partial(build_editions, folder))


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    return Runner(tmp_path_factory)


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(runner, name):
    runner.run(name)


def test_the_scenarios_reach_every_sentence_of_the_editions(runner):
    """This costs nothing after the tests above. Alone, it runs the scenarios itself."""
    for name in SCENARIOS.keys() - runner.started:
        with contextlib.suppress(Exception):  # the scenario's own test reports that
            runner.run(name)
    sentences = sentences_of_the_templates()
    assert len(sentences) > 400
    unreached = sentences.keys() - runner.reached - FOR_USERS_TEMPLATES
    listing = "\n".join(sorted(f"{sentences[key]}: {key}" for key in unreached))
    assert not unreached, f"Add a scenario to tests/render/scenarios/ for:\n{listing}"


def random_setting(pick, scale, **labels):
    """A few answers, which may be exact, dropped or wildly off."""
    true = [pick.randint(0, scale) for _ in range(pick.randint(1, 4))]
    noise = pick.choice([0, 1e-7, 3, 1e6])

    def published(count):
        if noise == 0:
            return count
        return pick.choice([None, count, count + pick.gauss(0, noise)])

    trials = [list(map(published, true)) for _ in range(pick.choice([1, 2, 5]))]
    return answers(true, *trials, scale=scale, **labels)


def random_grid(pick):
    """Up to 14 settings, scattered over algorithms, datasets and extreme scales and budgets."""
    frames = {}
    for _ in range(pick.randint(1, 14)):
        setting = {
            "algorithm": pick.choice(["Identity", "B", "C"]),
            "dataset": pick.choice("xy"),
            "scale": pick.choice([1, 3, 1000, 10**4, 10**12]),
            "epsilon": pick.choice([1e-5, 0.1, 1, math.inf]),
        }
        frames[tuple(setting.values())] = random_setting(pick, **setting)
    return together(*frames.values()).astype({"noisy_answer": float})


@pytest.mark.parametrize("seed", range(12))
def test_any_grid_gives_every_edition_without_a_slip(tmp_path, seed):
    pick = random.Random(seed)
    frame = random_grid(pick)
    metric = pick.choice(["mean_scaled_error", "dependable_from", "bias"])
    criteria = [{"metric": metric, "max": 0.01}] if seed % 2 else []
    built = build_editions(tmp_path, frame, criteria=criteria)
    settings = frame[["algorithm", "dataset", "scale", "epsilon"]].drop_duplicates()
    assert len(built.report.settings) == len(settings)
