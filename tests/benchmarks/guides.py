"""Every guide on Wikipedia, the region hierarchy among them."""

import explorer as ex
from explorer.reading.catalogue.entries import load_categories
from explorer.trees.navigation import category_guide
from tests.benchmarks.measure import report, timed


def main(unit):
    data = ex.load("wikipedia")
    seconds, hierarchy = timed(lambda: ex.infer_regions(data))
    report("`modular` on Wikipedia's 4,592 nodes", f"{seconds / unit:.1f} units")
    guides = {
        "`memetic` tree": ex.evolve(data).best,
        "`paper` tree": ex.evolve(data, method="paper").best,
        "baseline": ex.baseline(data),
        "categories": category_guide(data.network, load_categories(data)),
        "region hierarchy": hierarchy.distances(),
        "no guide": None,
    }
    table = ex.compare_guides(data, guides)
    report("shortest paths", f"{table['shortest'].iloc[0]:.2f} hops")
    for name in guides:
        cells = [
            f"{row.success:.1%} ± {row.success_error:.1%}, {row.hops:.2f} ± {row.hops_error:.2f}"
            for row in table.loc[name].itertuples()
        ]
        report(name, *cells)
