"""Long input is ordered a passage at a time. Few anvayas are that long, and past them the orderer loses its way."""

from itertools import accumulate

from hf_kavya.ordering import Order, Ordered

_WORDS_A_PASSAGE = 36
# One verse in a long metre stays whole, but unbroken prose must be cut somewhere.
_LONGEST_VERSE = 56


def passages(ends_line: list[bool]) -> list[slice]:
    """Runs of whole verses. `ends_line` says which words end a half-verse."""
    line_ends = [at for at, ends in enumerate(ends_line[:-1], 1) if ends]
    cuts, previous = [0], 0
    for verse_end in [*line_ends[1::2], len(ends_line)]:
        if verse_end - cuts[-1] > _WORDS_A_PASSAGE and previous > cuts[-1]:
            cuts.append(previous)
        while verse_end - cuts[-1] > _LONGEST_VERSE:
            cuts.append(cuts[-1] + _WORDS_A_PASSAGE)
        previous = verse_end
    return list(map(slice, cuts, [*cuts[1:], len(ends_line)], strict=True))


def joined(parts: list[Ordered]) -> Ordered:
    """The passages one after another. Each further order changes one passage."""
    if len(parts) == 1:
        return parts[0]
    offsets = [0, *accumulate(len(part.grammar) for part in parts)]

    def whole(chosen: list[Order]) -> Order:
        indexes = [offset + index for offset, order in zip(offsets, chosen, strict=False) for index in order.indexes]
        return Order(indexes, sum(order.confidence * len(order.indexes) for order in chosen) / offsets[-1])

    best = [part.orders[0] for part in parts]
    changes = sorted((rank, at) for at, part in enumerate(parts) for rank in range(1, len(part.orders)))
    others = [[*best[:at], parts[at].orders[rank], *best[at + 1 :]] for rank, at in changes]
    return Ordered(list(map(whole, [best, *others])), [word for part in parts for word in part.grammar])
