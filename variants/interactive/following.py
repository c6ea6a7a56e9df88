"""Words the rule of what may follow the play on the table."""

from collections.abc import Sequence
from functools import reduce

from variants.interactive.actions import Play
from variants.interactive.view import View
from variants.messages import Message, message


def how_to_follow(view: View, tried: Sequence[Play]) -> str:
    """Say what can follow, to a seat that tried cards with these readings."""
    assert view.to_beat
    (kind, rank, size), variant = view.to_beat, view.variant
    bombs, kinds = variant.options.bombs_named, {kind, *(play.kind for play in tried)}
    if kind in bombs:
        rule = message("Only a stronger bomb can follow this one. Bombs rank by size, and then by rank.")
        if kinds >= {"bomb", "straight_flush"}:
            most = variant.options.straight_flush_beats
            return message("{rule} A straight flush beats bombs of up to {most} cards.", rule=rule, most=most)
        return rule
    answers, top = variant.stepping.answers_to(view.to_beat), named(kind, rank)
    if not set(bombs) <= variant.kinds.absent:
        answers.append(message("a bomb"))
    if not answers:
        return message("Nothing can follow {top}.", top=top)
    rule = message("Only {answers} can follow {top}.", answers=_either(answers), top=top)
    row = variant.kinds.in_play()[kind]
    if len(row.lengths) > 1 and any(play.kind == kind and play.size != size for play in tried):
        return message("{rule} It must have {size} cards too.", rule=rule, size=size)
    if rank == view.level and row.lengths[-1] == 1 and kinds == {kind}:
        return message("{rule} The level, {rank}, ranks above A.", rule=rule, rank=rank)
    return rule


def named(kind: str, rank: str) -> Message:
    if kind != "single":
        return message("a {kind} of rank {rank}", kind=kind, rank=rank)
    return message("an {rank}" if rank in ("8", "A") else "a {rank}", rank=rank)


def _either(things: Sequence[Message]) -> Message:
    *some, last = things
    if not some:
        return last
    listed = reduce(lambda first, second: message("{first}, {second}", first=first, second=second), some)
    return message("{first} or {second}", first=listed, second=last)
