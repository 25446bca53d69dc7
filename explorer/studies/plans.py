"""Plan the runs of each study and sweep."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from explorer.data.dataset import Dataset
from explorer.data.samplers import SAMPLERS
from explorer.declaring import Setting, declared
from explorer.errors import ExplorerError, require_choice, require_whole
from explorer.regions.settings import RegionSettings
from explorer.studies.solved import solved_names
from explorer.trees.genetic.own_operators import operator_name
from explorer.trees.scoring.criteria import (
    COST,
    CRITERIA,
    LOCAL_FITNESS,
    STRETCH,
    TREE_STEP_FITNESS,
    Criterion,
)
from explorer.trees.scoring.scores import require_takes_travel
from explorer.trees.settings import METHODS, Settings

MAX_RUNS = 100_000
_MEMETIC_RUNS = 5
_MUTATION_DECAY = 0.95
_SIZES, _WIKIPEDIA_NODES = (100, 250, 500, 1000, 2000), 4589


class Trial(NamedTuple):
    """One run. `kind` names the function that makes it, and `setting` is its label in plots."""

    setting: str
    seed: int
    kind: str
    values: dict[str, Any]


class Arm(NamedTuple):
    """One setting of a study. It is run once for each seed, up to `max_runs` times."""

    setting: str
    kind: str
    values: dict[str, Any]
    max_runs: int = MAX_RUNS


@dataclass(frozen=True, eq=False)
class Plan:
    """The runs of a study. Its box plot shows the column `measure` against `varied`."""

    name: str
    question: str
    varied: str
    measure: str
    arms: tuple[Arm, ...]
    runs: int
    seed: int
    criterion: Criterion | None

    @property
    def trials(self) -> list[Trial]:
        """All runs, seed by seed, so that every setting gets results early."""
        return [
            Trial(arm.setting, self.seed + run, arm.kind, arm.values)
            for run in range(self.runs)
            for arm in self.arms
            if run < arm.max_runs
        ]

    @property
    def runs_own_code(self) -> bool:
        """Whether any run calls a criterion or an operator of the user's."""
        values = (value for arm in self.arms for value in arm.values.values())
        return any(callable(value) and value not in CRITERIA.values() for value in values)

    def describe(self) -> dict[str, Any]:
        """Describe everything that determines the results, apart from the data."""
        return {
            "study": self.name,
            "first_seed": self.seed,
            "settings": {arm.setting: _described(arm) for arm in self.arms},
        }


def _described(arm: Arm) -> dict[str, Any]:
    values = dict(arm.values)
    if arm.kind == "regions":
        values = RegionSettings(**values).describe()
    elif values.get("method") in METHODS:
        named = {"network": values.pop("network")} if "network" in values else {}
        values = named | Settings.of(**values).describe()
    return {
        name: getattr(v, "name", v)
        for name, v in values.items()
        if name != "seed" and v is not None
    }


def _tuning(setting: object, seed: int, criterion: Criterion, **changes: Any) -> Arm:
    """Make an arm as in section 5.1.2: 50 generations, from a fixed starting population."""
    usual = {"method": "paper", "criterion": criterion, "generations": 50, "patience": 0}
    return Arm(str(setting), "trees", usual | {"start_seed": seed} | changes)


def _elite(_: Dataset, seed: int, criterion: Criterion) -> list[Arm]:
    return [_tuning(size, seed, criterion, elite=size) for size in range(11)]


def _mutation(_: Dataset, seed: int, criterion: Criterion) -> list[Arm]:
    constant = [
        _tuning(f"{rate}%", seed, criterion, mutation=rate / 100) for rate in range(0, 26, 5)
    ]
    return constant + [
        _tuning(f"{rate}%, decaying", seed, criterion, mutation=rate / 100, decay=_MUTATION_DECAY)
        for rate in (10, 25)
    ]


def _budget(_: Dataset, seed: int, criterion: Criterion) -> list[Arm]:
    elite = Settings.of("paper", criterion).elite
    return [
        _tuning("nothing", seed, criterion),
        _tuning("population", seed, criterion, population=48, elite=elite),
        _tuning("population and elite", seed, criterion, population=48, elite=2 * elite),
        _tuning("generations", seed, criterion, generations=100),
    ]


def _final(_: Dataset, seed: int, criterion: Criterion) -> list[Arm]:
    return [
        Arm("paper", "structure", {"method": "paper", "criterion": criterion}),
        Arm("baseline", "structure", {"method": "baseline", "criterion": criterion}, 1),
        Arm("memetic", "structure", {"method": "memetic", "criterion": criterion}, _MEMETIC_RUNS),
    ]


def _criteria(data: Dataset, seed: int, criterion: Criterion) -> list[Arm]:
    if data.network.is_weighted:
        raise ExplorerError(
            "The study criteria compares stretch with two criteria that count hops, and so cannot "
            "use lengths or a demand."
        )
    return [Arm(criterion.name, "criteria", {"method": "paper", "criterion": criterion})]


