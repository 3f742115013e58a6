"""English from SVO to SOV, by the generic rules of CFILT's pre-ordering (Chatterjee et al. 2014).

The rules read a dependency tree with the labels of Universal Dependencies or of spaCy's English models.
"""

from dataclasses import dataclass
from itertools import accumulate, takewhile

_AUXILIARIES = {"aux", "auxpass", "aux:pass", "cop"}
_PARTICLES = {"prt", "compound:prt"}
_PREPOSITIONS = {"prep", "agent"}
_PREPOSITIONAL = {"prep", "agent", "nmod", "obl"}
# What stands before a noun's phrase, and not in it, when the noun is a UD predicate.
_OF_THE_CLAUSE = {"nsubj", "csubj", "expl", "mark", "advcl", "obl", "cc", "punct", "discourse", "vocative"}
_JOINED_ON = {"cc", "conj", "parataxis"}


@dataclass(frozen=True, slots=True)
class Node:
    text: str
    # The index of its head, or None for a root.
    head: int | None
    label: str
    # A universal part of speech.
    pos: str

    @property
    def relation(self) -> str:
        return self.label.partition(":")[0]


def sov_order(tree: list[Node]) -> list[int]:
    """The nodes' indexes in SOV order. Nodes that hang from no root, as in a cycle, are left out."""
    children: dict[int | None, list[int]] = {}
    for index, node in enumerate(tree):
        children.setdefault(node.head, []).append(index)
    order: list[int] = []
    waiting = [(root, False) for root in reversed(children.get(None, []))]
    while waiting:
        index, is_placed = waiting.pop()
        if is_placed:
            order.append(index)
        else:
            waiting += [(each, each == index) for each in reversed(_arranged(tree, index, children.get(index, [])))]
    return order


def reordered(tokens: list[str], tree: list[Node]) -> list[str] | None:
    """The same sentence's tokens in the tree's SOV order, however it cut them. None if the two differ in letters."""
    order = sov_order(tree)
    if len(order) != len(tree) or "".join(tokens) != "".join(node.text for node in tree):
        return None
    rank_of = {index: rank for rank, index in enumerate(order)}
    letter_ranks = [rank_of[index] for index, node in enumerate(tree) for _ in node.text]
    ranks = [letter_ranks[start] for start in accumulate(map(len, tokens[:-1]), initial=0)] if tokens else []
    return [tokens[at] for at in sorted(range(len(tokens)), key=ranks.__getitem__)]


def _arranged(tree: list[Node], head: int, children: list[int]) -> list[int]:
    """A head and its children, each standing for its whole phrase."""
    node = tree[head]

    def take(among: list[int], labels: set[str]) -> list[int]:
        taken = [child for child in among if tree[child].label in labels]
        among[:] = [child for child in among if child not in taken]
        return taken

    left, right = [child for child in children if child < head], [child for child in children if child > head]
    closing = list(takewhile(lambda child: tree[child].label == "punct", reversed(right)))[::-1]
    right = right[: len(right) - len(closing)]
    own = list(takewhile(lambda child: tree[child].relation not in _JOINED_ON, right))
    while own and len(own) < len(right) and tree[own[-1]].label == "punct":
        own.pop()
    joined_on = right[len(own) :]

    infinitive = [child for child in left if tree[child].label == "mark" and tree[child].text.lower() == "to"]
    left = [child for child in left if child not in infinitive]
    auxiliaries = sorted([*infinitive, *take(left, _AUXILIARIES), *take(own, _AUXILIARIES)], reverse=True)
    postpositions = take(left, {"case"})[::-1]
    if node.label in _PREPOSITIONS or node.pos == "ADP":
        phrase = [*left, *own, head]
    elif node.pos in ("VERB", "AUX"):
        particles = take(own, _PARTICLES)
        phrase = [*left, *own, *particles, head]
    else:
        moved = [child for child in own if tree[child].relation in _PREPOSITIONAL]
        clause = max((at for at, child in enumerate(left, 1) if tree[child].relation in _OF_THE_CLAUSE), default=0)
        phrase = [*left[:clause], *moved, *left[clause:], head, *(child for child in own if child not in moved)]
    if postpositions:
        # One preposition governs both halves of "in cats and dogs".
        return [*phrase, *joined_on, *postpositions, *auxiliaries, *closing]
    return [*phrase, *auxiliaries, *joined_on, *closing]
