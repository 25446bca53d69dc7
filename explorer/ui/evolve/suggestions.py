"""The moves that improve a present menu, each to accept or refuse, and its popular deep pages."""

from html import escape

from explorer.trees.tree import Tree
from explorer.ui.evolve.work import Advice
from explorer.ui.style.text import counted, heading, link

_MOST_MOVES, _MOST_POPULAR = 50, 10


def suggestions(tree: Tree, advice: Advice, wanted: dict[str, str]) -> str:
    """`wanted` has the pins, by which a move is accepted or refused."""
    number = {id_: at for at, id_ in enumerate(tree.network.ids)}
    return _moves(tree, advice, wanted, number) + _popular(advice, number)


def _moves(tree: Tree, advice: Advice, wanted: dict[str, str], number: dict[str, int]) -> str:
    moves, names = advice.moves, tree.network.names
    if moves is None:
        return ""
    if moves.empty:
        return heading("The present menu", "", "No page has been moved.")
    detail = f"· the best {_MOST_MOVES} are listed" if len(moves) > _MOST_MOVES else ""
    markup = heading(counted(len(moves), "suggested move"), detail)
    for move in moves.head(_MOST_MOVES).to_dict("records"):
        node, pin = number[move["node"]], wanted.get(move["node"])
        old, new = (escape(names[number[move[end]]]) for end in ("from", "to"))
        choice = link("accept", node, "Accept", "chip") + link("refuse", node, "Refuse", "chip")
        if pin in (move["from"], move["to"]):
            verdict = "accepted" if pin == move["to"] else "refused"
            choice = f"<mark>{verdict}</mark> {link('unpin', node, 'Take back', 'chip')}"
        gain = f"Gain {move['gain']:.2g}. " if move["reason"] else ""
        markup += (
            f"<p>{link('show', node, move['name'], 'name')} from <b>{old}</b> to <b>{new}</b><br>"
            f"{gain}{escape(move['reason'])} {choice}</p>"
        )
    return markup


def _popular(advice: Advice, number: dict[str, int]) -> str:
    if advice.popular.empty:
        return ""
    titles = (column.replace("_", " ") for column in advice.popular.columns[2:])
    rows = "".join(f"<th>{title}</th>" for title in ("", *titles))
    for id_, name, share, *clicks in advice.popular.head(_MOST_POPULAR).itertuples(index=False):
        cells = "".join(f"<td>{cell}</td>" for cell in (f"{share:.1%}", *clicks))
        rows += f"<tr><td>{link('show', number[id_], name, 'name')}</td>{cells}</tr>"
    return f'{heading("Popular and deep")}<table class="regions">{rows}</table>'
