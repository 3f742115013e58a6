"""Run a model over many inputs in batches of similar length."""

from collections.abc import Callable, Sequence

LETTERS_A_BATCH = 6_000


def in_batches[Item, Result](
    function: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    size: Callable[[Item], int],
    budget: int = LETTERS_A_BATCH,
) -> list[Result]:
    """`function`'s result for each item, in the items' order. A batch, once padded, stays within `budget`."""
    sizes = list(map(size, items))
    by_size = sorted(range(len(items)), key=sizes.__getitem__, reverse=True)
    results: dict[int, Result] = {}
    while len(results) < len(items):
        done = len(results)
        batch = by_size[done : done + max(1, budget // sizes[by_size[done]])]
        results.update(zip(batch, function([items[at] for at in batch]), strict=True))
    return [results[at] for at in range(len(items))]
