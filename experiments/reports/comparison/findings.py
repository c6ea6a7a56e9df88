"""What a comparison or a sweep found, in plain words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from experiments.comparison.differences import is_of_same_games, is_real, is_small
from experiments.comparison.scorecard import FAIRNESS, GROUPS, PACE, SKILL, SWING
from experiments.core.estimates import ResultRow, Run
from experiments.core.marks import N_
from experiments.render.document import MOST_FINDINGS
from experiments.render.i18n import clauses, listing, paragraph, player_text, sentence, tr
from experiments.render.numbers import basis_text, figure_text
from experiments.reports.comparison import best_settings
from experiments.reports.comparison.result import ComparisonResult, Line, without_opponent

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
_SAME_GAMES = N_("the very same games, so no verdict")
# The measures that the first screen takes first, where they have something to show.
_FOREMOST = ("turns", "leader_advantage", "skill_edge", "one_sided_rate", "decision_rate", "bombs_played")
_VALUES = ("card_worth", "card_worth_over_green_ban", "use_worth", "cards_used")


def verdict_text(difference: ResultRow) -> str:
    if is_of_same_games(difference):
        return _SAME_GAMES
    if not is_real(difference):
        return N_("no clear difference")
    return N_("real, but small" if is_small(difference) else "real")


def is_firm(difference: ResultRow) -> bool:
    return is_real(difference) and not is_small(difference)


def in_variants(result: ComparisonResult, rows: Iterable[ResultRow]) -> str:
    return listing(tr("{figure} in {variant}", figure=row, variant=result.label(row.variant)) for row in rows)


def _verdict(result: ComparisonResult, variant: str, player: str, group: str) -> str | None:
    """Judge a group of measures by the differences that are real and not small."""
    signs, more, less = _VERDICTS[group]
    lines = [line for line in result.lines if line.metric in signs]
    rows, votes = [], set()
    for line in lines:
        row, ours = result.difference(line, variant, player), result.figure(line, variant, player)
        rows += [row] if row else []
        if row and ours and is_real(row):
            # What counts is the distance from even, and an advantage may be negative.
            further = abs(ours.estimate) - abs(ours.estimate - row.estimate)
            if not is_small(replace(row, estimate=further)):
                votes.add((further > 0) == (signs[line.metric] > 0))
    if len(votes) > 1:
        return N_("the measures disagree")
    if votes:
        return more if votes.pop() else less
    if any(map(is_real, rows)):
        return N_("hardly different")
    if rows:
        return N_("no clear difference")
    if any(result.only(player).has_same_games(line, variant) for line in lines):
        return _SAME_GAMES
    return N_("no verdict") if any(result.is_incomparable(line, variant) for line in lines) else None


def _both(result: ComparisonResult, variant: str) -> dict[str, str]:
    return {"ours": result.label(variant), "theirs": result.label(result.first)}


def answer(result: ComparisonResult, group: str) -> str:
    """Give each variant's verdict on a group of measures."""
    sentences = []
    for variant in result.others if group in _VERDICTS else ():
        verdicts = {p: tr(v) for p in result.players if (v := _verdict(result, variant, p, group))}
        each = [tr("with {player}, {answer}", player=player_text(p), answer=v) for p, v in verdicts.items()]
        if verdicts:
            text = clauses(each if len(set(verdicts.values())) > 1 else [*verdicts.values()][:1])
            sentences.append(tr("{ours} against {theirs}: {text}.", text=text, **_both(result, variant)))
    return paragraph(*sentences)


def _difference_text(result: ComparisonResult, line: Line, variant: str, *, brief: bool = False) -> str:
    """Put any real difference into words, and say whether the other players bear it out."""
    rows = result.differences(line, variant)
    if not (real := [player for player, row in rows.items() if is_real(row)]):
        return ""
    player = result.quoted if result.quoted in real else real[-1]
    row, (more, less) = rows.pop(player), line.about["phrases"]
    opening = tr(
        "{phrase} in {variant}: {ours} against {theirs} ({basis}).",
        phrase=tr(more if row.estimate > 0 else less),
        variant=result.label(variant),
        ours=result.figure(line, variant, player),
        theirs=result.figure(line, result.first, player),
        basis=basis_text(row),
    )
    others = []
    for other, theirs in rows.items():
        if not is_real(theirs):
            others.append(tr("With {player} no difference shows.", player=player_text(other)))
        elif (theirs.estimate > 0) != (row.estimate > 0):
            others.append(tr("With {player} it is the other way round.", player=player_text(other)))
        elif not brief:
            others.append(tr("It holds for {player} too.", player=player_text(other)))
    return paragraph(opening, "The difference is small." if is_small(row) else "", *others)


def _figures_text(result: ComparisonResult, line: Line) -> str:
    """List a measure's figures, with no verdict."""
    if not (rows := result.figures(line, result.quoted)):
        return ""
    text = in_variants(result, rows) if result.others else rows[0]
    return tr("{title}: {figure} ({basis}).", title=line.label, figure=text, basis=basis_text(rows[0]))


