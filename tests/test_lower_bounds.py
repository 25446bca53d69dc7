"""What an older release of a dependency would get wrong. CI runs these at the lower bounds too."""

import subprocess
import sys
from importlib.metadata import version

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from packaging.version import Version


def test_hebrew_is_printed_from_right_to_left():
    figure = Figure((3, 1))
    figure.text(0.1, 0.3, "\N{HEBREW LETTER LAMED}" + "\N{HEBREW LETTER YOD}" * 4, size=40)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    rows, columns = np.nonzero(np.asarray(canvas.buffer_rgba())[..., 0] < 128)
    assert columns[rows.argmin()] > (columns.min() + columns.max()) / 2  # the tall one is first


def test_panel_has_its_security_fixes():
    assert Version(version("panel")) >= Version("1.9.6")


def test_the_libraries_that_download_agree_with_each_other():
    subprocess.run([sys.executable, "-W", "error", "-c", "import requests"], check=True)
