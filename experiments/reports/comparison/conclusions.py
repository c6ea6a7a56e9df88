"""What a comparison or a sweep found, in plain words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from experiments.comparison.scorecard import FAIRNESS, GROUPS, PACE, SKILL, SWING
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.document import MOST_FINDINGS, Section
from experiments.render.i18n import listing, paragraph, player_text, tr, translate
from experiments.render.numbers import basis_text, figure_text
from experiments.reports.comparison import extremes
from experiments.reports.comparison.lookup import Line, Scores, is_small, without_opponent

# For each group: whether more of a measure speaks for the first verdict or the second, and those verdicts.
# The luck share has no vote, since random play has a low one too.
_VERDICTS = {
    FAIRNESS: ({"leader_advantage": -1, "seat_spread": -1}, N_("fairer"), N_("less fair")),
    SKILL: ({"skill_edge": 1}, N_("skill counts for more"), N_("skill counts for less")),
    PACE: ({"turns": 1}, N_("longer"), N_("shorter")),
    SWING: (
        {"bombs_played": 1, "one_sided_rate": 1, "payment_spread": 1, "comeback_rate": 1},
        N_("swingier"),
        N_("less swingy"),
    ),
}
# The measures that the first screen takes first, where they have something to show.
_FOREMOST = ("turns", "leader_advantage", "skill_edge", "one_sided_rate", "decision_rate", "bombs_played")
_VALUE_HEADINGS = {
    "card_worth": N_("What one more card is worth, against an average base card, in the chance of winning"),
    "card_worth_over_green_ban": N_("What a function card is worth, against a green ban, which does nothing"),
    "use_worth": N_("What using a card is worth: the edge over the same player with that use forbidden"),
    "cards_used": N_("Function cards played a round"),
}


def _ended(text: str) -> str:
    return tr("{text}.", text=text)


def _differences(scores: Scores, line: Line, variant: str) -> dict[str, ResultRow]:
    return {player: row for player in scores.players if (row := scores.difference(line, variant, player))}


def _verdict(scores: Scores, variant: str, player: str, group: str) -> str | None:
    """Judge a group of measures by the differences that are real and not small."""
    signs, more, less = _VERDICTS[group]
    lines = [line for line in scores.lines if line.metric in signs]
    rows = {line.metric: row for line in lines if (row := scores.difference(line, variant, player))}
    votes = set()
    for line in lines:
        row, ours = rows.get(line.metric), scores.figure(line, variant, player)
        if row and ours and row.more["real"]:
            # What counts is the distance from even, and an advantage may be negative.
            further = abs(ours.estimate) - abs(ours.estimate - row.estimate)
            if not is_small(replace(row, estimate=further)):
                votes.add((further > 0) == (signs[line.metric] > 0))
    if len(votes) > 1:
        return N_("the measures disagree")
    if votes:
        return more if votes.pop() else less
    if any(row.more["real"] for row in rows.values()):
        return N_("hardly different")
    if rows:
        return N_("no clear difference")
    return N_("no verdict") if any(scores.is_incomparable(line, variant) for line in lines) else None


def answer(scores: Scores, group: str) -> str:
    """Give each variant's verdict on a group of measures."""
    sentences = []
    for variant in scores.others if group in _VERDICTS else ():
        verdicts = {p: translate(v) for p in scores.players if (v := _verdict(scores, variant, p, group))}
        each = [tr("with {player}, {answer}", player=player_text(p), answer=v) for p, v in verdicts.items()]
        if verdicts:
            text = tr("; ").join(each if len(set(verdicts.values())) > 1 else [*verdicts.values()][:1])
            names = {"ours": scores.label(variant), "theirs": scores.label(scores.first)}
            sentences.append(tr("{ours} against {theirs}: {text}.", text=text, **names))
    return paragraph(*sentences)


def _difference_text(scores: Scores, line: Line, variant: str, *, brief: bool = False) -> str | None:
    """Put a real difference into words, and say whether the other players bear it out."""
    rows = _differences(scores, line, variant)
    if not (real := [player for player, row in rows.items() if row.more["real"]]):
        return None
    player = scores.quoted if scores.quoted in real else real[-1]
    row, (more, less) = rows.pop(player), line.about["phrases"]
    sentences = [
        tr(
            "{phrase} in {variant}: {ours} against {theirs} ({basis}).",
            phrase=translate(more if row.estimate > 0 else less),
            variant=scores.label(variant),
            ours=figure_text(scores.figure(line, variant, player)),
            theirs=figure_text(scores.figure(line, scores.first, player)),
            basis=basis_text(row),
        ),
        N_("The difference is small.") if is_small(row) else "",
    ]
    for other, theirs in rows.items():
        if not theirs.more["real"]:
            sentences.append(tr("With {player} no difference shows.", player=player_text(other)))
        elif (theirs.estimate > 0) != (row.estimate > 0):
            sentences.append(tr("With {player} it is the other way round.", player=player_text(other)))
        elif not brief:
            sentences.append(tr("It holds for {player} too.", player=player_text(other)))
    return paragraph(*sentences)


