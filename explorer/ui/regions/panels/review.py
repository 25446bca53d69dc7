"""The regions against their rule, the edits by hand, and the places that lean elsewhere."""

from html import escape

from explorer.plots.charts.rule_chart import RULE_KEYS, rule_chart
from explorer.regions.partitions.partition import Partition
from explorer.ui.controls.layout import chart_pane, column
from explorer.ui.controls.view import View
from explorer.ui.regions.actions import selected
from explorer.ui.regions.analyses import Review
from explorer.ui.regions.editing import can_edit, edited, unedited
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.panels.panel import SidePanel
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.regions.state import Regions
from explorer.ui.style.legends import mark
from explorer.ui.style.text import Markup, heading, link
from explorer.ui.updates import update, when_changed

_MOST_LISTED = 50
_TITLE = heading("Regions against the rule", "· valid above and to the right of the line")
_LEGEND = " &nbsp; ".join(f"{mark(key)} {key.text}" for key in RULE_KEYS)


class ReviewPanel(SidePanel):
    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        super().__init__(view, main)
        self._chart, self._legend = chart_pane(), Markup(_TITLE + _LEGEND)
        self._lists = Markup(on_click=self._clicked, scrolls=True)
        self.layout = column(self._legend, self._chart, self._lists)

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        regions = sliced.partition
        for part in (self._chart, self._legend):
            update(part, visible=bool(regions.cut.rule))
        self._show_chart(regions, scene.selection.region if scene.selection else 0)
        markup = _lists(scene, scene.review) if scene.review else self.waiting(sliced)
        update(self._lists, object=f'<div class="place">{markup}</div>')

    @when_changed
    def _show_chart(self, regions: Partition, chosen: int) -> None:
        self._chart.object = rule_chart(regions, chosen) if regions.cut.rule else None

    def _clicked(self, action: str, number: int) -> None:
        view = self.view
        if action == "place":
            self.main.follow()
            view.does_in_scene(selected)(number)
        elif action.startswith("move-to-"):
            view.does_in_scene(edited, "move", number, int(action.removeprefix("move-to-")))()
        elif action == "take-back":
            view.does_in_scene(unedited)(number)
        elif action == "check":
            view.sets(Regions, "panel")("how-many")
        else:
            self.carry_on()


def _lists(scene: RegionsScene, review: Review) -> str:
    markup = "".join(f"<p>{escape(sentence)}</p>" for sentence in review.sentences)
    if scene.check is None:
        markup += f"<p>Another seed can give other regions. {link('check', 0, 'Check them')}</p>"
    markup += "<h3>Your edits, the latest first</h3>"
    for at, outcome in reversed(list(enumerate(review.outcomes))):
        markup += _row(escape(outcome), link("take-back", at, "Take back"))
    if not review.outcomes:
        markup += "Select a place on the map of all regions, to move it or to merge its region."
    leaning = review.leaning
    markup += f"<h3>Places with more flow with another region: {len(leaning):,}</h3>"
    for row in leaning.head(_MOST_LISTED).to_dict("records"):
        words = link("place", row["at"], row["name"]) + escape(
            f" has {row['with_other']:.0%} with {row['other_name']}, and "
            f"{row['rest_of_region']:.0%} with the rest of {row['region_name']}."
        )
        move = link(f"move-to-{row['other_region']}", row["at"], "Move there")
        markup += _row(words, move if can_edit(scene) else "")
    return markup + ("Export has them all, as leaning.csv." if len(leaning) > _MOST_LISTED else "")


def _row(words: str, action: str) -> str:
    return f'<div class="row"><span>{words}</span><span>{action}</span></div>'
