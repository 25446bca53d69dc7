"""Menus under constraints, long networks, and local fitness on large networks."""

import os
import tempfile
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import explorer as ex
from explorer.reading.catalogue.entries import load_categories
from tests.benchmarks.measure import command, report
from tests.benchmarks.memetic import roads
from tests.reference import adjusted_mutual_information, subject_agreement

SEEDS = range(3)
MENU = ("--root", "United_States", "--max-children", 12, "--follow-links")


def road_like_grid(rows, columns):
    """A grid without a fifth of its edges."""
    graph, rng = nx.grid_2d_graph(rows, columns), np.random.default_rng(1)
    graph.remove_edges_from([edge for edge in graph.edges if rng.random() < 0.2])
    return nx.convert_node_labels_to_integers(graph)


def evolve_graph(graph, *options):
    with tempfile.TemporaryDirectory() as folder:
        nx.write_edgelist(graph, path := Path(folder, "links.txt"), data=False)
        return command("evolve", path, *options)


def against_baseline(run, name, unit):
    ours, baseline = run.summary[name], run.summary["baseline"][name]
    return f"{ours:.4f} (baseline {baseline:.4f}), {run.seconds / unit:.1f} units"


def wikipedia(unit):
    for criterion in ("stretch", "topics"):
        command("evolve", "wikipedia", *MENU, "--criterion", criterion, "--generations", 1)
        run = command("evolve", "wikipedia", *MENU, "--criterion", criterion)
        measured = (
            f"{against_baseline(run, criterion, unit)}, depth {run.summary['mean_clicks']:.2f}"
        )
        target = "2.98, 30 units" if criterion == "stretch" else "depth 4.3, 30 units"
        report(f"Wikipedia menu by {criterion}", measured, target)
    data = ex.load("wikipedia")
    options = {"root": "United_States", "max_children": 12, "follow_links": True}
    agreements = [
        subject_agreement(run.best.to_networkx(directed=True), load_categories(data))
        for run in (ex.evolve(data, criterion="topics", seed=seed, **options) for seed in SEEDS)
    ]
    report("agreement with the subjects, 3 seeds", ", ".join(f"{a:.3f}" for a in agreements), "0.2")


def sites(_unit):
    def top_sections(parent):
        def top(page):
            return top(parent[page]) if parent[page] in parent else page

        return pd.Series({page: top(page) for page in parent})

    folder = Path(os.environ["EXPLORER_DATA_DIR"], "sites")
    options = {"root": "index.html", "max_children": 40, "follow_links": True}
    for name, target in (("python", "0.9"), ("sphinx", "0.9"), ("postgres", "0.64")):
        data = ex.load(folder / f"{name}-links.csv.gz")
        real = dict(pd.read_csv(folder / f"{name}-menu.csv").dropna().to_numpy()[:, :2])
        measured = []
        for folders in (True, False):
            run = ex.evolve(data, criterion="topics", folders=folders, **options)
            ours = dict(run.best.id_edges())
            both = pd.concat([top_sections(real), top_sections(ours)], axis=1).dropna()
            same = np.mean([real[page] == ours[page] for page in both.index])
            agreement = adjusted_mutual_information(both[0], both[1])
            measured.append(f"{agreement:.2f}, same parent {same:.0%}")
        report(f"{name}, with and without folders", "; ".join(measured), target)


def misfiled_pages(_unit):
    """Ten pages move to a random heading, and their links with the old heading go with them."""
    folder = Path(os.environ["EXPLORER_DATA_DIR"], "sites")
    for name in ("python", "sphinx", "postgres"):
        links = pd.read_csv(folder / f"{name}-links.csv.gz").iloc[:, :2].to_numpy().tolist()
        menu, found = dict(pd.read_csv(folder / f"{name}-menu.csv").to_numpy()), []
        for seed in range(5):
            rng, headings = np.random.default_rng(seed), sorted(set(menu.values()))
            pages = rng.choice(sorted(set(menu) - set(headings)), 10, replace=False).tolist()
            wrong = {
                page: rng.choice(sorted(set(headings) - {menu[page]})).item() for page in pages
            }
            graph = nx.DiGraph(links)
            for page, heading in wrong.items():
                graph.remove_edges_from([(page, menu[page]), (menu[page], page)])
                graph.add_edges_from([(page, heading), (heading, page)])
            moves = ex.evolve(ex.load(graph), menu=menu | wrong, max_moves=20).moves()
            moves = moves[moves["node"].isin(pages)]
            found.append((len(moves), (moves["node"].map(menu) == moves["to"]).sum()))
        moved, back = np.mean(found, axis=0)
        report(f"{name}, of 10 misfiled", f"{moved:.1f} among 20 moves, {back:.1f} put back", "")


