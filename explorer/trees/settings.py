"""The settings of one run of the genetic algorithm."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from explorer.declaring import declared, setting, settings_text, settle
from explorer.errors import ExplorerError, require_choice, require_whole
from explorer.trees.node_tables import Rows, kept_edges, menu_entries, visit_counts

if TYPE_CHECKING:
    from explorer.trees.genetic.own_operators import Crossover, Mutation, Selection
    from explorer.trees.scoring.criteria import Criterion
    from explorer.trees.tree import Tree

METHODS = ("memetic", "paper")  # the defaults of `paper` are those of its section 5.2
OPERATORS = ("selection", "crossover", "mutation")  # the settings that also take a function
CONSTRAINTS = (
    "root",
    "max_children",
    "follow_links",
    "keep",
    "closed",
    "visits",
    "menu",
    "max_moves",
)
TABLES = ("keep", "visits", "menu")
_TABLE = "Mapping | Iterable | DataFrame"
MAX_POPULATION = 1_000
MAX_MOVES = 1_000
MAX_GENERATIONS = 100_000


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run, besides the network. The method decides what is not given.

    >>> Settings.of(method="paper", criterion="local-fitness").elite
    6
    """

    method: str = setting(
        str, "Method", "the algorithm, which sets the defaults of the rest", "memetic",
        choices=METHODS, shown="never",
    )  # fmt: skip
    criterion: "Criterion" = setting(
        str, "Criterion", "what makes a tree good; if not given, stretch, or topics with a menu",
        own="Criterion", shown="always",
        choices=("stretch", "cost", "local-fitness", "tree-step-fitness", "topics"),
        captions=("Stretch", "Cost", "Local fitness", "Tree-step fitness", "Topics"),
        can_vary=False,
    )  # fmt: skip
    start: "str | Tree" = setting(
        str, "Start", "the trees of the first generation", own="Tree",
        choices=("varied", "depth-first", "random", "breadth-first"),
        by_method={"memetic": "varied", "paper": "depth-first"},
    )  # fmt: skip
    selection: "str | Selection" = setting(
        str, "Selection", "how mates are drawn", choices=("tournament", "roulette"),
        by_method={"memetic": "tournament", "paper": "roulette"}, own="Callable",
    )  # fmt: skip
    crossover: "str | Crossover" = setting(
        str, "Crossover", "what two mates exchange: their edges in one neighbourhood (graft), or "
        "their paths between two nodes (path)", choices=("graft", "path"),
        by_method={"memetic": "graft", "paper": "path"}, own="Callable",
    )  # fmt: skip
    local_search: bool = setting(
        bool, "Local search", "improve each child by exchanging edges",
        by_method={"memetic": True, "paper": False},
    )  # fmt: skip
    population: int = setting(
        int, "Population", "the number of trees in a generation", low=2, high=MAX_POPULATION,
        by_method={"memetic": 8, "paper": 24}, sweep=(8, 16, 32, 64),
    )  # fmt: skip
    elite: int = setting(
        int, "Elite", "the number of best trees that pass unchanged; if not given, 5 in 24 of the "
        "population, or 6 in 24 for the two fitness criteria", sweep=(0, 1, 2, 4),
    )  # fmt: skip
    mutation: "float | Mutation" = setting(
        float, "Mutation", "each node's chance to get another parent", high=1,
        by_method={"memetic": 0.005, "paper": 0.1}, sweep=(0, 0.01, 0.1, 0.5), own="Callable",
    )  # fmt: skip
    decay: float = setting(
        float, "Its decay", "the factor by which the chance of mutation shrinks each generation",
        high=1, by_method={"memetic": 0.8, "paper": 1.0}, sweep=(0.8, 0.9, 1),
    )  # fmt: skip
    generations: int = setting(
        int, "Generations", "the most generations to breed", high=MAX_GENERATIONS,
        by_method={"memetic": 12, "paper": 100}, sweep=(10, 30, 100),
    )  # fmt: skip
    patience: int = setting(
        int, "Patience", "end after so many generations without a better tree; 0 means never",
        high=MAX_GENERATIONS, by_method={"memetic": 6, "paper": 20}, sweep=(5, 20, 0),
    )  # fmt: skip
    seed: int = setting(int, "Seed", "the seed of all random choices", 0, can_vary=False)
    start_seed: int | None = setting(
        int, "Start seed", "a seed for the first generation alone, so that runs with different "
        "seeds can begin alike", shown="never", can_vary=False,
    )  # fmt: skip
    root: str | None = setting(
        str, "Root", "the node at the top of the tree, by id or name; the tree spans what it "
        "reaches", own="Hashable", shown="menu", can_vary=False,
    )  # fmt: skip
    max_children: int | None = setting(
        int, "Most children", "the most children below any node", low=1, shown="menu",
        can_vary=False,
    )  # fmt: skip
    follow_links: bool = setting(
        bool, "Links", "let each parent link to its child, as the data lists it", False,
        captions=("either way", "parent to child"), shown="menu", can_vary=False,
    )  # fmt: skip
    keep: Rows | None = setting(
        tuple, "Pinned", "rows of child and parent that the tree must hold", own=_TABLE,
        shown="menu", can_vary=False,
    )  # fmt: skip
    closed: tuple[str, ...] = setting(
        str, "Closed", "a heading that takes no other entries than those to keep", (),
        is_repeatable=True, shown="menu", can_vary=False,
    )  # fmt: skip
    visits: Rows | None = setting(
        tuple, "Visits", "rows of node and count; a pair of nodes counts by the product of their "
        "visits", own=_TABLE, shown="menu", can_vary=False,
    )  # fmt: skip
    menu: Rows | None = setting(
        tuple, "Present menu", "rows of child and parent in reading order, which give the root, "
        "the pages and the start", own=_TABLE, shown="menu", can_vary=False,
    )  # fmt: skip
    max_moves: int | None = setting(
        int, "Most moves", "the most pages that get another parent than in the present menu",
        high=MAX_MOVES, shown="menu", can_vary=False,
    )  # fmt: skip
    folders: bool = setting(
        bool, "Folders", "where ids are paths or addresses, let topics keep the pages of a folder "
        "together", True, shown="never", can_vary=False,
    )  # fmt: skip

    def __post_init__(self) -> None:
        from explorer.trees.genetic.own_operators import require_operator
        from explorer.trees.scoring.criteria import (
            CRITERIA,
            LOCAL_FITNESS,
            TREE_STEP_FITNESS,
            Criterion,
        )
        from explorer.trees.tree import Tree

        settle(self, require_choice("method", self.method or METHODS[0], METHODS))
        given: Any = self.usual_criterion if self.criterion is None else self.criterion
        if not isinstance(given, Criterion):
            object.__setattr__(
                self, "criterion", CRITERIA[require_choice("criterion", given, CRITERIA)]
            )
        if not isinstance(self.start, str | Tree):
            raise ExplorerError(f"start must be a name or a Tree, not {self.start!r}.")
        for role in OPERATORS:
            if not isinstance(getattr(self, role), str | float):
                require_operator(role, getattr(self, role))
        if self.elite is None:
            in_24 = 6 if self.criterion in (LOCAL_FITNESS, TREE_STEP_FITNESS) else 5
            object.__setattr__(self, "elite", max(1, round(self.population * in_24 / 24)))
        require_whole("elite", self.elite, 0, self.population - 1)
        self._settle_constraints()

    def _settle_constraints(self) -> None:
        checks: dict[str, Callable[[Any], Any]] = {
            "root": str,
            "keep": kept_edges,
            "visits": visit_counts,
            "menu": menu_entries,
        }
        for name, check in checks.items():
            if getattr(self, name) is not None:
                object.__setattr__(self, name, check(getattr(self, name)))
        if self.max_moves is not None and self.menu is None:
            raise ExplorerError("max_moves counts from the site's present menu. Give that as menu.")
        if self.menu is not None and not isinstance(self.start, str):
            raise ExplorerError("menu is the start, so there can be no other starting tree.")
        given = list(self.constraints)
        if given and self.method == "paper":
            raise ExplorerError(
                f"The method paper stays as published, and takes no {given[0]}. Use memetic."
            )
        limits = [name for name in given if name not in ("root", "visits")]
        if limits and self.crossover == "path":
            raise ExplorerError(
                f"The crossover path moves the root, so it cannot obey {limits[0]}. Use graft."
            )

    @property
    def constraints(self) -> dict[str, Any]:
        """The constraints that were given, by name."""
        values = {name: getattr(self, name) for name in CONSTRAINTS}
        values["closed"] = self.closed or None
        return {name: v for name, v in values.items() if v is not None and v is not False}

    @property
    def usual_criterion(self) -> str:
        return "stretch" if self.menu is None else "topics"

    @classmethod
    def of(cls, method: str = METHODS[0], criterion: Any = None, **given: Any) -> "Settings":
        """Make settings from values as a user gives them, such as a criterion's name."""
        return cls(method, criterion, **given)

    def changed(self, name: str, value: Any) -> "Settings":
        """Return a copy with one setting changed. A default elite or crossover adapts to it."""
        usual = Settings.of(self.method, self.criterion, population=self.population)
        elite = None if self.elite == usual.elite else self.elite
        crossover = None if self.crossover == usual.crossover else self.crossover
        values: dict[str, Any] = vars(self) | {"elite": elite, "crossover": crossover, name: value}
        return Settings(**values)

    def unconstrained(self) -> "Settings":
        """Return a copy without constraints."""
        return self.without(*CONSTRAINTS)

    def without(self, *names: str) -> "Settings":
        """Return a copy without some of the constraints. `max_moves` goes with the menu."""
        dropped: dict[str, Any] = dict.fromkeys([*names, "max_moves"] if "menu" in names else names)
        return replace(self, **dropped)

    @property
    def own_operators(self) -> dict[str, str]:
        """The name of each operator that is the user's own function, by its role."""
        from explorer.trees.genetic.own_operators import operator_name

        given = {role: getattr(self, role) for role in OPERATORS}
        return {role: operator_name(value) for role, value in given.items() if callable(value)}

    @property
    def first_seed(self) -> int:
        return self.seed if self.start_seed is None else self.start_seed

    @property
    def label(self) -> str:
        """The method's name, with "changed" before it if a setting is not at its default."""
        kept = {"seed": self.seed, "generations": self.generations, **self.constraints}
        usual = Settings.of(self.method, self.criterion, **kept)
        return self.method if self == usual else f"changed {self.method}"

    @property
    def constraints_text(self) -> str:
        """The constraints as words, such as "root A, max children 8"."""
        values = self.describe()
        return settings_text({name: values[name] for name in self.constraints})

    @property
    def caption(self) -> str:
        """The label, the seed, any criterion other than stretch, and any constraints."""
        criterion = "" if self.criterion.name == "stretch" else self.criterion.name
        parts = [self.label, f"seed {self.seed}", criterion, self.constraints_text]
        return ", ".join(filter(None, parts))

    def changes(self) -> dict[str, Any]:
        """The method, the seed, and every other setting that is not at its default."""
        usual = Settings.of(self.method, self.criterion, population=self.population).describe()
        usual["criterion"] = self.usual_criterion
        usual["population"] = Settings.of(self.method).population
        values = self.describe()
        return {"method": self.method, "seed": self.seed} | {
            name: value for name, value in values.items() if value != usual.get(name)
        }

    def describe(self) -> dict[str, Any]:
        """The settings as plain values. Constraints that were not given are left out."""
        start = self.start if isinstance(self.start, str) else "own tree"
        operators = {role: f"own {name}" for role, name in self.own_operators.items()}
        values = {name: value for name, value in vars(self).items() if name not in CONSTRAINTS}
        if self.folders:
            del values["folders"]
        named = {"criterion": self.criterion.name, "start": start}
        constraints = {
            name: [list(row) for row in value] if isinstance(value, Rows) else value
            for name, value in self.constraints.items()
        }
        return values | named | operators | constraints


STARTS = declared(Settings)["start"].choices
