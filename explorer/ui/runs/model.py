"""The list of a visit's results, and the one that is chosen."""

import param

from explorer.ui.common.belongings import Result


class RunChoice(param.Parameterized):
    results: param.Parameter[list[Result]] = param.Parameter([], instantiate=True)
    chosen: param.Parameter[Result | None] = param.Parameter(None)
    k = param.Integer(5, doc="The number of regions at which hierarchies are compared.")
