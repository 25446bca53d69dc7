"""A recipe as far as it is made, with what was assumed and what is still open."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from explorer.errors import Answer, ExplorerError, Question, Undecided, one_of, some
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.listing import Applied
from explorer.reading.tables.table import Table

Option = tuple[str, str]


@dataclass
class Proposal:
    """`given` are the user's options. `recipe` adds what is proposed for the others.

    After a question the recipe goes on with its first answer, so that later doubts are found in
    the same round. `parts` has the members, sheets and graphs to choose from. `table`,
    `columns` and `applied` are set as the reading reaches them.
    """

    title: str
    given: ReadOptions
    recipe: ReadOptions = field(init=False)
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    parts: dict[str, list[str]] = field(default_factory=dict)
    table: Table | None = None
    columns: Columns | None = None
    applied: Applied | None = None

    def __post_init__(self) -> None:
        self.recipe = self.given

    def state(self, options: Iterable[Option]) -> None:
        """Take what a format settles as given, unless the user says otherwise."""
        self.given = ReadOptions.of([*options, *self.given.given()])
        self.add([])

    def assume(self, note: str = "", **values: object) -> None:
        self.add((name, str(value)) for name, value in values.items())
        if note:
            self.notes.append(note)

    def add(self, options: Iterable[Option]) -> None:
        """The user's own options stay as they are."""
        self.recipe = ReadOptions.of([*self.recipe.given(), *options, *self.given.given()])

    def ask(
        self, cause: str, advice: str, answers: Sequence[Answer], has_evidence: bool = False
    ) -> None:
        self.questions.append(Question(cause, advice, answers, has_evidence))
        if answers:
            self.add(answers[0].options)

    def choose(self, option: str, parts: Sequence[str], likely: Sequence[str] = ()) -> str:
        """The member, sheet or graph that an option names, or else the only plausible one."""
        given, listed = getattr(self.given, option), some(parts, 20)
        self.parts[option] = list(parts)
        if given is not None and given not in parts:
            cause = f"It has no {option} {given!r}; it has {listed}."
            raise Undecided(self.title, [Question(cause, "", one_of(option, parts))])
        chosen = given or (likely or parts)[0]
        if given is None and 1 not in (len(parts), len(likely)):
            advice = f"Set the option {option} to one of them. Here {chosen!r} is looked at."
            self.ask(f"It holds {listed}.", advice, one_of(option, dict.fromkeys([chosen, *parts])))
        elif len(parts) > 1:
            note = f"Of {len(parts)} {option}s, {chosen!r} is read (option: {option})."
            self.assume(note, **{option: chosen})
        return chosen

    def noted(self, links: Links) -> Links:
        """The links with what was assumed, and with the direction that the recipe gives them."""
        direction = self.recipe.direction
        directed = links.directed if direction is None else direction == "directed"
        return replace(links, notes=(*self.notes, *links.notes), directed=directed)

    @contextmanager
    def settling(self) -> Iterator[None]:
        """End with all questions in one refusal. A later error may only come of an answer."""
        try:
            yield
        except Undecided as more:
            if not self.questions and more.title != self.title:
                raise
            self.questions += more.questions
        except ExplorerError:
            if not self.questions:
                raise
        if self.questions:
            described = self.columns.described() if self.columns else ""
            raise Undecided(self.title, self.questions, described)
