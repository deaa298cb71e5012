"""The roles that a column can have, and the names that people give such columns."""

import re
import unicodedata
from collections.abc import Sequence

# Written as `header_key` leaves them: lower case, letters and digits only.
_NAMES = {
    "algorithm": "algorithm algorithmname alg algo mechanism mechanismname mech method",
    "dataset": "dataset datasetname data database",
    "workload": "workload workloadname queryset",
    "domain_size": "domainsize domain domainshape nbins numbins",
    "scale": "scale n scaleofdataset scaleofthedataset datasetscale datascale datasetsize datasize "
    "sizeofdataset records nrecords numrecords numberofrecords totalrecords recordcount nrows "
    "numrows samplesize nsamples populationsize",
    "epsilon": "epsilon eps ε privacybudget budget privacyloss privacylossbudget totalepsilon",
    "rho": "rho ρ zcdprho rhozcdp",
    "delta": "delta δ",
    "trial": "trial trialid trialno trialnum trialnumber trialindex run runid runno runnumber "
    "runindex rep repeat repetition replicate replication iteration iter",
    "query": "query queryid queryname queryindex queryno querynumber qid question",
    "true_answer": "trueanswer true truth truecount truevalue trueresult truetotal groundtruth "
    "actual actualcount actualvalue actualanswer exact exactcount exactanswer exactvalue real "
    "realcount original originalcount rawcount nonprivate nonprivatecount counttrue ytrue "
    "counttarget",
    "noisy_answer": "noisyanswer noisy noisycount noisyvalue noisyresult noisytotal noised "
    "noisedcount dp dpcount dpanswer dpvalue dpresult dpestimate private privatecount "
    "privateanswer privatevalue released releasedcount releasedanswer releasedvalue published "
    "publishedcount estimate estimated estimatedcount perturbed perturbedcount countnoisy countdp "
    "countdeidentified",
    "mean_abs_error": "meanabserror meanabsoluteerror mae meanabserr abserror absoluteerror "
    "avgabserror averageabsoluteerror averageabserror",
    "mean_scaled_error": "meanscalederror meanscaledabsoluteerror meanscaledabserror scalederror "
    "scaledmae scaledabserror scaledabsoluteerror scaledmeanabsoluteerror averagescalederror "
    "avgscalederror typeil1",
    "queries": "queries nqueries numqueries numberofqueries querycount",
    "max_scaled_error": "maxscalederror typeilinf",
    "scaled_l2_error": "scaledl2error typeil2",
}
NOISE = "noise"  # a role that no header has by its name alone
ROLES = (*_NAMES, NOISE)


def _roles_by_name() -> dict[str, str]:
    roles: dict[str, str] = {}
    for role, names in _NAMES.items():
        roles |= dict.fromkeys(names.split(), role)
    return roles


_ROLE_OF = _roles_by_name()

LABEL_FIELDS = ("algorithm", "dataset", "workload", "domain_size")
NUMBER_FIELDS = ("scale", "epsilon", "rho", "delta")
SETTING_FIELDS = LABEL_FIELDS + NUMBER_FIELDS
RUN_ROLES = (*SETTING_FIELDS, "trial")  # those that tell which run a row is from
PATH_ROLES = (*RUN_ROLES, "query")  # what a partition folder can stand for
BUDGETS = ("epsilon", "rho")
ANSWERS = ("true_answer", "noisy_answer")
MEAN_ERRORS = ("mean_abs_error", "mean_scaled_error")
ERROR_FIGURES = (*MEAN_ERRORS, "queries", "max_scaled_error", "scaled_l2_error")

