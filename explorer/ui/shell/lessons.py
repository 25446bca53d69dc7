"""The guided tour, and presets that each make one point. A stop is an address and a remark."""

from typing import NamedTuple


class Stop(NamedTuple):
    title: str
    remark: str
    address: str


_AIRPORTS = "page=evolve&data=us-airports"
_PAPER = f"{_AIRPORTS}&method=paper&seed=1&show-springs=on"
_TRAVEL = "data=us-airports&length=distance&demand=flows"
_BACKBONE = f"page=evolve&{_TRAVEL}&criterion=cost"
_RACE = f"{_PAPER}&patience=0&rival=Paper"
_MENU = "page=evolve&data=les-miserables&method=memetic&root=Valjean&max_children=8&generation=12"
_FLIGHTS = "page=regions&data=us-state-flights"

TOUR = (
    Stop(
        "A tree inside a network",
        "This tree joins all characters of the novel by links of the network, but by long ways "
        "round. Its stretch says how much longer they are. Press Play.",
        "page=evolve&data=les-miserables",
    ),
    Stop(
        "What happened in one generation",
        "Better trees are likelier to mate. Press Step to follow one pair: the mates exchange "
        "paths, unless that closes a cycle, and then mutate.",
        "page=inside&data=florentine&method=paper&seed=22&generation=1",
    ),
    Stop(
        "Your turn",
        "Click a grey link to add it, and then an orange edge to take that out. "
        "Can you reach the optimum?",
        "page=game",
    ),
    Stop(
        "What a good tree looks like",
        "Five runs give their best tree, and two from their weak ends. Point at a node to find it "
        "in all three.",
        "page=compare&data=us-airports",
    ),
    Stop(
        "What a tree is for",
        "A searcher sees only its neighbours, and asks the tree which seems nearest to the target. "
        "Press Random pair, or try it yourself.",
        "page=navigate&data=us-airports",
    ),
    Stop(
        "Another kind of hierarchy",
        "Flows between places hide regions within regions. Drag the slider under the map. "
        "Export has every picture, and Your data takes your own files.",
        _FLIGHTS,
    ),
)

PRESETS = {
    "No elite": (
        Stop(
            "No elite",
            "Press Play. With no tree kept as it is, the best is lost again and again. "
            "The purple rival keeps five.",
            f"{_RACE}&elite=0",
        ),
    ),
    "No mutation": (
        Stop(
            "No mutation",
            "Press Play. Crossover only deals out the edges that the first trees had, so the band "
            "closes and progress ends. The purple rival mutates.",
            f"{_RACE}&mutation=0",
        ),
    ),
    "Too much mutation": (
        Stop(
            "Too much mutation",
            "Press Play. Children hardly resemble their parents, so the mean stays poor and gains "
            "come by luck. The purple rival mutates a tenth of its genes.",
            f"{_RACE}&mutation=1",
        ),
    ),
    "The paper against the baseline": (
        Stop(
            "The paper against the baseline",
            "Press Play. The gain looks large, yet one breadth-first search, the dashed line, "
            "beats it all. Then press Next.",
            _PAPER,
        ),
        Stop(
            "Beating the baseline",
            "The memetic method starts from such trees and improves on them, if only by a little: "
            "the axis now spans a far narrower range.",
            f"{_AIRPORTS}&method=memetic&seed=1&generation=12&show-springs=on",
        ),
    ),
    "The price of a menu": (
        Stop(
            "The price of a menu",
            "No character may have more than eight children here. The purple rival has no such "
            "limit, and the gap between the two is the price. Press Next.",
            f"{_MENU}&rival=without limits",
        ),
        Stop(
            "A menu by topics",
            "Now each branch holds characters who belong together. Pick one, move it or pin it, "
            "and search again. Export has the menu as a web page.",
            f"{_MENU}&criterion=topics&outline=on",
        ),
    ),
    "A backbone for the airports": (
        Stop(
            "Growing a backbone",
            "This is the minimum spanning tree: none joins the airports with fewer kilometres. But "
            "trips along it are 1.89 times as long as the flights. Press Play, and then Next.",
            f"{_BACKBONE}&method=memetic&seed=1&local_search=off&population=40&decay=1"
            "&generations=100&patience=0",
        ),
        Stop(
            "Beside the minimum spanning tree",
            "On the left is that tree. In the middle, local search has laid straight trunks where "
            "most flights go. On the right is what the paper’s algorithm finds. Press Next.",
            f"page=compare&{_TRAVEL}&runs=1&a=baseline&b-method=memetic&b-criterion=cost"
            "&b-generation=2&c-method=paper&c-criterion=cost&c-generation=100",
        ),
        Stop(
            "What a tree cannot do",
            "Even at a cost of 1.43, some pairs go a long way round. Click one to see it. "
            "Links to add has the routes that would help most.",
            f"{_BACKBONE}&method=memetic&generation=2&show-list=detours",
        ),
    ),
    "With and without distance": (
        Stop(
            "Distance left in",
            "The fit was never told where the states lie. Neighbours exchange many flights, so "
            "it finds the West, the East, the Midwest and the South all the same. Press Next.",
            f"{_FLIGHTS}&k=4",
        ),
        Stop(
            "Distance taken out",
            "With nearness set aside, the regions scatter, and the page warns that they may be "
            "chance. These flights hold little besides size and distance.",
            f"{_FLIGHTS}&k=4&spatial=on",
        ),
    ),
    "Which method for regions?": (
        Stop(
            "For a map: modular",
            "Each state’s size is held at its observed flights. States of one colour then exchange "
            "more than their sizes suggest, and every region is substantial. Press Next.",
            _FLIGHTS,
        ),
        Stop(
            "For predicting flows: search",
            "With sizes fitted too, as in the paper, the flows are predicted better: see Fit. "
            "But the map is worse, with one giant region and some that are a single state.",
            f"{_FLIGHTS}&method=search",
        ),
    ),
}
LESSONS = {"Take the tour": TOUR, **PRESETS}
