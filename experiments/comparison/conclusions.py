"""What a comparison or a sweep found, in plain words."""

from collections.abc import Iterator, Mapping

from experiments.comparison.lookup import Line, Scores, is_small, without_opponent
from experiments.comparison.scorecard import GROUPS, QUESTIONS
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.document import Finding
from experiments.render.i18n import listing, paragraph, player_text, term, tr, translate, variant_text
from experiments.render.numbers import basis_text, figure_text

_LESS = {
    "Fairer?": N_("less fair"),
    "Swingier?": N_("less swingy"),
    "Longer?": N_("shorter"),
    "More skilful?": N_("less skilful"),
}
_VALUE_HEADINGS = {
    "card_worth": N_("What one more card is worth, against an average base card, in the chance of winning"),
    "card_worth_over_green_ban": N_("What a function card is worth, against a green ban, which does nothing"),
    "use_worth": N_("What using a card is worth: the edge over the same player with that use forbidden"),
}


def _differences(scores: Scores, line: Line, variant: str) -> dict[str, ResultRow]:
    return {player: row for player in scores.players if (row := scores.difference(line, variant, player))}


def _quoted_player(rows: Mapping[str, ResultRow]) -> str:
    """The player whose figure is quoted: the planner if it can be, and otherwise the last."""
    return "planner" if "planner" in rows else list(rows)[-1]


def agreement(rows: Mapping[str, ResultRow], quoted: str) -> str:
    """Say whether the other players' games show the same difference as the quoted player's."""
    sentences = []
    for player, row in rows.items():
        if player != quoted:
            same = (row.estimate > 0) == (rows[quoted].estimate > 0)
            wording = (
                N_("It holds for {player} too.") if same else N_("With {player} it is the other way round.")
            )
            sentences.append(
                translate(
                    wording if row.more["real"] else N_("With {player} no difference shows."),
                    player=player_text(player),
                )
            )
    return paragraph(*sentences)


def _answer(scores: Scores, variant: str, player: str, question: str) -> str | None:
    """Answer a question such as "Fairer?" from the differences that are real and not small."""
    signs = QUESTIONS[question]
    rows = {
        line.metric: (row, scores.figure(line, variant, player))
        for line in scores.lines
        if line.metric in signs and (row := scores.difference(line, variant, player))
    }
    real = {metric: pair for metric, pair in rows.items() if pair[0].more["real"]}
    # What counts is the distance from even, and an advantage may be negative.
    votes = {
        (abs(ours.estimate) > abs(ours.estimate - row.estimate)) == (signs[metric] > 0)
        for metric, (row, ours) in real.items()
        if ours and not is_small(row)
    }
    if votes:
        return N_("in some ways only") if len(votes) > 1 else N_("yes") if votes.pop() else _LESS[question]
    return N_("hardly different") if real else N_("no difference found") if rows else None


def _answers(scores: Scores, variant: str) -> Iterator[str]:
    for question in QUESTIONS:
        by_player = {
            p: translate(answer) for p in scores.players if (answer := _answer(scores, variant, p, question))
        }
        each = [
            tr("with {player}, {answer}", player=player_text(p), answer=answer)
            for p, answer in by_player.items()
        ]
        text = tr("; ").join(each) if len(set(by_player.values())) > 1 else next(iter(by_player.values()), "")
        if text:
            yield paragraph(question, tr("{text}.", text=text[0].upper() + text[1:]))


def _difference_text(scores: Scores, line: Line, variant: str, player: str) -> str:
    """Describe a real difference in words and figures, and say whether the other players bear it out."""
    rows = _differences(scores, line, variant)
    row, (more, less) = rows[player], line.about["phrases"]
    return paragraph(
        tr("{text}.", text=translate(more if row.estimate > 0 else less)),
        tr(
            "{title}: {ours} against {theirs}, a difference of {difference} ({basis}).",
            title=line.label,
            ours=figure_text(scores.figure(line, variant, player)),
            theirs=figure_text(scores.figure(line, scores.first, player)),
            difference=figure_text(row),
            basis=basis_text(row),
        ),
        N_("The difference is small.") if is_small(row) else "",
        agreement(rows, player),
    )


