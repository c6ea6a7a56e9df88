"""What Gandengyan's networks are told of the rules."""

from math import log2

from variants.gandengyan.options import GandengyanOptions

_FLAGS = (
    *("wild_in_last_play", "ace_two_three", "pair_of_twos", "pass_is_final", "held_doubles", "wild_as_two"),
    *("last_card_free", "must_beat", "short_last_play", "long_bombs", "held_bombs_double"),
    *("sides", "follow", "payment"),
)


def describe_rules(options: GandengyanOptions) -> list[float]:
    kinds, usual = options.numbered_kinds(), GandengyanOptions()
    rows, has_bombs = list(kinds.in_play().values()), "bomb" not in kinds.absent
    straights = [row.lengths for row in rows if row.each == 1 and row.lengths[0] > 1]
    return [
        *(getattr(options, name) != getattr(usual, name) for name in _FLAGS),
        *(options.seats == seats for seats in (2, 3, 5, 6)),
        log2(options.hand_size / usual.hand_size),
        options.dealer_extra / 2,
        options.decks - 1,
        len(options.leave_out) / 6,
        *(options.wilds == wilds for wilds in ("jokers", "none")),
        *(options.draw == draw for draw in ("trick_winner", "everyone", "none")),
        *(options.wild_single == when for when in ("never", "always")),
        *(options.spring == spring for spring in ("each_loser", "none")),
        has_bombs,
        has_bombs and options.smallest_bomb > 3,
        has_bombs * options.bombs_double * log2(options.bomb_factors[0]),
        options.payment_cap and 5 / (options.payment_cap + 4),
        kinds.names[1] in kinds.absent,
        not straights,
        (min((own[0] for own in straights), default=3) - 3) / 2,
        any(row.each == 2 and row.lengths[0] > 1 for row in rows),
        any(row.each == 3 for row in rows),
        any(row.each == 4 for row in rows),
        any(row.singles for row in rows),
        any(row.pairs for row in rows),
    ]
