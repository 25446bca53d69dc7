from playwright.sync_api import expect

import explorer as ex


def test_good_bad_and_ugly(visit, app):
    data = ex.load("les-miserables")
    runs = [ex.evolve(data, method="paper", seed=seed) for seed in range(5)]
    visitor = visit(f"{app}/?page=compare")
    for choice in ex.good_bad_ugly(runs):
        visitor.sees(
            f"{choice.tree.local_fitness:.3f}local fitness{choice.tree.structure.diameter}diameter"
        )
    assert visitor.fits_the_screen(f"baseline has stretch {runs[0].baseline.stretch:.4f}")
    assert len(visitor.columns("share")) == len(visitor.columns("top")) == 3

    visitor.page.mouse.click(*visitor.spot("Valjean", plot=1))
    visitor.wait_for_sources(
        "degree", "s => s.filter(nodes => nodes.selected.indices.length).length == 3"
    )

    visitor.pick("Run", "Breadth-first baseline", nth=2)
    visitor.sees(f"{runs[0].baseline.stretch:.4f}stretch")
    expect(visitor.page.get_by_label("Generation", exact=True).nth(2)).to_have_value("")
    visitor.pick("Run", "2. paper, seed 1", nth=0)
    visitor.sees(f"{runs[1].best.stretch:.4f}stretch")
    visitor.type("Generation", 0)
    visitor.sees(f"{runs[1].tree(0).stretch:.2f}stretch")
    visitor.type("Rank", 0)  # out of bounds, and so not taken
    visitor.type("Rank", 20)
    visitor.sees(f"{runs[1].tree(0, 19).stretch:.2f}stretch")
