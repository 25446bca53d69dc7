"""A visitor's files: those in use with their roles, and those that are set aside."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from explorer.reading.file import File
from explorer.ui.data.inputs import Inputs
from explorer.ui.state.state import State

OWNER = "the browser"
_MOST_SET_ASIDE = 12
_NOTHING = Inputs()


@dataclass(frozen=True)
class Upload:
    """`replaced` has the inputs from which a file was displaced, and `unused` has refused files.

    `is_inherited` holds while the places and distances of earlier flows await their trial on these.
    """

    inputs: Inputs = _NOTHING
    replaced: tuple[Inputs, ...] = ()
    unused: tuple[File, ...] = ()
    is_inherited: bool = False

    @property
    def files(self) -> list[File]:
        """Those in use come first."""
        earlier = (file for own in self.replaced[::-1] for file in own.files.values())
        return list(dict.fromkeys([*self.inputs.files.values(), *self.unused[::-1], *earlier]))

    def leaving_unused(self, file: File) -> "Upload":
        return replace(self, unused=(*self.unused, file)[-_MOST_SET_ASIDE:])

    def showing(self, inputs: Inputs, is_inherited: bool = False) -> "Upload":
        before, replaced = self.inputs, self.replaced
        if not before.files.items() <= inputs.files.items():
            replaced = (*(own for own in replaced if own != before), before)[-_MOST_SET_ASIDE:]
        return Upload(inputs, replaced, self.unused, is_inherited)

    def without(self, file: File) -> "Upload":
        """If it has displaced other flows, those come back with their options."""
        replaced = [own.without_file(file) for own in self.replaced]
        inputs = self.inputs.without_file(file)
        earlier = next((own for own in replaced[::-1] if own.flows), None)
        unused = tuple(own for own in self.unused if own is not file)
        upload = Upload(inputs, tuple(own for own in replaced if own.files), unused)
        return upload.showing(earlier) if earlier and file is self.inputs.flows else upload

    def with_role(self, file: File, role: str) -> "Upload":
        """A file that has had the role before gets its options back."""
        if self.inputs.files.get(role) is file:
            return self
        upload = self.without(file) if file in self.inputs.files.values() else self
        for earlier in upload.replaced[::-1]:
            if earlier.files.get(role) is file:
                return upload.showing(upload.inputs.with_file_of(earlier, role))
        is_on_trial = role == "flows" and bool(upload.inputs.flows)
        return upload.showing(upload.inputs.with_file(role, file), is_on_trial)


def upload_in(state: State) -> Upload:
    return state.of(Upload, OWNER)


def with_inputs(state: State, change: Callable[..., Inputs], *arguments: Any) -> State:
    """Change the options."""
    upload = upload_in(state)
    inputs = change(upload.inputs, *arguments)
    is_inherited = upload.is_inherited and inputs.outlines == upload.inputs.outlines
    return state.having(upload.showing(inputs, is_inherited), OWNER)