COUNT_NAMES = frozenset({"len", "count", "counts", "n", "0", "cnt", "freq", "frequency"})
SEED_NAMES = frozenset({"seed", "runseed", "randomseed", "randomstate", "rngseed", "noiseseed"})
ROW_NUMBER_NAME = re.compile(r"|unnamed\d+|indexlevel0|index|level0")
# These vary with the noise or the machine, so they never identify a query.
MEASURE_NAME = re.compile(
    r"(noisy|dp|true)?(sum|mean|avg|average|median|variance|std|stddev|stderr)"
    r"|(signed|squared|sq|rel|relative)?(error|err|diff|difference|noise|residual)"
    r"|runtime|elapsed|seconds"
)
# These are matched against each word of a name.
_TIMING_WORD = re.compile(
    r"(run|wall|cpu)?time(stamp)?|timing|duration|elapsed|latency|(milli)?sec(ond)?s?|ms|mem(ory)?"
    r"|started|finished"
)
# Beside one of these, a time was given to the run and not measured, as in "time_window".
_GIVEN_TIMES = frozenset({"period", "step", "steps", "window", "zone", "unit", "limit", "horizon"})
_ERROR_WORD = re.compile(r"err(or)?s?|mae|r?mse|mape|bias|l1|l2|linf|accuracy")
_OUTCOME_WORD = re.compile(r"loss|score|std|p\d\d")  # these may name a query too
_REPLICATE_WORD = re.compile(r"seed|sample|fold|split|draw|trial|run|rep")
_STATISTIC_WORD = re.compile(
    r"sums?|mean|avg|average|median|quantile|percentile|variance|var|std|stdd?ev|min|max"
    r"|rate|ratio|share|percent|pct|proportion|cost|price|amount|revenue"
)


def header_key(header: str) -> str:
    """Reduce a header to its letters and digits in lower case, the form in which names match."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", header).casefold()))


def name_as_key(name: str) -> str:
    """Return the form in which the names of keys match. A name such as "#" stays as it is."""
    return header_key(name) or name


def is_positions(names: Sequence[str]) -> bool:
    """Tell whether the names are "0", "1", ..., as pandas calls the columns of an array."""
    return list(names) == [str(position) for position in range(len(names))]


def role_of(header: str) -> str | None:
    """Return the role that a header names, or None if it is no usual name of any."""
    without_remark = re.sub(r"\([^()]*\)\s*$", "", header)  # "Epsilon (ε)"
    return _ROLE_OF.get(header_key(header)) or _ROLE_OF.get(header_key(without_remark))


def could_be_key(header: str) -> bool:
    """Tell whether a column could identify a query, which no measurement or seed does."""
    name = header_key(header)
    return not MEASURE_NAME.fullmatch(name) and name not in SEED_NAMES


def could_be_added_up(header: str) -> bool:
    """Tell whether a truth's counts could be added up over a column that its release lacks."""
    # Trials, budgets and datasets are no parts of a whole.
    return could_be_key(header) and not role_of(header)


def words_of(header: str) -> list[str]:
    """Split a header into words in lower case, at punctuation and in camel case."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower())


def is_timing(header: str) -> bool:
    """Tell whether a header names the time or the memory that a run took."""
    words = words_of(header)
    return any(map(_TIMING_WORD.fullmatch, words)) and _GIVEN_TIMES.isdisjoint(words)


def is_error(header: str) -> bool:
    """Tell whether a header names an error of any kind, which is never an answer."""
    return any(map(_ERROR_WORD.fullmatch, words_of(header)))


def is_outcome(header: str) -> bool:
    """Tell whether a header names what a run measured, as opposed to what it was given."""
    if is_error(header) or is_timing(header):
        return True
    has_word = any(map(_OUTCOME_WORD.fullmatch, words_of(header)))
    return has_word or bool(MEASURE_NAME.fullmatch(header_key(header)))


def names_replicates(header: str) -> bool:
    """Tell whether a header numbers repetitions, as "data_seed" does and "sample_rate" does not."""
    words = [word for word in words_of(header) if word not in ("id", "index", "number")]
    return header_key(header) in SEED_NAMES or any(map(_REPLICATE_WORD.fullmatch, words[-1:]))


def is_statistic(header: str) -> bool:
    """Tell whether a header names a sum, a mean or the like, which is no count of records."""
    words = words_of(header)
    if words and words[-1] in ("count", "counts"):
        return False
    return any(map(_STATISTIC_WORD.fullmatch, words))
