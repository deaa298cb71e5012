"""Writes a release's keys as its truth does, where they would otherwise go unmatched."""

from dataclasses import replace

from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.join.match import Join
from reporter.ingest.reduce.join.spellings import SPELLINGS, Spelling
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.tallies.reading import Inference

_TYPES = {"number": "numbers", "boolean": "true or false"}


def matched_by_type(join: Join) -> list[Inference]:
    """The keys that one file holds as text and the other with a type, which the scan matches."""
    release = join.release
    return [
        _inference(join, key, _TYPES[release.comparisons[key]])
        for key in release.keys
        if release.comparisons[key] in _TYPES
        and any(column.kind == "text" for _, column in release.holding(key))
    ]


def respell(join: Join) -> tuple[NormalizedScan, list[Inference]]:
    release, engine = join.release, join.release.job.engine
    inferences = []
    for key in join.names.keys:
        if key == "trial" or release.is_integer(key):
            continue
        ours = _labels(release, key)
        theirs = engine.materialize(f"SELECT DISTINCT {key} AS label FROM ({join.truth.sql()})")
        for spelling in _worth_trying(engine, ours, theirs):
            if spelling.is_of_all and not _holds_for_all(engine, spelling, ours, theirs):
                continue
            pairs = engine.materialize(_pairs(engine, spelling, ours, theirs))
            if engine.rows(f"SELECT 1 FROM {pairs} LIMIT 1"):
                release = replace(release, respelt=(*release.respelt, (key, pairs)))
                ours = _labels(release, key)
                inferences.append(_inference(join, key, spelling.name))
    return release, inferences


def _inference(join: Join, key: str, how: str) -> Inference:
    _, column = join.truth.holding(key)[0]
    return Inference("key", f"{column.label}, matched as {how}", "how the two files write it")


def _labels(release: NormalizedScan, key: str) -> str:
    query = f"SELECT DISTINCT {key} AS label, source FROM ({release.sql()})"
    return release.job.engine.materialize(query)


def _unmatched(ours: str, theirs: str) -> str:
    return f"(SELECT label FROM {ours} EXCEPT SELECT label FROM {theirs})"


def _fits(engine: Engine, spelling: Spelling) -> str:
    return engine.matches("label", f"^(?:{spelling.pattern})$")


def _meaning(engine: Engine, spelling: Spelling) -> str:
    return f"CASE WHEN {_fits(engine, spelling)} THEN {spelling.meaning(engine, 'label')} END"


def _worth_trying(engine: Engine, ours: str, theirs: str) -> list[Spelling]:
    counts = ", ".join(f"count(CASE WHEN {_fits(engine, one)} THEN 1 END)" for one in SPELLINGS)
    [found] = engine.rows(f"SELECT {counts} FROM {_unmatched(ours, theirs)}")
    return [spelling for spelling, count in zip(SPELLINGS, found, strict=True) if count]


def _holds_for_all(engine: Engine, spelling: Spelling, ours: str, theirs: str) -> bool:
    """Otherwise a month would be matched to the first of its days."""
    return not engine.rows(
        f"""SELECT 1 FROM (SELECT label FROM {ours} UNION ALL SELECT label FROM {theirs})
        WHERE {engine.matches("label", "[0-9]")} AND {_meaning(engine, spelling)} IS NULL LIMIT 1"""
    )


def _pairs(engine: Engine, spelling: Spelling, ours: str, theirs: str) -> str:
    """A file that has both spellings means two keys by them, so there they are not paired."""
    meanings = f"SELECT label, {_meaning(engine, spelling)} AS meaning FROM"
    return f"""
        WITH alike AS (
            SELECT r.label AS written, meant
            FROM ({meanings} {_unmatched(ours, theirs)}) r JOIN (
                SELECT meaning, min(label) AS meant FROM ({meanings} {theirs})
                GROUP BY meaning HAVING count(*) = 1
            ) t ON r.meaning = t.meaning
            WHERE {engine.matches("concat(r.label, ' ', meant)", spelling.telltale)})
        SELECT * FROM alike EXCEPT SELECT written, meant FROM alike
            JOIN {ours} a ON a.label = written
            JOIN {ours} b ON b.label = meant AND b.source = a.source"""