def _sampling(data: Dataset, seed: int, criterion: Criterion) -> list[Arm]:
    count = data.network.node_count
    sizes = (
        _SIZES
        if count >= 2 * _SIZES[-1]
        else [max(2, size * count // _WIKIPEDIA_NODES) for size in _SIZES]
    )
    return [
        Arm(f"{sampler}, {size}", "sample", {"sampler": sampler, "size": size})
        for sampler in reversed(SAMPLERS)
        for size in dict.fromkeys(sizes)
    ]


def _optima(data: Dataset, seed: int, criterion: Criterion) -> list[Arm]:
    if criterion not in (STRETCH, COST, TREE_STEP_FITNESS):
        raise ExplorerError("Optima are known for cost, stretch and tree-step-fitness only.")
    return [
        Arm(
            f"{network}: {method}",
            "optimum",
            {"network": network, "method": method, "criterion": criterion},
            1 if method == "baseline" else MAX_RUNS,
        )
        for network in solved_names(data, criterion)
        for method in ("paper", "baseline", "memetic")
    ]


class _Design(NamedTuple):
    question: str
    varied: str
    arms: Callable[[Dataset, int, Criterion], list[Arm]]
    runs: int
    measure: str = ""  # by default, the criterion
    criterion: Criterion = STRETCH


STUDIES = {
    "final": _Design(
        "How good are the paper’s trees, and what are they like?", "method", _final, 50
    ),
    "elite": _Design(
        "How many of the best trees should pass unchanged?", "size of the elite", _elite, 40
    ),
    "mutation": _Design("How often should a gene mutate?", "mutation probability", _mutation, 40),
    "budget": _Design(
        "Is more work better spent on trees or on generations?", "what is doubled", _budget, 40
    ),
    "sampling": _Design(
        "Which way of sampling keeps a network’s degrees?",
        "sampler and nodes",
        _sampling,
        10,
        "degree_distance",
    ),
    "criteria": _Design(
        "Do the criteria agree on which trees are good?",
        "criterion optimised",
        _criteria,
        5,
        "correlation",
        LOCAL_FITNESS,
    ),
    "optima": _Design(
        "How far is each method from the best tree there is?",
        "network and method",
        _optima,
        10,
        "gap",
    ),
}


def plan_study(
    name: str,
    data: Dataset,
    runs: int | None = None,
    seed: int = 0,
    criterion: str | Criterion | None = None,
) -> Plan:
    design = STUDIES[require_choice("The study", name, STUDIES)]
    chosen = Settings.of(criterion=criterion or design.criterion, seed=seed).criterion
    arms, measure = design.arms(data, seed, chosen), design.measure or score_column(chosen)
    if chosen.is_built_in:
        require_takes_travel(chosen.name, data.network)
    runs = design.runs if runs is None else runs
    return _checked(
        Plan(name, design.question, design.varied, measure, tuple(arms), runs, seed, chosen)
    )


def sweepable(regions: bool) -> dict[str, Setting]:
    """The settings of `evolve` or of `infer_regions` that a sweep can vary."""
    known = declared(RegionSettings if regions else Settings)
    return {name: own for name, own in known.items() if own.can_vary}


def plan_sweep(
    parameter: str,
    values: Iterable[Any],
    runs: int = 10,
    seed: int = 0,
    regions: bool = False,
    **fixed: Any,
) -> Plan:
    known = sweepable(regions)
    varied = known[require_choice("The parameter", parameter, known)]
    kind = "regions" if regions else "trees"
    if not regions:
        fixed = {"method": METHODS[0]} | fixed
    fixed = {**varied.needs, **fixed}
    if regions and varied.needs.get("spatial") and not RegionSettings(**fixed).spatial:
        raise ExplorerError(f"{parameter} changes nothing unless the fit is spatial.")
    if not regions and parameter == "decay" and callable(fixed.get("mutation")):
        raise ExplorerError("decay changes nothing when the mutation is your own function.")
    arms = tuple(
        Arm(label, kind, fixed | {parameter: value}) for label, value in _labelled(values).items()
    )
    criterion = (
        None if regions else Settings.of(criterion=fixed.get("criterion", "stretch")).criterion
    )
    # Objectives have different units, so regions are compared by the share that they explain.
    measure = score_column(criterion) if criterion else "explained"
    return _checked(
        Plan(
            "sweep",
            f"What does {parameter} change?",
            parameter,
            measure,
            arms,
            runs,
            seed,
            criterion,
        )
    )


def _labelled(values: Iterable[Any]) -> dict[str, Any]:
    """Give each distinct value a unique label. A function is labelled with its name."""
    labelled: dict[str, Any] = {}
    for value in dict.fromkeys(values):
        label = operator_name(value) if callable(value) else str(value)
        labelled[f"{label} ({len(labelled) + 1})" if label in labelled else label] = value
    return labelled


def score_column(criterion: Criterion) -> str:
    return criterion.name.replace("-", "_") if criterion in CRITERIA.values() else "score"


def _checked(plan: Plan) -> Plan:
    if not plan.arms:
        raise ExplorerError("A sweep needs at least one value.")
    runs = require_whole("runs", plan.runs, 1, MAX_RUNS // len(plan.arms))
    plan = replace(plan, runs=runs, seed=require_whole("seed", plan.seed, 0))
    plan.describe()  # refuses bad settings before any run is made
    return plan
