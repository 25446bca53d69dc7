from tests.servers import SERVE, running


def test_a_visitor_who_keeps_too_much_is_refused_an_upload_and_can_export(visit, write, tmp_path):
    with running(SERVE, tmp_path / "log", EXPLORER_MEMORY_GB=0.02) as url:
        visitor = visit(url)
        visitor.sees("Best tree of generation 0")
        visitor.page.wait_for_timeout(3000)  # until the tab is measured
        visitor.page.reload()
        visitor.sees("Best tree of generation 0")
        assert visitor.export("run.hierarchy", tmp_path).stat().st_size
        visitor.open("Your data")
        visitor.drop(write("from,to\na,b\nb,c\n"))
        visitor.sees("the app has no memory for more of them. Nothing is lost.")
        visitor.page.goto("about:blank")  # or it would report that the server has gone