def large_site(unit):
    """100,000 pages in three levels of folders, with eight links each, mostly nearby."""
    rng, menu = np.random.default_rng(0), {}
    for top, middle in product(range(25), range(100)):
        menu[f"s{top}/index.html"] = "index.html"
        menu[index := f"s{top}/f{middle}/index.html"] = f"s{top}/index.html"
        menu |= {f"s{top}/f{middle}/p{page}.html": index for page in range(38)}
    pages = np.array(list(menu))
    sources = np.repeat(np.arange(len(pages)), 8)
    targets = (sources + 10 * rng.standard_cauchy(len(sources))).astype(int) % len(pages)
    links = [*zip(pages[sources], pages[targets], strict=True), *menu.items()]
    links += [(above, page) for page, above in menu.items()]
    with tempfile.TemporaryDirectory() as folder:
        table, present = Path(folder, "links.csv"), Path(folder, "menu.csv")
        pd.DataFrame(links, columns=["source", "target"]).to_csv(table, index=False)
        pd.DataFrame(menu.items(), columns=["child", "parent"]).to_csv(present, index=False)
        for options in (
            ("--menu", present, "--max-moves", 10),
            ("--root=index.html", "--max-children=100", "--follow-links", "--criterion=topics"),
        ):
            measured = against_baseline(command("evolve", table, *options), "topics", unit)
            report(f"{len(pages) + 1:,} pages, {options[0]}", measured, "")


def other_menus(unit):
    for data, *options in (
        ("wikipedia", "--root", "Science", "--max-children", 20, "--follow-links"),
        ("wikipedia", "--root", "Music", "--max-children", 7),
        ("facebook", "--root", 0, "--max-children", 20),
        ("us-airports", "--root", "ORD", "--max-children", 30, "--follow-links"),
        ("grid", "--max-children", 2),
    ):
        for criterion in ("stretch", "topics"):
            run = command("evolve", data, *options, "--criterion", criterion)
            what = f"{data} {' '.join(map(str, options))}, by {criterion}"
            report(what, against_baseline(run, criterion, unit), "below the baseline")


def long_networks(unit):
    evolve_graph(nx.ladder_graph(1_500), "--generations", 1)  # compiles
    for name, graph in {
        "ring, 12,000": nx.cycle_graph(12_000),
        "ladder, 12,000": nx.ladder_graph(6_000),
        "ladder closed to a ring, 12,000": nx.circular_ladder_graph(6_000),
        "road-like grid, 109 × 110": road_like_grid(109, 110),
        "roads, 12,000": roads(12_000, 1),
    }.items():
        report(name, against_baseline(evolve_graph(graph), "stretch", unit), "15 units")


def local_fitness(unit):
    small_world, option = (
        nx.watts_strogatz_graph(2000, 6, 0.05, seed=1),
        "--criterion=local-fitness",
    )
    evolve_graph(small_world, option, "--generations", 1)  # compiles
    measured = against_baseline(evolve_graph(small_world, option), "local_fitness", unit)
    report("local fitness, small world of 2,000", measured, "0.60")
    start = command("evolve", "wikipedia", option, "--generations", 0).summary["local_fitness"]
    measured = against_baseline(command("evolve", "wikipedia", option), "local_fitness", unit)
    report("local fitness, Wikipedia", f"{measured}, from {start:.4f}", "above its start")


def main(unit):
    for part in (
        wikipedia,
        sites,
        misfiled_pages,
        large_site,
        other_menus,
        long_networks,
        local_fitness,
    ):
        part(unit)
