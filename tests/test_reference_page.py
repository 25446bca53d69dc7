import inspect

import jedi
import pytest

from tests.reference_page import (
    GENERATED,
    PUBLIC,
    RETURNED,
    ROOT,
    entries,
    is_property,
    members,
    parameters,
    sections,
)

DOCUMENTED = PUBLIC | RETURNED
DOCUMENTED |= {
    f"{name}.{own}": member
    for name, kind in DOCUMENTED.items()
    if inspect.isclass(kind)
    for own, member in members(kind)
}


@pytest.mark.parametrize("path", GENERATED)
def test_the_generated_files_are_current(path):
    is_current = (ROOT / path).read_text("utf-8") == GENERATED[path]()
    assert is_current, "Run: python -m tests.reference_page"


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_public_name_is_fully_documented(name):
    thing = DOCUMENTED[name]
    found = sections(thing)
    assert found[""]
    if is_property(thing):
        return
    listed = entries(found.get("Parameters", "")) + entries(found.get("Attributes", ""))
    described = [own.strip("* ") for names, _, text in listed if text for own in names.split(",")]
    if inspect.isclass(thing):
        assert sorted(described) == sorted(inspect.get_annotations(thing))
    else:
        assert sorted(described) == sorted(one.name for one in parameters(thing))
        assert "Returns" in found or inspect.signature(thing).return_annotation is None
    assert ">>>" in found.get("Examples", "")


def test_an_editor_completes_the_settings():
    script = jedi.Script("import explorer as ex\nex.evolve(data, popul", project=jedi.Project(ROOT))
    assert [completion.name for completion in script.complete()] == ["population="]
