"""What a comparison or a sweep found, in plain words."""

from collections.abc import Iterator, Mapping

from experiments.present.language import listing, paragraph, player_text, term, tr, variant_text
from experiments.present.numbers import basis_text, figure_text
from experiments.present.scores import Line, Scores, is_small
from experiments.present.sheets import Finding
from experiments.result import Row
from experiments.scorecard import GROUPS, QUESTIONS
from experiments.worth import GROUP


def _differences(scores: Scores, line: Line, variant: str) -> dict[str, Row]:
    return {player: row for player in scores.players if (row := scores.difference(line, variant, player))}


def _spokesman(rows: Mapping[str, Row]) -> str:
    """The player whose figure is quoted: the planner if it can be, and otherwise the last."""
    return "planner" if "planner" in rows else list(rows)[-1]


def agreement(rows: Mapping[str, Row], quoted: str) -> str:
    """Whether the other players found the quoted one's difference too."""
    sentences = []
    for player, row in rows.items():
        if player != quoted:
            same = (row.estimate > 0) == (rows[quoted].estimate > 0)
            wording = "It holds for {player} too." if same else "With {player} it is the other way round."
            sentences.append(
                tr(
                    wording if row.more["real"] else "With {player} no difference shows.",
                    player=player_text(player),
                )
            )
    return paragraph(*sentences)


def _answer(scores: Scores, variant: str, player: str, signs: Mapping[str, int]) -> str | None:
    """Yes or no, if every real difference of any size to speak of points that way."""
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
        return "in some ways" if len(votes) > 1 else "yes" if votes.pop() else "no, less so"
    return "hardly different" if real else "no difference found" if rows else None


def _answers(scores: Scores, variant: str) -> Iterator[str]:
    for question, signs in QUESTIONS.items():
        by_player = {p: tr(answer) for p in scores.players if (answer := _answer(scores, variant, p, signs))}
        each = [
            tr("with {player}, {answer}", player=player_text(p), answer=answer)
            for p, answer in by_player.items()
        ]
        text = tr("; ").join(each) if len(set(by_player.values())) > 1 else next(iter(by_player.values()), "")
        if text:
            yield paragraph(question, tr("{text}.", text=text[0].upper() + text[1:]))


def _against_first(scores: Scores, variant: str) -> Finding:
    points, alike, apart = [], [], []
    for line in scores.lines:
        rows = _differences(scores, line, variant)
        real = {player: row for player, row in rows.items() if row.more["real"]}
        if real:
            player = _spokesman(real)
            row, (more, less) = real[player], line.about["phrases"]
            sentence = tr(
                "{phrase}: {ours} against {theirs} ({basis}).",
                phrase=tr(more if row.estimate > 0 else less),
                ours=figure_text(scores.figure(line, variant, player)),
                theirs=figure_text(scores.figure(line, scores.first, player)),
                basis=basis_text(row),
            )
            points.append(
                paragraph(sentence, "The difference is small." * is_small(row), agreement(rows, player))
            )
        elif rows:
            alike.append(tr(line.about["title"]))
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
            player = _spokesman(real)
            found = sorted(scores.found(line, player), key=lambda row: row.estimate)
            moved = [rows for _, rows in tested if player in rows and rows[player].more["real"]]
            furthest = max(moved, key=lambda rows: abs(rows[player].estimate))
            sentence = tr(
                "{title} runs from {low} at {first} to {high} at {second} ({basis}).",
                title=line.label,
                low=figure_text(found[0]),
                first=scores.label(found[0].variant),
                high=figure_text(found[-1]),
                second=scores.label(found[-1].variant),
                basis=basis_text(found[0]),
            )
            small = "The difference is small." * is_small(furthest[player])
            points.append(paragraph(sentence, small, agreement(furthest, player)))
        elif any(rows for _, rows in tested):
            alike.append(tr(line.about["title"]))
    if alike:
        points.append(tr("No real difference was found in: {names}.", names=listing(alike)))
    return Finding(tr("What changes, set against {first}", first=scores.label(scores.first)), points)


def _quoted(scores: Scores, line: Line, variant: str) -> Row | None:
    rows = {player: row for player in scores.players if (row := scores.figure(line, variant, player))}
    return rows[_spokesman(rows)] if rows else None


def _alone(scores: Scores) -> Finding:
    rows = (
        (line, _quoted(scores, line, scores.first)) for line in scores.lines if line.about["group"] in GROUPS
    )
    points = [
        tr("{title}: {figure} ({basis}).", title=line.label, figure=figure_text(row), basis=basis_text(row))
        for line, row in rows
        if row
    ]
    return Finding(variant_text(scores.first), points)


def worth_points(scores: Scores) -> Iterator[str]:
    for variant in scores.variants:
        found = (_quoted(scores, line, variant) for line in scores.lines if line.metric == "card_worth")
        if rows := sorted(filter(None, found), key=lambda row: -row.estimate):
            each = listing(f"{term(str(row.key))} {figure_text(row)}" for row in rows)
            yield tr(
                "{title}: {figure} ({basis}).",
                title=scores.label(variant),
                figure=each,
                basis=basis_text(rows[0]),
            )


def findings(scores: Scores) -> list[Finding]:
    if scores.run["vary"]:
        return [_across_sweep(scores)]
    found = [_against_first(scores, variant) for variant in scores.others] or [_alone(scores)]
    found.append(
        Finding(tr("{title}, in the chance of winning", title=tr(GROUP)), list(worth_points(scores)))
    )
    return [finding for finding in found if finding.points]
