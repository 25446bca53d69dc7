from tests.servers import SERVE, running


def log_in(visitor, name, password):
    visitor.page.get_by_label("Name").fill(name)
    visitor.page.get_by_label("Password").fill(password)
    visitor.click("Log in")


def test_the_next_person_at_a_browser_finds_nothing_of_the_last(visit, write, tmp_path):
    names = write('{"ada": "otter", "bo": "seal"}', "users.json")
    with running([*SERVE, "--basic-auth", names], tmp_path / "log") as url:
        ada = visit(f"{url}/?page=data")
        log_in(ada, "ada", "otter")
        ada.drop(write("from,to\na,b\nb,c\nc,a\n", "private.csv"))
        ada.sees("3 nodes, 3 links")
        ada.page.reload()
        ada.sees("3 nodes, 3 links")

        bo = visit(f"{url}/logout")
        ada.sees("Log in")
        log_in(bo, "bo", "seal")
        bo.sees("Best tree of generation 0")
        bo.open("Your data")
        bo.sees("Or a saved run.")
        assert not bo.text("3 nodes, 3 links").count() and not bo.text("private.csv").count()

        names.write_text('{"ada": "otter"}')
        bo.sees("Log in")
