"""Joins a release to its truth, and keeps the groups that only one of them has."""

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.engines.engine import same, union
from reporter.ingest.reduction.repeats import search
from reporter.ingest.reduction.rows import Rows
from reporter.ingest.wording import listed, quoted


class Join:
    """A run is a trial of a setting, apart from what the truth itself divides it into.

    Each run is held against every true count that applies to it, so a subgroup, or a trial of
    the truth, of which nothing was released still appears, as dropped.
    """

    def __init__(self, release: Rows, truth: Rows) -> None:
        self.release, self.truth = release, truth
        self.engine = release.job.engine
        released = release.fields + ["trial"] * release.has_trials
        true = truth.fields + ["trial"] * truth.has_trials
        self._divisions = truth.by + ["trial"] * (truth.has_trials and release.has_trials)
        self._run_fields = [name for name in released if name not in self._divisions]
        self._shared = [name for name in self._run_fields if name in true]
        self._inherited = [name for name in true if name not in released + self._divisions]
        self._keys = [name for name in self._divisions if name in released] + release.keys
        self.fields = list(dict.fromkeys([*release.fields, *truth.fields, "scale"]))

        listed_runs, true_groups = self._survey(release), self._survey(truth)
        self._check_covered(listed_runs, true_groups)
        for side in (truth, release):
            search(side, side.sql())
        self._runs = self._number_runs(listed_runs, true_groups)

    def _survey(self, side: Rows) -> str:
        groups = ", ".join([*side.fields, "trial", "source", "fault"])
        kept = self.engine.keep(
            f"SELECT {groups}, count(*) AS answers FROM ({side.sql()}) GROUP BY {groups}"
        )
        side.count(kept)
        return kept

    def _check_covered(self, listed_runs: str, true_groups: str) -> None:
        shown = self.truth.tables[0].origin.shown
        names = self._shared + [name for name in self._divisions if name == "trial"]
        for values in self._lacking(listed_runs, true_groups, names):
            raise InputError(
                f"{self.release.place(values)}: {shown} has no true counts for {_told(values)}. "
                "Add them, or spell the setting the same way in both."
            )
        for values in self._lacking(true_groups, listed_runs, self._shared):
            self.release.job.hints.append(
                f"{shown} also has counts for {_told(values)}, which no release has. "
                "They were not used."
            )
        for name in self._inherited:
            shared = ", ".join(["0 AS one", *self._shared])
            if self.engine.rows(
                f"""SELECT 1 FROM (SELECT DISTINCT {shared}, {name} FROM {true_groups})
                GROUP BY {", ".join(["one", *self._shared])} HAVING count(*) > 1 LIMIT 1"""
            ):
                raise InputError(
                    f"{shown} has counts for more than one {name}, and the release does not say "
                    f"which is its own. Add that column to the release, or give one {name}'s truth."
                )

    def _lacking(self, these: str, those: str, names: list[str]) -> list[dict[str, object]]:
        if not names:
            return []
        columns = ", ".join(names)
        rows = self.engine.rows(
            f"""SELECT * FROM (SELECT {columns} FROM {these} EXCEPT SELECT {columns} FROM {those})
            ORDER BY {columns} LIMIT 1"""
        )
        return [dict(zip(names, row, strict=True)) for row in rows]

    def _number_runs(self, listed_runs: str, true_groups: str) -> str:
        columns = ", ".join(["0 AS one", *self._run_fields])
        # An empty file is a run too, if its path says which.
        sources = [f"SELECT * FROM {listed_runs}", *self.release.per_file_sql(self._run_fields)]
        runs = union([f"SELECT {columns} FROM ({source})" for source in sources])
        settings = ", ".join(["0 AS one", *self._shared, *self._inherited])
        order = ", ".join(f"r.{name}" for name in ["one", *self._run_fields])
        kept = self.engine.keep(
            f"""SELECT r.*, {"".join(f"t.{name}, " for name in self._inherited)}
                CAST(row_number() OVER (ORDER BY {order}) AS INTEGER) AS run
            FROM (SELECT DISTINCT * FROM ({runs})) r
            JOIN (SELECT DISTINCT {settings} FROM {true_groups}) t
                ON {same("r", "t", self._shared)}"""
        )
        names = ", ".join(["one", *(name for name in self._run_fields if name != "trial")])
        [(count,)] = self.engine.rows(f"SELECT count(*) FROM (SELECT DISTINCT {names} FROM {kept})")
        limits.check_settings(count)
        return kept

    def sql(self) -> str:
        """Like the rows of a table of answers, with `expected`: whether the truth has the key."""
        own = [name for name in self._divisions if name not in self._keys]
        expected = f"""
            SELECT u.run, {"".join(f"t.{name}, " for name in self._keys + own)} t.true_answer
            FROM ({self.truth.sql()}) t JOIN {self._runs} u ON {same("t", "u", self._shared)}"""
        released = f"""
            SELECT u.run, {"".join(f"r.{name}, " for name in self._keys)} r.noisy_answer, r.source
            FROM ({self.release.sql()}) r JOIN {self._runs} u
                ON {same("r", "u", self._run_fields)}"""
        columns = [f"coalesce(r.{name}, e.{name}) AS {name}" for name in ["run", *self._keys]]
        columns += [f"coalesce(CAST(e.{name} AS STRING), '') AS {name}" for name in own]
        per_run = [f"u.{name}" for name in self._run_fields + self._inherited]
        if "scale" not in self._run_fields + self._inherited:
            per_run.append("CAST(NULL AS DOUBLE) AS scale")  # until the sums are known
        if not (self.release.has_trials or self.truth.has_trials):
            per_run.append("CAST(NULL AS BIGINT) AS trial")
        return f"""
            SELECT j.*, {"".join(f"{name}, " for name in per_run)} 0 AS fault FROM (
                SELECT {", ".join(columns)}, coalesce(e.true_answer, 0e0) AS true_answer,
                    r.noisy_answer, e.run IS NOT NULL AS expected, coalesce(r.source, -1) AS source
                FROM ({expected}) e
                FULL JOIN ({released}) r ON e.run = r.run AND {same("e", "r", self._keys)}
            ) j JOIN {self._runs} u ON j.run = u.run"""

    def check_matches(self, sums: str) -> None:
        """`sums` is the reduction of the join, with `source`, `expected` and `answers`."""
        outcomes = self.engine.rows(f"SELECT DISTINCT source, expected FROM ({sums})")
        matched = {
            self.release.tables[source] for source, known in outcomes if known and source >= 0
        }
        has_invented = any(not known for _, known in outcomes)
        has_dropped = any(source < 0 for source, _ in outcomes)
        near = self._near_misses() if has_invented and has_dropped else ""
        counts = self.release.job.row_counts
        for part in self.release.parts:
            filled = [table for table in part.tables if counts[table]]
            if filled and matched.isdisjoint(filled):
                raise InputError(
                    f"No key of {filled[0].origin.shown} is in {self.truth.tables[0].origin.shown}"
                    f"{near or self._examples()}. Write the keys alike, or choose them with --key."
                )
        if near:
            count = self.release.job.near_miss_keys
            self.release.job.hints.append(
                f"{count:,} key{'s' * (count > 1)} did not match only because of case or spacing, "
                f"and count{'s' * (count == 1)} as both dropped and invented{near}."
            )

    def _distinct_keys(self, side: Rows) -> str:
        keys = (f"CAST({name} AS STRING) AS {name}" for name in self._keys)
        return f"SELECT DISTINCT {', '.join(keys)} FROM ({side.sql()})"

    def _examples(self) -> str:
        order = ", ".join(self._keys)
        ours, theirs = (
            self.engine.rows(f"{self._distinct_keys(side)} ORDER BY {order} LIMIT 1")[0]
            for side in (self.release, self.truth)
        )
        return _contrast(ours, theirs)

    def _near_misses(self) -> str:
        """Counts them, and returns an example to put in a message."""
        if all(map(self.release.is_integer, self._keys)):
            return ""
        ours, theirs = self._distinct_keys(self.release), self._distinct_keys(self.truth)

        def folded(side: str, name: str) -> str:
            return self.engine.without(f"lower(coalesce({side}.{name}, ''))", "[\\s\u00a0\u200b]")

        shown = [f"{side}.{name}" for side in "rt" for name in self._keys]
        rows = self.engine.rows(
            f"""SELECT count(*) OVER (), {", ".join(shown)}
            FROM (({ours}) EXCEPT ({theirs})) r JOIN ({theirs}) t
                ON {" AND ".join(f"{folded('r', key)} = {folded('t', key)}" for key in self._keys)}
            ORDER BY {", ".join(shown)} LIMIT 1"""
        )
        if not rows:
            return ""
        self.release.job.near_miss_keys, *keys = rows[0]
        return _contrast(keys[: len(self._keys)], keys[len(self._keys) :])


def _contrast(
    ours: list[object] | tuple[object, ...], theirs: list[object] | tuple[object, ...]
) -> str:
    release, truth = (listed(quoted(part or "") for part in key) for key in (ours, theirs))
    return f": the release has {release} where the truth has {truth}"


def _told(values: dict[str, object]) -> str:
    return ", ".join(
        f"{name} {value:.15g}" if isinstance(value, float) else f"{name} {quoted(value)}"
        for name, value in values.items()
    )
