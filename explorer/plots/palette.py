"""Colours, which mean the same everywhere and are safe for colour-blind readers."""

from bokeh.palettes import Viridis256, interp_palette

INK = "#1f2933"
MUTED = "#52606d"
BORDER = "#3e4c59"
GRID = "#e4e7eb"
NO_DATA = "#eceff1"
EDGE = "#9aa5b1"
LINK = "#c5ccd4"

BEST = "#0072b2"
SPREAD = "#56b4e9"
BASELINE = "#d55e00"
OPTIMUM = "#009e73"
RIVAL = "#aa4499"
NAVIGATION_HUB = "#e69f00"
DEGREE_HUB = "#009e73"
SELECTED = "#cc3311"
NETWORK = "#b08d57"

# Darker is more, so that the order survives in grey.
CENTRALITY = interp_palette(("#8fc1de", "#3f8fc5", "#4f55b0", "#6f1a85", "#30003a"), 64)

# For the caller's own numbers. Darker is more here too.
VALUES = Viridis256[::-1]

# From less than expected, through white, to more.
RATIO = interp_palette(("#8c510a", "#dfc27d", "#f7f7f7", "#92a5de", "#2a2a86"), 65)

# The same for a matrix, where most pairs have less than expected and should stay in the background.
MATRIX = interp_palette(("#e6d8b8", "#ede5d3", "#f1f1f1", "#7387d0", "#1d1d70"), 65)

# Okabe and Ito's colours, then Paul Tol's. No 20 colours stand alone, so maps add borders.
REGIONS = (
    "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#0072b2", "#d55e00", "#bbcc33",
    "#882255", "#99ddff", "#ffaabb", "#332288", "#44bb99", "#999933", "#ee8866", "#aa4499",
    "#117733", "#ddcc77", "#77aadd", "#8c6d5a",
)  # fmt: skip

# For the coarse regions of a hierarchy, whose parts take shades of them. The first seven are calmer
# forms of Okabe and Ito's.
HUES = (
    "#7fbfe6", "#eeb24c", "#4fb08d", "#d996ba", "#eee171", "#5b83c4", "#dd7f52", "#a9c25c",
    "#a088cc", "#68cdd0", "#c75f73", "#b09a7c",
)  # fmt: skip


def text_colour_on(colour: str) -> str:
    """Dark or white, whichever can be read on `colour`."""
    red, green, blue = bytes.fromhex(colour[1:])
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 118 else "#ffffff"
