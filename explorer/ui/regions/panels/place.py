"""The selected place's card: which region it is in, why, and what that is part of."""

from collections.abc import Sequence
from html import escape

from explorer.plots import palette
from explorer.regions.partitions.card import SENTENCES, VERDICTS, Cards, cards_of
from explorer.regions.partitions.containment import share
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.scales import larger_region, scale_label
from explorer.regions.partitions.selection import Selection
from explorer.ui.controls.view import View
from explorer.ui.regions.actions import at_scale, region_selected, selected
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.panels.panel import SidePanel
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.regions.table_markup import amount
from explorer.ui.style.text import Markup, counted, heading, link
from explorer.ui.updates import when_changed

_HOW_TO = "Find a place by name, or click it on the map, to see why it is in its region."


class PlacePanel(SidePanel):
    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        super().__init__(view, main)
        self.layout = Markup(on_click=self._clicked, scrolls=True)

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        self._draw(scene.selection, scene.scales, sliced)

    @when_changed
    def _draw(self, own: Selection | None, scales: Sequence[Partition], sliced: Sliced) -> None:
        if own is None:
            self.layout.object = heading("No place is selected", "", _HOW_TO)
            return
        partition, cards = own.partition, cards_of(own.partition, own.exchange)
        town = partition.towns[own.place] if partition.towns else ""
        flows = (
            _row(link("place", partner, own.name_at(partner)), amount(flow))
            for partner, flow in zip(own.partners, own.amounts, strict=True)
        )
        self.layout.object = (
            f'<div class="place" data-place="{own.place}">{heading(own.name, town)}'
            f"<p>{_where(own, scales)}</p>{_why(own, cards, sliced.colours)}"
            f"{_how_sure(own, cards) if own.region else ''}{_path(own, scales)}"
            f"<h3>Main flows, both ways</h3>{''.join(flows) or 'None.'}</div>"
        )

    def _clicked(self, action: str, number: int) -> None:
        self.main.follow()
        actions = {"scale": at_scale, "region": region_selected, "place": selected}
        self.view.does_in_scene(actions[action])(number)


def _row(words: str, detail: str, style: str = "") -> str:
    return f'<div class="row {style}"><span>{words}</span><span>{detail}</span></div>'


def _where(own: Selection, scales: Sequence[Partition]) -> str:
    partition, words = own.partition, "It is in no region."
    if own.region:
        name = link("region", own.region, partition.names[own.region])
        words = f"It is in the region {name}, which has {counted(len(own.members), 'place')}."
    mostly = "mostly " if partition.cut.rule or partition.edits else ""
    if own.region and (larger := larger_region(partition, own.region, scales)):
        scale, region = larger
        words += (
            f" That is {mostly}part of the larger region "
            f"<b>{escape(scale.names[region])}</b> "
            f"({counted(len(scale.members[region]), 'place')}), one of {scale_label(scale)}."
        )
    id_ = partition.dataset.flows.ids[own.place]
    if any((edit.kind, edit.place) == ("move", id_) for edit in partition.edits):
        words += " It was moved there by hand."
    if other := partition.compared:
        group = other.names.get(other.numbers[own.place], "no group")
        words += escape(f" By {other.label}, it is in {group}.")
    return words


def _why(own: Selection, cards: Cards, colours: Sequence[str]) -> str:
    within = share(own.exchange.loops, own.exchange.totals)[0]
    parts = [(palette.MUTED, f"Within {escape(own.name)} itself", within)]
    if own.region:
        parts.append((colours[own.region], "With the rest of its region", cards.own_share[0]))
    for rival, part in zip(cards.rivals[0], cards.rival_shares[0], strict=True):
        if part > 0:
            name = link("region", rival, own.partition.names[rival])
            parts.append((colours[rival], f"With the region {name}", part))
    parts = [part for part in parts if part[2] > 0]
    if not parts:
        return ""
    if (rest := 1 - sum(part for _, _, part in parts)) >= 0.0005:
        parts.append((palette.NO_DATA, "Elsewhere", rest))
    bar, rows = "", ""
    for colour, words, part in parts:
        bar += f'<i style="background: {colour}; flex: {part:.4f}"></i>'
        percent = f"{part:.1%}" if part >= 0.0005 else "&lt; 0.1%"
        rows += _row(f'<i style="background: {colour}"></i>{words}', percent)
    known = "known " if own.partition.dataset.flows.gaps.nnz else ""
    return f'<h3>Why: its {known}flow, in and out</h3><div class="shares">{bar}</div>{rows}'


def _how_sure(own: Selection, cards: Cards) -> str:
    rival = own.partition.names.get(cards.rivals[0, 0], "")
    words = SENTENCES[VERDICTS[cards.verdicts[0]]][0 if rival else -1].format(rival)
    if (stability := own.partition.place_stability) is not None:
        words += f" In refits, {stability[own.place]:.1%} of its region stays with it."
    return f"<h3>How sure</h3><p>{escape(words)}</p>"


def _path(own: Selection, scales: Sequence[Partition]) -> str:
    """Regions of several scales can have one name, so each says how large it is."""
    rows = ""
    for at, scale in enumerate(scales):
        if region := int(scale.numbers[own.place]):
            size = counted(len(scale.members[region]), "place")
            among = "by rule" if scale.cut.rule else f"1 of {scale.count:,}"
            among += " parts" if scale.parent else ", edited" if scale.edits else ""
            style = "chosen" if scale is own.partition else ""
            rows += _row(link("scale", at, scale.names[region]), f"{size} · {among}", style)
    return rows and f"<h3>Its region at each scale</h3>{rows}"
