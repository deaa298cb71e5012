"""Writes a release's keys as its truth does, where they would otherwise go unmatched."""

from dataclasses import dataclass, replace

from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.join.joined_rows import Join
from reporter.ingest.reduce.join.spellings import SPELLINGS, Spelling
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.tallies.reading import Inference

_TYPE_NAMES = {"number": "numbers", "boolean": "true or false"}


@dataclass(frozen=True)
class _KeyLabels:
    """The values that a key column has on each side, as two tables in the engine."""

    release: str  # `label` and `source`
    truth: str  # `label`

    @property
    def unmatched(self) -> str:
        """The release's labels that the truth lacks, as SQL that can follow FROM."""
        return f"(SELECT label FROM {self.release} EXCEPT SELECT label FROM {self.truth})"


def matched_by_type(join: Join) -> list[Inference]:
    """Notes on the keys that one file holds as text and the other with a type.

    The scan matches those by itself.
    """
    release = join.release
    inferences = []
    for key in release.keys:
        type_name = _TYPE_NAMES.get(release.comparisons[key])
        if type_name and any(column.kind == "text" for _, column in release.columns_behind(key)):
            inferences.append(_inference(join, key, type_name))
    return inferences


def respell(join: Join) -> tuple[NormalizedScan, list[Inference]]:
    """The release with its unmatched keys spelt as in the truth, and a note on each spelling."""
    release = join.release
    engine = release.job.engine
    inferences = []
    for key in join.columns.keys:
        if key == "trial" or release.is_integer(key):
            continue
        labels = _KeyLabels(
            release=_release_labels(release, key),
            truth=engine.materialize(f"SELECT DISTINCT {key} AS label FROM ({join.truth.sql()})"),
        )
        for spelling in _worth_trying(engine, labels):
            if spelling.must_fit_all and not _fits_all(engine, spelling, labels):
                continue
            pairs = engine.materialize(_pairs_sql(engine, spelling, labels))
            if engine.rows(f"SELECT 1 FROM {pairs} LIMIT 1"):
                release = replace(release, respellings=(*release.respellings, (key, pairs)))
                labels = replace(labels, release=_release_labels(release, key))
                inferences.append(_inference(join, key, spelling.name))
    return release, inferences


def _inference(join: Join, key: str, matched_as: str) -> Inference:
    _, column = join.truth.columns_behind(key)[0]
    return Inference(
        "key", f"{column.label}, matched as {matched_as}", "how the two files write it"
    )


def _release_labels(release: NormalizedScan, key: str) -> str:
    query = f"SELECT DISTINCT {key} AS label, source FROM ({release.sql()})"
    return release.job.engine.materialize(query)


def _fits(engine: Engine, spelling: Spelling) -> str:
    """SQL for whether `label` is written in this spelling."""
    return engine.matches("label", f"^(?:{spelling.pattern})$")


def _meaning(engine: Engine, spelling: Spelling) -> str:
    """SQL for what `label` means in this spelling, or null."""
    return f"CASE WHEN {_fits(engine, spelling)} THEN {spelling.meaning(engine, 'label')} END"


def _worth_trying(engine: Engine, labels: _KeyLabels) -> list[Spelling]:
    """The spellings that some unmatched label fits."""
    columns = [f"count(CASE WHEN {_fits(engine, spelling)} THEN 1 END)" for spelling in SPELLINGS]
    [counts] = engine.rows(f"SELECT {', '.join(columns)} FROM {labels.unmatched}")
    return [spelling for spelling, count in zip(SPELLINGS, counts, strict=True) if count]


def _fits_all(engine: Engine, spelling: Spelling, labels: _KeyLabels) -> bool:
    """Whether every label with a digit in it has a meaning in this spelling."""
    return not engine.rows(
        f"""SELECT 1
        FROM (SELECT label FROM {labels.release} UNION ALL SELECT label FROM {labels.truth})
        WHERE {engine.matches("label", "[0-9]")} AND {_meaning(engine, spelling)} IS NULL LIMIT 1"""
    )


def _pairs_sql(engine: Engine, spelling: Spelling, labels: _KeyLabels) -> str:
    """A query for each unmatched label, as `written`, beside the only true label that it `meant`.

    A file that has both spellings means two keys by them, so there they are not paired.
    """
    meanings = f"SELECT label, {_meaning(engine, spelling)} AS meaning FROM"
    return f"""
        WITH alike AS (
            SELECT r.label AS written, meant
            FROM ({meanings} {labels.unmatched}) r JOIN (
                SELECT meaning, min(label) AS meant FROM ({meanings} {labels.truth})
                GROUP BY meaning HAVING count(*) = 1
            ) t ON r.meaning = t.meaning
            WHERE {engine.matches("concat(r.label, ' ', meant)", spelling.telltale)})
        SELECT * FROM alike EXCEPT SELECT written, meant FROM alike
            JOIN {labels.release} a ON a.label = written
            JOIN {labels.release} b ON b.label = meant AND b.source = a.source"""
