"""Making a menu in the app, and browsing the page that it exports."""

import pandas as pd
from playwright.sync_api import expect

import explorer as ex

NOVEL = ex.load("les-miserables")


def test_a_menu_is_made_changed_and_browsed(app, visit, tmp_path):
    visitor = visit(f"{app}/?data=les-miserables")
    visitor.sees("Best tree of generation 0")
    visitor.pick("Method", "Price of a menu")
    visitor.click("Menu")
    visitor.type("Most children (0: any)", 3)
    visitor.sees("“Most children” is 3, but")
    visitor.type("Most children (0: any)", 8)
    visitor.find("Myriel", "Root")
    visitor.sees("Best tree of generation 0")
    visitor.click("End")
    visitor.sees("· the last")
    visitor.sees(f"without limits, best {ex.evolve(NOVEL, root='Myriel').best.stretch:.4f}")

    visitor.click("Outline")
    visitor.find("Gavroche")
    visitor.pick("Move under", "Mabeuf")
    visitor.sees("to move under Mabeuf")
    visitor.click("Search again")
    visitor.sees("Mabeuf / Gavroche")
    visitor.sees("· the last")
    assert visitor.fits_the_screen("Move under")
    table = pd.read_csv(visitor.export("menu.csv", tmp_path)).set_index("node")
    assert table.at["Gavroche", "parent"] == "Mabeuf" and table["children"].max() == 8
    run = ex.reopen(visitor.export("run.hierarchy", tmp_path))
    assert dict(run.best.id_edges()) == table["parent"].dropna().to_dict()
    visitor.page.reload()
    visitor.sees("· the last")
    visitor.find("Gavroche")
    visitor.sees(table.at["Gavroche", "breadcrumb"].replace("›", "/"))

    menu = visitor.export("menu.html", tmp_path)
    visitor.pick("Method", "Paper")
    visitor.sees("takes no constraints")
    visitor.click("Menu")
    visitor.click("Clear all")
    visitor.sees("Best tree of generation 0")
    visitor.pick("Method", "Paper")
    visitor.sees("nearly one long path")

    page = visit(menu.as_uri()).page
    name = page.locator("nav .name").get_by_text("Gavroche", exact=True)
    expect(name).to_be_hidden()
    page.get_by_label("Find a page").fill("gavróche")
    expect(page.get_by_role("status")).to_have_text("1 page found.")
    page.keyboard.press("Enter")
    expect(name).to_be_in_viewport()
    expect(page.get_by_role("status")).to_have_text(table.at["Gavroche", "breadcrumb"])
    expect(page.locator(":focus")).to_contain_text("Gavroche")
    page.locator("#menu > li > details[open] > summary").press("Enter")
    expect(name).to_be_hidden()
