"""The regions beside another partition: the user's own groups, or those of an earlier fit."""

from html import escape

from explorer.data.dataset import Dataset
from explorer.exports.exporters import Exporters
from explorer.reading.file import File
from explorer.reading.groups import SeveralGroupings, load_groups
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import Groups, groups_in_places
from explorer.regions.partitions.overlaps import are_same_places
from explorer.regions.partitions.partition import groups_of
from explorer.ui.controls.layout import on_input, select
from explorer.ui.regions.panels.context import Context, column
from explorer.ui.regions.panels.other_fit import OtherFit
from explorer.ui.regions.table_markup import moves_markup, scores_markup, table_markup
from explorer.ui.state.belongings import Belongings
from explorer.ui.style.text import Markup, counted, heading, link

_NOTHING, _PICKED = "nothing", "fit compared with"


class ComparePanel:
    """Groups are part of the model's state, since the map and the files show them."""

    def __init__(self, context: Context) -> None:
        self._regions, self._jobs = context.regions, context.jobs
        self._title, self._body = Markup(), Markup(on_click=self._clicked, scrolls=True)
        self._other = select("Compare with", [], None, sizing_mode="stretch_width")
        self._fit = OtherFit(context, self.show)
        self._options: dict[str, Groups | Hierarchy | None] = {}
        self._kept = context.regions.belongings.of_pages
        self._shown = _NOTHING
        self._page: int | None = None  # of the groups' own table, if that is open
        on_input(self._other, lambda: self._shown, self._pick)
        dropper = [context.drop_area(self._read)] if context.drop_area else []
        self.layout = column(self._title, self._other, *dropper, self._fit.pane, self._body)

    def show(self) -> None:
        self._options = options = self._offered()
        compared = self._regions.partition.annotations.compared
        fits = [other for other in options.values() if isinstance(other, Hierarchy)]
        other: Groups | Hierarchy | None = compared
        picked = self._kept.get(_PICKED)  # a fit or nothing; else the latest fit is shown
        if compared is None and picked != _NOTHING:
            other = next((fit for fit in fits if fit is picked), fits[0] if fits else None)
        self._shown = next(label for label, own in options.items() if own == other)
        self._other.param.update(options=list(options), value=self._shown)
        self._fit.pane.visible = isinstance(other, Hierarchy)
        if isinstance(other, Hierarchy):
            self._title.object, self._body.object = self._fit.show(other)
        elif other is not None:
            self._show_groups()
        else:
            self._title.object = heading(
                "Who moved?",
                "",
                "Compare with your own groups, such as provinces: a column of the places, or a "
                "table of place and group. Or fit another year, seed or method; this one is kept.",
            )
            self._body.object = ""

    def exporters(self) -> Exporters:
        is_of_a_fit = isinstance(self._options.get(self._shown), Hierarchy)
        return self._fit.exporters(self._shown) if is_of_a_fit else {}

    def _offered(self) -> dict[str, Groups | Hierarchy | None]:
        regions = self._regions
        dataset, own = regions.on_show.whole.dataset, regions.shown
        groups = groups_in_places(dataset)
        groups += regions.belongings.groups.get(dataset, [])
        groups += filter(None, [regions.partition.annotations.compared])
        options: dict[str, Groups | Hierarchy | None] = {_NOTHING: None}
        for one in dict.fromkeys(groups):
            label = f"groups: {one.title}"
            options[f"{label} ({len(options)})" if label in options else label] = one
        for fit in reversed(regions.belongings.fits):
            if fit is not own and are_same_places(fit.ids, own.ids):
                options[_fit_label(regions.belongings, fit)] = fit
        return options

    def _pick(self, label: str) -> None:
        other = self._options.get(label)
        self._kept[_PICKED] = other if isinstance(other, Hierarchy) else _NOTHING
        self._shown, self._page = label, None
        self._regions.annotate(compared=other if isinstance(other, Groups) else None)
        if not self._regions.is_busy:
            self.show()

    def _read(self, name: str, data: bytes) -> None:
        dataset = self._regions.on_show.whole.dataset

        def take(groups: list[Groups]) -> None:
            self._regions.belongings.add_groups(dataset, *groups)
            if len(groups) > 1:
                self._jobs.notice = f"{name} has several columns of groups. Pick one in the list."
            if dataset is self._regions.on_show.whole.dataset:
                self._regions.annotate(compared=groups[0])

        self._jobs.param.update(error="", notice="")
        self._jobs.start(
            self, lambda _: _groups_in(dataset, File(name, data)), take, "Reading the groups"
        )

    def _show_groups(self) -> None:
        partition = self._regions.partition
        other, scores, differences = partition.compared, partition.scores(), partition.differences()
        assert other
        self._title.object = heading(
            "Who differs?",
            f"· {counted(len(differences), 'place')}; adjusted Rand index "
            f"{scores['agreement'].iloc[0]:.2f}",
            "Red lines are the groups’ borders, and red dots the places that differ.",
        )
        markup = scores_markup(scores) + "".join(f"<p>{escape(note)}</p>" for note in other.notes)
        if not (partition.parent or other.numbers.all()):
            markup += "<p>The groups’ scores are of the flow of their own places.</p>"
        if self._page is None:
            markup += link("page", 0, "Show the groups’ own table") + moves_markup(
                (f"<b>In {escape(region)}, but of {escape(group)}:</b>", names.tolist())
                for (region, group), names in differences.groupby(
                    ["region_name", "group"], sort=False
                )["name"]
            )
        else:
            markup += link("differences", 0, "Show who differs") + table_markup(other, self._page)
        self._body.object = markup

    def _clicked(self, action: str, number: int) -> None:
        self._page = number if action == "page" else None
        self.show()


def _groups_in(dataset: Dataset, file: File) -> list[Groups]:
    """One for each column that could hold the groups."""
    try:
        found = [load_groups(dataset, file)]
    except SeveralGroupings as several:
        found = [load_groups(dataset, file, column=column) for column in several.columns]
    return [groups_of(dataset, series) for series in found]


def _fit_label(belongings: Belongings, fit: Hierarchy) -> str:
    settings = fit.settings
    extras = "".join(f", {name}" for name in ("spatial", "loops") if getattr(settings, name))
    how = f"{settings.method}, {settings.objective}{extras}, seed {settings.seed}"
    if fit.dataset.periods:
        how += ", all periods"
    if not fit.is_final:
        how += ", unfinished"
    return f"{belongings.number_of(fit)}. {belongings.label_of(fit.dataset)}: {how}"
