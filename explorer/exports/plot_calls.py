"""The library's calls that return a picture."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from explorer.errors import ExplorerError, require_choice
from explorer.exports.pictures import COLOURED_PICTURES, pictures_of
from explorer.plots.legend import Picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(
    result: Any, what: str | None = None, *, k: int | None = None, colour: pd.Series | None = None
) -> Any:
    """Return a picture of a result as a HoloViews object, to compose and restyle.

    To see it in a notebook, call `holoviews.extension("bokeh")` once.

    Parameters
    ----------
    result : Tree, Run, list of Run, Hierarchy, Partition, RegionHistory, Check, DataFrame or Study
        What to draw. A DataFrame must come from `compare_guides`.
    what : str, optional
        Which picture, by default the result's first. A tree has "tree" and "structure", and a
        run also "history". A list of runs has "trees" (the good, the bad and the ugly) and
        "structure", as has a dict of trees by name. Where nodes have places, trees are drawn on
        the map, and "springs" has the spring layout. A hierarchy and its cuts have "map",
        "dendrogram", "icicle", "alluvial" and "fit", its check "how-many", and regions over time
        "alluvial". A table of guides has "guides". A study has "boxes", and some have more.
    k : int, optional
        The number of regions, for a hierarchy. By default it is cut as it was saved, or into 5.
    colour : pandas.Series, optional
        Values by node, to colour the nodes of "tree" and "trees" or the places of "map".
        Numbers get a linear scale, and other values a colour each. A label also matches a node with
        the same text, and nodes without a value are grey.

    Returns
    -------
    holoviews.Overlay or holoviews.Layout
        An overlay for a picture of one panel, and otherwise a layout of overlays. Its styles
        are for the Bokeh backend.

    Raises
    ------
    ExplorerError
        If the result has no such picture, or `colour` does not fit it.

    See Also
    --------
    figure : The same picture as a matplotlib figure.

    Examples
    --------
    >>> import explorer as ex
    >>> tree = ex.baseline(ex.load("karate"))
    >>> picture = ex.plot(tree).opts(title="The karate club")
    >>> len(picture.Nodes.I)
    34
    """
    from explorer.exports.printing.overlays import to_holoviews  # loads HoloViews

    return to_holoviews(_picture(result, what, k, colour))


def figure(
    result: Any, what: str | None = None, *, k: int | None = None, colour: pd.Series | None = None
) -> "Figure":
    """Return a picture of a result as a matplotlib figure, the one that `export` writes.

    Parameters
    ----------
    result : Tree, Run, list of Run, Hierarchy, Partition, RegionHistory, Check, DataFrame or Study
        What to draw. A DataFrame must come from `compare_guides`.
    what : str, optional
        Which picture, by default the result's first. `plot` lists the names.
    k : int, optional
        The number of regions, for a hierarchy. By default it is cut as it was saved, or into 5.
    colour : pandas.Series, optional
        Values by node, to colour the nodes of a tree or the places of a map, as in `plot`.

    Returns
    -------
    matplotlib.figure.Figure
        Its `axes` are the panels, row by row, and then any colour bars. It shows in a notebook,
        and `savefig` writes it. pyplot does not hold it, so it need not be closed.

    Raises
    ------
    ExplorerError
        If the result has no such picture, or `colour` does not fit it.

    Examples
    --------
    >>> import explorer as ex
    >>> run = ex.evolve(ex.load("karate"), method="paper", generations=3)
    >>> ex.figure(run, "history").axes[0].get_xlabel()
    'generation'
    """
    from explorer.exports.printing.figures import to_matplotlib  # loads matplotlib

    return to_matplotlib(_picture(result, what, k, colour))


def _picture(result: Any, what: str | None, k: int | None, colour: pd.Series | None) -> Picture:
    builders = pictures_of(result, k, colour)
    name = next(iter(builders)) if what is None else require_choice("what", what, builders)
    if colour is not None and name not in COLOURED_PICTURES:
        raise ExplorerError(
            f"colour applies to the pictures {', '.join(COLOURED_PICTURES)}, and not to {name}."
        )
    return builders[name]()
