"""The regions beside another partition: the user's own groups, or those of an earlier fit."""

from html import escape

from explorer.exports.exporters import Exporters, picture_exporters
from explorer.plots.legend import Key, Picture
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import Groups
from explorer.regions.partitions.partition import Partition, groups_in_places
from explorer.regions.partitions.who_moved import agreement, renumbered_like, who_moved
from explorer.ui.controls.choices import Select
from explorer.ui.controls.dropper import drop_area
from explorer.ui.controls.layout import column
from explorer.ui.controls.view import View
from explorer.ui.regions.actions import compared_with, with_file_of_groups
from explorer.ui.regions.map import RegionMap, SmallMap
from explorer.ui.regions.panels.panel import SidePanel
from explorer.ui.regions.scene import RegionsScene, comparable_fits
from explorer.ui.regions.slicing import Sliced
from explorer.ui.regions.state import NO_FIT, GivenGroups
from explorer.ui.regions.table_markup import moves_markup, scores_markup, table_markup
from explorer.ui.state.belongings import Belongings
from explorer.ui.style.legends import region_badge
from explorer.ui.style.text import Markup, counted, heading, link
from explorer.ui.updates import update, when_changed

_MOVED = "Who moved?"
_HOW_TO = (
    "Compare with your own groups, such as provinces: a column of the places, or a table of place "
    "and group. Or fit another year, seed or method; this one is kept."
)


class ComparePanel(SidePanel):
    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        super().__init__(view, main)
        self._title, self._body = Markup(), Markup(on_click=self._clicked, scrolls=True)
        on_pick = view.does_in_scene(compared_with)
        self._other = Select("Compare with", (), None, on_pick, sizing_mode="stretch_width")
        self._small = SmallMap(main.hovered)
        # Panel's pane of a figure cannot be shown again once it was hidden.
        self._small_box = column(self._small.pane)
        self._page: int | None = None  # of the groups' own table, if that is open
        dropper = [drop_area(view.tab, with_file_of_groups)] if view.in_app else []
        self.layout = column(self._title, self._other, *dropper, self._small_box, self._body)

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        number = scene.other and self.view.tab.belongings.number_of(scene.other)
        self._other.display(
            sliced.asked.annotations.compared or number, self._options(scene, sliced)
        )
        update(self._small_box, visible=scene.alike is not None)
        self._draw(sliced, scene.other, scene.alike, self._page)

    def exporters(self, scene: RegionsScene, sliced: Sliced) -> Exporters:
        def picture() -> Picture:
            now = self.main.picture(scene, sliced)
            caption, plot = now.panels[0]
            panels = [
                (self._other.chosen, self._small.pane.object),
                (f"{now.title}: {caption}", plot),
            ]
            keys = [Key("", "", "On the right:"), *self.main.keys(scene, sliced)]
            return Picture(_MOVED, panels, keys, 2)

        return picture_exporters(who_moved=picture) if scene.alike else {}

    def _options(self, scene: RegionsScene, sliced: Sliced) -> dict[str, Groups | int | None]:
        tab, compared = self.view.tab, sliced.asked.annotations.compared
        given = tab.state.of(GivenGroups, scene.dataset).groups
        options: dict[str, Groups | int | None] = {"nothing": NO_FIT}
        for one in dict.fromkeys(
            [*groups_in_places(scene.dataset), *given, *filter(None, [compared])]
        ):
            label = f"groups: {one.title}"
            options[f"{label} ({len(options)})" if label in options else label] = one
        for fit in comparable_fits(tab.belongings, sliced.shown):
            options[_fit_label(tab.belongings, fit)] = tab.belongings.number_of(fit)
        return options

    @when_changed
    def _draw(
        self, sliced: Sliced, other: Hierarchy | None, alike: Partition | None, page: int | None
    ) -> None:
        title, body = heading(_MOVED, "", _HOW_TO), ""
        if sliced.partition.compared:
            title, body = _differences(sliced.partition, sliced.partition.compared, page)
        elif alike:
            title, body = self._moves(sliced, alike)
        elif other:
            title = heading(_MOVED, "", "The other fit is being cut by the same rule.")
        self._title.object, self._body.object = title, body

    def _moves(self, sliced: Sliced, alike: Partition) -> tuple[str, str]:
        after, own, colours = sliced.partition, sliced.shown, sliced.colours
        moved, before = who_moved(alike, after), renumbered_like(alike, after)
        numbers = before.reindex(own.nodes, fill_value=0).to_numpy()
        earlier = self._small.show(self.view.tab.scene, numbers, colours)
        name = dict(zip(own.nodes, own.dataset.names, strict=True))
        was_in = alike.place_labels.reindex(own.nodes, fill_value="")
        detail = (
            f"· {counted(len(moved), 'place')}; adjusted Rand index {agreement(alike, after):.2f}"
        )
        return heading(_MOVED, detail, "From the small map to the large one."), moves_markup(
            (
                f'<span class="region move">{region_badge(old, earlier[old])} → '
                f"{region_badge(new, colours[new])}</span> "
                f"<b>From {escape(was_in[places.index[0]] or 'no region')} "
                f"to {escape(after.names.get(new, 'no region'))}:</b>",
                [name[node] for node in places.index],
            )
            for (old, new), places in moved.groupby(["before", "after"])
        )

    def _clicked(self, action: str, number: int) -> None:
        self._page = number if action == "page" else None
        self.view.draw()


def _differences(partition: Partition, other: Partition, page: int | None) -> tuple[str, str]:
    scores, differences = partition.scores(), partition.differences()
    title = heading(
        "Who differs?",
        f"· {counted(len(differences), 'place')}; adjusted Rand index "
        f"{scores['agreement'].iloc[0]:.2f}",
        "Red lines are the groups’ borders, and red dots the places that differ.",
    )
    markup = scores_markup(scores) + "".join(f"<p>{escape(note)}</p>" for note in other.notes)
    if not (partition.parent or other.numbers.all()):
        markup += "<p>The groups’ scores are of the flow of their own places.</p>"
    if page is not None:
        return title, markup + link("differences", 0, "Show who differs") + table_markup(
            other, page
        )
    by_pair = differences.groupby(["region_name", "group"], sort=False)["name"]
    markup += link("page", 0, "Show the groups’ own table") + moves_markup(
        (f"<b>In {escape(region)}, but of {escape(group)}:</b>", names.tolist())
        for (region, group), names in by_pair
    )
    return title, markup


def _fit_label(belongings: Belongings, fit: Hierarchy) -> str:
    settings = fit.settings
    extras = "".join(f", {name}" for name in ("spatial", "loops") if getattr(settings, name))
    how = f"{settings.method}, {settings.objective}{extras}, seed {settings.seed}"
    if fit.dataset.periods:
        how += ", all periods"
    if not fit.is_final:
        how += ", unfinished"
    return f"{belongings.number_of(fit)}. {belongings.label_of(fit.dataset)}: {how}"