def _against_first(scores: Scores, variant: str) -> Finding:
    points, alike, apart = [], [], []
    for line in scores.lines:
        rows = _differences(scores, line, variant)
        real = {player: row for player, row in rows.items() if row.more["real"]}
        if real:
            points.append(_difference_text(scores, line, variant, _quoted_player(real)))
        elif rows:
            alike.append(translate(line.about["title"]))
        elif "phrases" in line.about and scores.applies(line, variant) != scores.applies(line, scores.first):
            apart.append(line.label)
    if alike:
        points.append(tr("No real difference was found in: {names}.", names=listing(alike)))
    if apart:
        points.append(tr("Only one of the two has: {names}.", names=listing(apart)))
    return Finding(
        tr("{ours}, set against {theirs}", ours=variant_text(variant), theirs=variant_text(scores.first)),
        points,
        paragraph(*_answers(scores, variant)),
    )


def _across_sweep(scores: Scores) -> Finding:
    points, alike = [], []
    for line in scores.lines:
        tested = [(variant, _differences(scores, line, variant)) for variant in scores.others]
        real = {player: row for _, rows in tested for player, row in rows.items() if row.more["real"]}
        if real:
            player = _quoted_player(real)
            moved = {v: rows[player] for v, rows in tested if player in rows and rows[player].more["real"]}
            furthest, *rest = sorted(moved, key=lambda v: -abs(moved[v].estimate))
            text = _difference_text(scores, line, furthest, player)
            points.append(
                paragraph(
                    tr("At {setting}: {text}", setting=scores.label(furthest), text=text),
                    tr("Other settings with a real difference: {count}.", count=len(rest)) if rest else "",
                )
            )
        elif any(rows for _, rows in tested):
            alike.append(translate(line.about["title"]))
    if alike:
        points.append(tr("No real difference was found in: {names}.", names=listing(alike)))
    return Finding(
        tr("The largest change in each measure, set against {first}", first=scores.label(scores.first)),
        points,
    )


def _quoted(scores: Scores, line: Line, variant: str) -> ResultRow | None:
    rows = {player: row for player in scores.players if (row := scores.figure(line, variant, player))}
    return rows[_quoted_player(rows)] if rows else None


def _alone(scores: Scores, variant: str) -> Finding:
    rows = ((line, _quoted(scores, line, variant)) for line in scores.lines if line.about["group"] in GROUPS)
    points = [
        tr("{title}: {figure} ({basis}).", title=line.label, figure=figure_text(row), basis=basis_text(row))
        for line, row in rows
        if row
    ]
    return Finding(scores.label(variant), points)


def _value_points(scores: Scores, metric: str) -> Iterator[str]:
    for variant in scores.variants:
        found = (_quoted(scores, line, variant) for line in scores.lines if line.metric == metric)
        if rows := sorted(filter(None, found), key=lambda row: -row.estimate):
            each = tr("; ").join(f"{term(str(row.key))} {figure_text(row)}" for row in rows)
            yield tr(
                "{title}: {figure} ({basis}).",
                title=scores.label(variant),
                figure=each,
                basis=basis_text(without_opponent(rows[0])),
            )


def card_values(scores: Scores) -> list[Finding]:
    found = (
        Finding(translate(heading), list(_value_points(scores, metric)))
        for metric, heading in _VALUE_HEADINGS.items()
    )
    return [finding for finding in found if finding.points]


def findings(scores: Scores) -> list[Finding]:
    if scores.run["vary"]:
        found = [_across_sweep(scores)]
    else:
        found = [_against_first(scores, variant) for variant in scores.others]
    if not any(finding.points for finding in found):  # One variant, or no measure that is compared.
        found = [_alone(scores, variant) for variant in scores.variants]
    found = [finding for finding in found if finding.points]
    return found if found and scores.run["vary"] else found + card_values(scores)
