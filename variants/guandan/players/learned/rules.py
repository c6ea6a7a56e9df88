"""What Guandan's networks are told of the rules."""

from variants.guandan.options import GuandanOptions


def describe_rules(options: GuandanOptions) -> list[float]:
    kinds, steps, cards = options.numbered_kinds(), options.level_steps, options.deck_size()
    dealt = cards if options.hand_size == "all" else options.hand_size * options.seats
    rows = list(kinds.in_play().values())
    runs = [[row.lengths for row in rows if row.each == each and row.lengths[0] > 1] for each in (1, 2, 3)]
    three_jokers = 0 if options.three_jokers_beat == "none" else options.three_jokers_beat
    return [
        options.seats == 6,
        options.decks - 2,
        (dealt / options.seats - 27) / 12,
        2 * (1 - dealt / cards),
        not options.wilds,
        (options.straight_flush_beats - 5) / 3,
        (options.decks > 2) * three_jokers / 6,
        options.plate_beats_full_house_and_tube,
        not options.partner_leads,
        *(3 * (steps[n] / max(steps) - options.usual_steps[n] / len(steps)) for n in (0, 1, -1)),
        *(name in kinds.absent for name in (*kinds.names[1:4], *options.bombs_named)),
        *(not lengths for lengths in runs),
        *(
            (min((own[0] for own in some), default=n) - n) / 2
            for some, n in zip(runs, (5, 3, 2), strict=True)
        ),
        *(any(len(own) > 1 for own in some) for some in runs),
        any(row.singles for row in rows),
        sum(row.pairs > 0 for row in rows) - 1,
        any(row.each == 4 for row in rows),
    ]
