"""What a comparison or a sweep found: a word for each difference, and the table that opens the report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from experiments.comparison.differences import is_of_same_games, is_real, is_small
from experiments.comparison.scorecard import FAIRNESS, GROUPS, NOISES, PACE, SKILL, SWING
from experiments.core.estimates import ResultRow, Run
from experiments.core.marks import N_
from experiments.render import i18n
from experiments.render.document import Heading, ReportTable
from experiments.render.i18n import Verbatim, keyed, paragraph, player_text, some_of, titled, tr
from experiments.render.numbers import rough_basis, rough_texts
from experiments.reports.comparison import best_settings
from experiments.reports.comparison.result import ComparisonResult, Line, meanings
from experiments.simulation.card_use import CARDS_USED, USE_WORTH

# For each group: whether more of a measure speaks for the first verdict or the second, and those verdicts.
# The luck share has no vote, since random play has a low one too. Nor have bombs, which need swing nothing.
_VERDICTS = {
    FAIRNESS: ({"leader_advantage": -1, "seat_spread": -1}, N_("fairer"), N_("less fair")),
    SKILL: ({"skill_edge": 1}, N_("skill counts for more"), N_("skill counts for less")),
    PACE: ({"turns": 1}, N_("longer"), N_("shorter")),
    SWING: (
        {"one_sided_rate": 1, "payment_spread": 1, "comeback_rate": 1},
        N_("swingier"),
        N_("less swingy"),
    ),
}
_SAME_GAMES, _UNCLEAR = N_("the very same games, so no verdict"), N_("no clear difference")
_ALIKE = {_UNCLEAR, N_("hardly different")}
# The measures that the first screen takes first, where they have something to show.
_FOREMOST = ("turns", "leader_advantage", "skill_edge", "one_sided_rate", "decision_rate", "bombs_played")
_MOST_VARIANTS, _MOST_SETTINGS = 4, 8  # that get a column each


def verdict_text(difference: ResultRow) -> str:
    if is_of_same_games(difference):
        return _SAME_GAMES
    return N_("real, but small" if is_small(difference) else "real") if is_real(difference) else _UNCLEAR


def is_firm(difference: ResultRow) -> bool:
    return is_real(difference) and not is_small(difference)


def _direction(result: ComparisonResult, line: Line, variant: str, player: str) -> int:
    """Return 1 or -1 if a figure is firmly larger or smaller. An advantage of either sign is uneven."""
    row, ours = result.difference(line, variant, player), result.figure(line, variant, player)
    if row and ours and line.metric in best_settings.EVEN_AT_ZERO:
        row = replace(row, estimate=abs(ours.estimate) - abs(ours.estimate - row.estimate))
    return 0 if not (row and is_firm(row)) else 1 if row.estimate > 0 else -1


def _without_direction(result: ComparisonResult, lines: Sequence[Line], variant: str, player: str) -> str:
    rows = [row for line in lines if (row := result.difference(line, variant, player))]
    if rows:
        small = N_("as uneven, the other way" if any(map(is_firm, rows)) else "hardly different")
        return small if any(map(is_real, rows)) else _UNCLEAR
    if any(result.only(player).has_same_games(line, variant) for line in lines):
        return _SAME_GAMES
    return N_("not like with like") if any(result.is_incomparable(line, variant) for line in lines) else ""


def _by_player(result: ComparisonResult, words: dict[str, str]) -> str:
    """Give the quoted player's word, and that of any player who disagrees."""
    word = words.get(result.quoted, "")
    differing = {player: its for player, its in words.items() if its != word and {its, word} - _ALIKE}
    others = [titled(player_text(player), tr(its)) for player, its in differing.items() if its]
    return keyed(tr(word), i18n.clauses(others)) if others else tr(word)


def _word(result: ComparisonResult, line: Line, variant: str) -> str:
    def of(player: str) -> str:
        if sign := _direction(result, line, variant, player):
            return str(line.about["phrases"][sign < 0])
        return _without_direction(result, [line], variant, player)

    return _by_player(result, {player: of(player) for player in result.players})


def answer(result: ComparisonResult, group: str) -> str:
    """Give each variant's verdict on a group of measures, by the differences that are real and not small."""
    if group not in _VERDICTS or result.run["vary"]:
        return ""
    signs, more, less = _VERDICTS[group]
    lines, first = [line for line in result.lines if line.metric in signs], result.label(result.first)

    def of(variant: str, player: str) -> str:
        votes = {signs[line.metric] * _direction(result, line, variant, player) for line in lines} - {0}
        if not votes:
            return _without_direction(result, lines, variant, player)
        return more if votes == {1} else less if votes == {-1} else N_("the measures disagree")

    words = {v: _by_player(result, {p: of(v, p) for p in result.players}) for v in result.others}
    wording = N_("{ours} against {theirs}: {text}.")
    return paragraph(
        *(tr(wording, ours=result.label(v), theirs=first, text=w) for v, w in words.items() if w)
    )


def foremost(result: ComparisonResult) -> list[Line]:
    """Return the scorecard's measured lines, the most telling first."""
    order = {metric: place for place, metric in enumerate(_FOREMOST)}
    lines = [line for line in result.lines if line.about["group"] in GROUPS and result.figures(line)]
    return sorted(lines, key=lambda line: (order.get(line.metric, len(order)), "phrases" not in line.about))