def _without_verdict(result: ComparisonResult, lines: Sequence[Line]) -> Iterator[str]:
    unlike = N_("These do not mean the same in {ours} as in {theirs}, so they get no verdict: {names}.")
    same = N_("For these, {ours} and {theirs} played the very same games, so they get no verdict: {names}.")
    for variant in result.others:
        for wording, is_why in ((unlike, result.is_incomparable), (same, result.has_same_games)):
            if names := [line.label for line in lines if is_why(line, variant)]:
                yield tr(wording, names=names, **_both(result, variant))


def points(result: ComparisonResult, lines: Sequence[Line]) -> list[str]:
    """Say what each of these measures shows."""
    if result.run["vary"]:
        return [
            sentence(best_settings.finding(result, line))
            for line in lines
            if result.figures(line, result.quoted)
        ]
    real, rest = [], []
    for line in lines:
        found = [text for v in result.others if (text := _difference_text(result, line, v))]
        real += found
        if not (found and result.is_alike(line)) and (text := _figures_text(result, line)):
            rest.append(text)
    return [*real, *_without_verdict(result, lines), *rest]


def foremost(result: ComparisonResult) -> list[Line]:
    """Return the scorecard's measured lines, the most telling first."""
    order = {metric: place for place, metric in enumerate(_FOREMOST)}
    lines = [line for line in result.lines if line.about["group"] in GROUPS and result.figures(line)]
    lines.sort(key=lambda line: (order.get(line.metric, len(order)), "phrases" not in line.about))
    if result.run["vary"]:
        lines.sort(key=lambda line: not result.is_alike(line) or best_settings.is_flat(result, line))
    return lines


def _main_differences(result: ComparisonResult, lines: Sequence[Line]) -> list[str]:
    """The real differences. The variants take turns, and small or disputed differences come last."""
    ranked = []
    for variant in result.others:
        places = count()
        for line in lines:
            if text := _difference_text(result, line, variant, brief=True):
                rows = result.differences(line, variant).values()
                is_agreed = len({row.estimate > 0 for row in rows}) == 1
                is_foremost = is_agreed and all(map(is_firm, rows))
                ranked.append((not is_foremost, next(places) if is_foremost else 0, text))
    return [text for *_, text in sorted(ranked, key=lambda entry: entry[:2])]


def _caveats(result: ComparisonResult, lines: Sequence[Line], has_real: bool) -> Iterator[str]:
    """Say where nothing differs, or nothing can be judged."""
    first, tested = result.label(result.first), result.compared
    if not has_real and any(line in tested for line in lines):
        yield tr("No measure clearly differs from {first}.", first=first)
    untested = (v for v in result.others if not any(result.differences(line, v) for line in tested))
    if same := [result.label(v) for v in untested if any(result.has_same_games(x, v) for x in result.lines)]:
        yield tr(
            "{names} played the very same games as {first}, so there is no verdict.", names=same, first=first
        )
    if unlike := [result.label(v) for v in result.others if any(result.is_incomparable(x, v) for x in lines)]:
        yield tr("Measures that mean something else in {names} get no verdict.", names=unlike)


def match_note(run: Run) -> list[str]:
    """Say why rounds were played in matches, if they were."""
    wording = N_("These rules act only in matches, so rounds are measured within whole matches: {names}.")
    return [tr(wording, names=run["match_rules"])] if "match_rules" in run else []


def summary(result: ComparisonResult) -> list[str]:
    """Return the findings of the first screen."""
    lines, most = foremost(result), MOST_FINDINGS
    if not lines:
        return [point for metric in _VALUES for point in value_points(result, metric)][:most]
    if result.run["vary"]:
        return [sentence(best_settings.finding(result, line)) for line in lines[:most]]
    real = _main_differences(result, lines)
    closing = list(_caveats(result, lines, bool(real)))
    unsaid = [line for line in lines if not any(_difference_text(result, line, v) for v in result.others)]
    figures = [text for line in unsaid if (text := _figures_text(result, line))]
    if not real:
        return [*closing, *figures][:most]
    return [*real[: most - len(closing)], *closing, *figures[: max(0, 3 - len(real) - len(closing))]]


def value_points(result: ComparisonResult, metric: str) -> Iterator[str]:
    lines = [line for line in result.lines if line.metric == metric]
    for variant in result.variants:
        rows = {line.key_text: row for line in lines if (row := result.figure(line, variant, result.quoted))}
        by_basis: dict[str, list[str]] = {}
        for name in sorted(rows, key=lambda name: -rows[name].estimate):
            by_basis.setdefault(basis_text(without_opponent(rows[name])), []).append(name)
        for basis, ranked in by_basis.items():
            figures = clauses(f"{name} {figure_text(rows[name])}" for name in ranked)
            yield tr("{title}: {figure} ({basis}).", title=result.label(variant), figure=figures, basis=basis)