def _figures_text(scores: Scores, line: Line) -> str | None:
    """List a measure's figures, with no verdict."""
    if not (rows := scores.found(line, scores.quoted)):
        return None
    each = [
        tr("{figure} in {variant}", figure=figure_text(row), variant=scores.label(row.variant))
        for row in rows
    ]
    text = listing(each) if scores.others else figure_text(rows[0])
    return tr("{title}: {figure} ({basis}).", title=line.label, figure=text, basis=basis_text(rows[0]))


def _without_verdict(scores: Scores, lines: Sequence[Line]) -> Iterator[str]:
    for variant in scores.others:
        if names := [line.label for line in lines if scores.is_incomparable(line, variant)]:
            yield tr(
                "These do not mean the same in {ours} as in {theirs}, so they get no verdict: {names}.",
                ours=scores.label(variant),
                theirs=scores.label(scores.first),
                names=listing(names),
            )


def points(scores: Scores, lines: Sequence[Line]) -> list[str]:
    """Say what each of these measures shows."""
    if scores.run["vary"]:
        return [_setting_text(scores, line) for line in lines if scores.found(line, scores.quoted)]
    real, rest = [], []
    for line in lines:
        found = [text for v in scores.others if (text := _difference_text(scores, line, v))]
        real += found
        if not (found and scores.is_alike(line)) and (text := _figures_text(scores, line)):
            rest.append(text)
    return [*real, *_without_verdict(scores, lines), *rest]


def _setting_text(scores: Scores, line: Line) -> str:
    return _ended(extremes.sentence(scores, line))


def foremost(scores: Scores) -> list[Line]:
    """Return the scorecard's measured lines, the most telling first."""
    order = {metric: place for place, metric in enumerate(_FOREMOST)}
    lines = [line for line in scores.lines if line.about["group"] in GROUPS and scores.found(line)]
    lines.sort(key=lambda line: (order.get(line.metric, len(order)), "phrases" not in line.about))
    if scores.run["vary"]:
        lines.sort(key=lambda line: not scores.is_alike(line) or extremes.is_flat(scores, line))
    return lines


def _main_differences(scores: Scores, lines: Sequence[Line]) -> list[str]:
    """The real differences. The variants take turns, and small or disputed differences come last."""
    ranked = []
    for variant in scores.others:
        places = count()
        for line in lines:
            if text := _difference_text(scores, line, variant, brief=True):
                rows = _differences(scores, line, variant).values()
                is_agreed = len({row.estimate > 0 for row in rows}) == 1
                is_firm = is_agreed and all(row.more["real"] and not is_small(row) for row in rows)
                ranked.append((not is_firm, next(places) if is_firm else 0, text))
    return [text for *_, text in sorted(ranked, key=lambda entry: entry[:2])]


def summary(scores: Scores) -> list[str]:
    """Return the findings of the first screen."""
    lines, most = foremost(scores), MOST_FINDINGS
    if not lines:
        return [point for section in card_values(scores) for point in section.points][:most]
    if scores.run["vary"]:
        return [_setting_text(scores, line) for line in lines[:most]]
    real, closing = _main_differences(scores, lines), []
    tested = [rows for line in lines for v in scores.others if (rows := _differences(scores, line, v))]
    if tested and not real:
        closing.append(tr("No measure clearly differs from {first}.", first=scores.label(scores.first)))
    if unlike := [v for v in scores.others if any(scores.is_incomparable(line, v) for line in lines)]:
        closing.append(
            tr(
                "Measures that mean something else in {names} get no verdict.",
                names=listing(map(scores.label, unlike)),
            )
        )
    unsaid = [line for line in lines if not any(_difference_text(scores, line, v) for v in scores.others)]
    figures = [text for line in unsaid if (text := _figures_text(scores, line))]
    if not real:
        return [*closing, *figures][:most]
    return [*real[: most - len(closing)], *closing, *figures[: max(0, 3 - len(real) - len(closing))]]


def value_points(scores: Scores, metric: str) -> Iterator[str]:
    lines = [line for line in scores.lines if line.metric == metric]
    for variant in scores.variants:
        rows = {line.key_text: row for line in lines if (row := scores.figure(line, variant, scores.quoted))}
        by_basis: dict[str, list[str]] = {}
        for name in sorted(rows, key=lambda name: -rows[name].estimate):
            by_basis.setdefault(basis_text(without_opponent(rows[name])), []).append(name)
        for basis, ranked in by_basis.items():
            yield tr(
                "{title}: {figure} ({basis}).",
                title=scores.label(variant),
                figure=tr("; ").join(f"{name} {figure_text(rows[name])}" for name in ranked),
                basis=basis,
            )


def card_values(scores: Scores) -> list[Section]:
    found = (
        Section(translate(heading), list(value_points(scores, metric)), plots=[metric.replace("_", "-")])
        for metric, heading in _VALUE_HEADINGS.items()
    )
    return [section for section in found if section.points]
