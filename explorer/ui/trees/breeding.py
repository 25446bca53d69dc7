"""A run of trees, bred as far as a page needs it."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from explorer.cached import cached
from explorer.data.dataset import Dataset
from explorer.footprints import memory_needed
from explorer.trees.genetic.evolution import Generation, StoppingRule, breed
from explorer.trees.menus.constraining import network_for
from explorer.trees.run import Record, Run, add_record
from explorer.trees.settings import MAX_GENERATIONS, Settings
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.state.results import Results

SMALL_NETWORK = 600  # nodes
_RECENT = 6  # breeding runs a little ahead of what is on show, and that is what gets saved
_FEW_GENERATIONS = 60


@dataclass(frozen=True, eq=False)
class Bred:
    """A run up to generation `newest`. Later results share `records`, which only grows."""

    dataset: Dataset
    settings: Settings
    records: list[Record]
    newest: int
    recent: tuple[Generation, ...]
    has_ended: bool

    @classmethod
    def of(cls, run: Run) -> "Bred":
        recent = (run.final,) if run.final else ()
        records = list(run.records)
        return cls(run.dataset, run.settings, records, run.last_generation, recent, run.has_ended)

    @cached
    def run(self) -> Run:
        return self.up_to(self.newest)

    def up_to(self, index: int) -> Run:
        index = min(index, self.newest)
        final = next((one for one in self.recent if one.index == index), None)
        return Run(self.dataset, self.settings, tuple(self.records[: index + 1]), final)


@dataclass(frozen=True)
class Breed(Request[Bred]):
    """The run up to the generation `goal`, or to its end."""

    dataset: Dataset
    settings: Settings
    goal: int = field(default=MAX_GENERATIONS, compare=False)
    purpose: str = field(default="Breeding trees", compare=False)
    is_rival: bool = field(default=False, compare=False)
    since: int = field(default=0, compare=False)  # about how far it is known already

    most_kept: ClassVar[int] = 6

    @property
    def label(self) -> str:
        return self.purpose

    @property
    def lane(self) -> Hashable:
        return Breed, self.is_rival

    @property
    def is_brief(self) -> bool:
        is_small = len(self.dataset.names) <= SMALL_NETWORK
        return is_small and self.goal - self.since <= _FEW_GENERATIONS

    @property
    def memory(self) -> int:
        return memory_needed(self.dataset, self.settings)

    def is_answered_by(self, result: Bred) -> bool:
        return result.has_ended or result.newest >= self.goal

    def stream(self, job: Job, earlier: Bred | None) -> Iterator[Bred]:
        settings = self.settings
        if earlier:
            network, generations = earlier.run.network, earlier.run.bred_from(earlier.newest)
            records, recent = list(earlier.run.records), earlier.recent
        else:
            network = network_for(self.dataset, settings)
            generations, records, recent = breed(network, settings), [], ()
        stopping = StoppingRule(network, settings, (record.scores[0] for record in records))
        for generation in generations:
            job.report(generation.index / max(settings.generations, 1))
            if generation.index < len(records):
                continue
            for tree in recent[-1].population[1:] if recent else ():
                tree.clear_cache()
            recent = (*recent, generation)[-_RECENT:]
            add_record(records, generation)
            stopping.add(generation.scores[0])
            yield Bred(self.dataset, settings, records, generation.index, recent, stopping.is_met)
            if generation.index >= job.request.goal:
                return

    def bred(self, results: Results) -> Bred | None:
        """Ask for the run. It goes on from the visitor's own, which may have been saved."""
        known, cached_ = (
            results.belongings.result_of(self.dataset, self.settings),
            results.peek(self),
        )
        if known and not (cached_ and _continues(cached_, known)):
            results.put(self, Bred.of(known))
        return results.get(self)


def _continues(bred: Bred, run: Run) -> bool:
    last = run.last_generation
    return bred.newest >= last and bred.records[last] is run.records[last]
