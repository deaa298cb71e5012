"""How a scenario is written: an input, what must be said of it, and what must not."""

from dataclasses import dataclass, field

from tests.makers import answers


@dataclass
class Scenario:
    inputs: object
    said: list
    unsaid: list = field(default_factory=list)
    options: dict = field(default_factory=dict)
    previous: object = None
    later: dict = field(default_factory=dict)  # options given once the input is read


def case(inputs, *said, unsaid=(), previous=None, later=(), **options):
    return Scenario(inputs, list(said), list(unsaid), options, previous, dict(later))


def counts(*groups, trials=1, **labels):
    """Each group is (how many, true count, error). Errors alternate in sign unless given as text;
    None drops the group. Trials differ a little."""
    true = [count for many, count, _ in groups for _ in range(many)]

    def published(trial):
        return [
            None
            if error is None
            else count + float(error) * (1 + trial / 1000) * (isinstance(error, str) or (-1) ** at)
            for many, count, error in groups
            for at in range(many)
        ]

    frame = answers(true, *map(published, range(trials)), **{"scale": 10**6} | labels)
    return frame.astype({"noisy_answer": float})


def rule(metric="mean_abs_error", name="Close", **limits):
    return {"name": name, "metric": metric, **limits}