def match_note(run: Run) -> list[str]:
    """Say why rounds were played in matches, if they were."""
    wording = N_("These rules act only in matches, so rounds are measured within whole matches: {names}.")
    return [tr(wording, names=run["match_rules"])] if "match_rules" in run else []


def _differs(result: ComparisonResult, line: Line, variants: Sequence[str]) -> bool:
    return any(is_firm(row) for variant in variants for row in result.differences(line, variant).values())


def _shown(result: ComparisonResult) -> list[Line]:
    """Return what differs, and the use of any own cards. Measures that were asked for are all shown."""
    lines = sorted(foremost(result), key=lambda line: not _differs(result, line, result.others))
    rest = [line for line in result.lines if line not in lines and result.figures(line)]
    if result.run.get("is_narrowed"):
        return [*lines, *rest]
    if result.others:
        kept = [line for line in lines if _differs(result, line, result.others)]
    else:
        kept = [line for line in lines if "phrases" in line.about and line.key in (None, f"{NOISES[0]}%")]
    if any(line.metric == "snowball" for line in kept):  # It is the same figure, less an even share.
        kept = [line for line in kept if line.metric != "repeat_win_rate"]
    own = (
        x for x in rest if x.metric == CARDS_USED or (x.metric == USE_WORTH and x.titles.of_key(str(x.key)))
    )
    return [*kept, *own]


def summary(result: ComparisonResult) -> Iterator[str]:
    """Say of which variants the table can show no difference."""
    lines, first = foremost(result), result.label(result.first)
    tested = [v for v in result.others if any(result.differences(line, v) for line in lines)]
    same = [v for v in result.others if v not in tested and any(result.has_same_games(x, v) for x in lines)]
    if same:
        wording = N_("{names} played the very same games as {first}, so there is no verdict.")
        yield tr(wording, names=some_of(map(result.label, same)), first=first)
    if alike := [result.label(v) for v in tested if not any(_differs(result, x, [v]) for x in lines)]:
        yield tr("{names}: no large, clear difference from {first}.", names=some_of(alike), first=first)


def _rest(result: ComparisonResult, shown: Sequence[Line]) -> Iterator[str]:
    hidden = (line for line in foremost(result) if line not in shown and result.is_alike(line))
    lines = [line for line in hidden if not _differs(result, line, result.others)]
    tested = [x for x in lines if any(result.differences(x, v) for v in result.others)]
    same = [x for x in lines if x not in tested and any(result.has_same_games(x, v) for v in result.others)]
    for wording, some in (
        (N_("No large, clear difference: {names}."), tested),
        (N_("From the very same games: {names}."), same),
        (N_("Not like with like: {names}."), [x for x in foremost(result) if not result.is_alike(x)]),
    ):
        yield tr(wording, names=some_of((line.label for line in some), 2)) if some else ""
    yield from meanings(line.about for line in shown if line.metric == USE_WORTH)


def _cells(result: ComparisonResult, line: Line) -> list[str]:
    """Return each variant's figure. A word follows, or stands beside each figure that differs."""
    texts = rough_texts([result.figure(line, variant, result.quoted) for variant in result.variants])
    if result.run["vary"]:
        return [*texts, best_settings.best_text(result, line)]
    if len(result.others) == 1:
        return [*texts, _word(result, line, result.others[0])]
    for place, variant in enumerate(result.others, 1):
        signs = {player: _direction(result, line, variant, player) for player in result.players}
        if sign := signs[result.quoted]:
            texts[place] = i18n.listing([texts[place], tr(line.about["phrases"][sign < 0])])
        texts[place] = Verbatim(texts[place] + " *" * (len(set(signs.values())) > 1))
    return texts


def glance(result: ComparisonResult) -> ReportTable | None:
    """Make the opening table. Too many variants for a column each give only their lowest and highest."""
    lines = _shown(result)
    is_sweep = bool(result.run["vary"])
    names = list(map(result.label, result.variants))
    corner = tr("Measure")
    if len(names) > (_MOST_SETTINGS if is_sweep else _MOST_VARIANTS):
        names = [tr("Lowest"), tr("Highest"), tr("Best")]
        body = [[x.label, *best_settings.ends(result, x), best_settings.best_text(result, x)] for x in lines]
    else:
        if is_sweep and len(names) >= _MOST_VARIANTS:
            names = [Verbatim(" / ".join(about["setting"].values())) for about in result.variants.values()]
            corner = Verbatim(" / ".join(result.run["vary"]))
        names += [tr("Best")] if is_sweep else [""] * (len(names) == 2)
        body = [[line.label, *_cells(result, line)] for line in lines]
    columns = [Heading(name, name) for name in (corner, *names)]
    if not any(line[-1] for line in body):
        columns, body = columns[:-1], [line[:-1] for line in body]
    star = N_("* The other players disagree.") * any(text.endswith(" *") for line in body for text in line)
    return ReportTable("", columns, body, star, *_rest(result, lines)) if body else None


def basis(result: ComparisonResult) -> str:
    """Without a table, it is that of the differences which were not found."""
    lines, player = _shown(result), result.quoted
    tested = [
        (keyed(line.label, result.label(variant)) if result.others[1:] else line.label, row)
        for line, variant in product(lines or foremost(result), result.others)
        if (row := result.difference(line, variant, player))
    ]
    if not lines:
        return rough_basis(row for _, row in tested)
    firm = [(name, row) for name, row in tested if is_firm(row) and not result.run["vary"]]
    return rough_basis((row for line in lines for row in result.figures(line, player)), firm)
