"""The report of `hand`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain

from experiments.advice.experiment import TITLES, best_first
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render import document, i18n, style, transcript
from experiments.render.cards import cards_text, row_text
from experiments.render.document import Diagram, Document, Heading, Page, Plot, ReportTable, Section
from experiments.render.i18n import Verbatim, paragraph, player_text, term, titled, tr
from experiments.render.numbers import bases_text, rough_basis, rough_text
from experiments.render.titles import Titles
from experiments.reports import simulation
from variants.interactive.actions import play_in

_PLAYED_OUT = N_(
    "Unknown cards are dealt at random and played out, so chances are not those of perfect play."
)
_SPLIT_NOTE = N_(
    "This counts a bomb as a play like any other, so it may break bombs that a player would keep."
)
_BRIEF_MOVES, _MOST_PLOTTED = 5, 25


class HandResult(Estimates):
    @cached_property
    def titles(self) -> Titles:
        return Titles(self.run)

    @cached_property
    def moves(self) -> list[ResultRow]:
        return best_first(self)

    def gain(self, move: ResultRow) -> ResultRow | None:
        return self.find("move_payment", move.key)

    def measured(self, *beginnings: str) -> list[str]:
        """Name the metrics that begin in any of these ways."""
        return [metric for metric in TITLES if metric.startswith(beginnings) and self.rows_of(metric)]

    def cards(self, names: Sequence[str]) -> str:
        return Verbatim(cards_text(names, self.titles).plain)

    def play(self, row: ResultRow) -> str:
        more = row.more
        cards, attached = more["cards"].split(), (more.get("attached") or "").split()
        if more["kind"] == "pass" and cards:
            return tr("{card} in place of a pass", card=self.cards(cards))
        if not more["rank"]:
            return Verbatim(f"{term(more['kind'])} {self.cards(cards)}".rstrip())
        if len(cards) == 1 and not (more.get("palette") or more.get("reverse") or attached):
            return self.cards(cards)
        painted = more.get("palette") and dict(zip(("card", "colour"), more["palette"].split(), strict=True))
        event = {**more, "cards": cards, "palette": painted, "attached": attached}
        return Verbatim(transcript.play_text(event, self.titles).plain)

    def measure(self, row: ResultRow) -> str:
        return self.titles.of_measure(self.run["columns"][str(row.key)])

    def hand_of(self, seat: int) -> document.ShownCards:
        hand, size = self.run["hands"][seat], self.run["sizes"][seat]
        return document.ShownCards(tr("Seat {seat}", seat=seat), hand, size - len(hand), self.titles)


def _situation(result: HandResult) -> Iterator[str]:
    def held(seat: int) -> str:
        hand = result.hand_of(seat)
        what = row_text(hand).plain if hand.cards else tr("holds {count}", count=hand.hidden)
        return tr("seat {seat} {what}", seat=seat, what=what)

    run = result.run
    if run["wilds"]:
        yield tr("Wild: {cards}.", cards=result.cards(run["wilds"]))
    if run["options"].get("sides") == "dealer_alone":
        landlord = run.get("landlord", 0)
        yield tr("Seat {seat} is the landlord, who plays alone against the rest.", seat=landlord)
    others = [held(seat) for seat in range(len(run["sizes"])) if seat != run["seat"]]
    yield tr("The other hands are taken to be: {hands}.", hands=others)
    if not run["to_beat"]:
        yield tr("Seat {turn} leads.", turn=run["turn"])
        return
    kind, rank, size = run["to_beat"]
    wording = N_(
        "Seat {turn} is to beat seat {maker}'s {rank}."
        if size == 1
        else "Seat {turn} is to beat seat {maker}'s {size}-card {kind} ({rank})."
    )
    yield tr(wording, **run, kind=result.titles.of_kind(kind), rank=term(rank), size=size)


def _is_clearly_above(row: ResultRow | None, other: ResultRow | None) -> bool:
    """Whether both figures are there, and the first one's interval lies wholly above the other's."""
    return bool(row and other and row.low is not None and other.high is not None and row.low > other.high)


def _against_next(result: HandResult, best: ResultRow, second: ResultRow) -> str:
    gain, its_gain, play = result.gain(best), result.gain(second), result.play(second)
    if best.estimate == second.estimate and _is_clearly_above(gain, its_gain):
        return tr("The next best, {play}, wins as often but gains less.", play=play)
    if _is_clearly_above(best, second):
        return tr("The next best is {play}, at {figure}.", play=play, figure=rough_text(second))
    return tr("This sample cannot tell it from the next best, {play}.", play=play)


def _what_it_keeps(result: HandResult) -> str:
    best, before, bombs = result.moves[0], result.rows_of("split"), result.rows_of("bombs")
    plays, kept = (result.find(f"move_{what}_left", best.key, "exact") for what in ("plays", "bombs"))
    if best.more["kind"] == "pass" or (plays and not plays.estimate):
        return N_("It keeps the hand whole." if best.more["kind"] == "pass" else "It goes out.")
    of_plays = N_("Plays needed to shed the hand: {before} before it, and {after} after.")
    of_bombs = N_(
        "It keeps every bomb."
        if kept and kept.estimate == len(bombs)
        else "Bombs that can still be formed: {kept} of {count}."
    )
    return paragraph(
        tr(of_plays, before=len(before), after=plays) if plays and before else "",
        tr(of_bombs, kept=kept, count=len(bombs)) if kept and bombs else "",
    )


def _perfect_play(result: HandResult) -> Iterator[str]:
    (best, *rest), seat = result.moves, result.run["seat"]
    equals = sum(row.estimate == best.estimate for row in rest)
    worse = next((row for row in rest if row.estimate < best.estimate), None)
    yield paragraph(
        tr(
            "With perfect play the position is worth exactly {figure} to seat {seat}.", figure=best, seat=seat
        ),
        tr("Best move: {play}.", play=result.play(best)),
        _what_it_keeps(result),
        tr("Other moves that are as good: {count}.", count=equals) if equals else "",
        tr("The next best, {play}, gives {figure}.", play=result.play(worse), figure=worse) if worse else "",
    )
    moves = (
        tr("seat {seat} {what}", seat=event["seat"], what=result.cards(play_in(event).cards))
        for event in result.run["line"]
        if "seat" in event and play_in(event).cards
    )
    yield tr("A line that reaches it, without the passes: {moves}.", moves=i18n.clauses(moves))


def _best_move(result: HandResult) -> Iterator[str]:
    best, *others = result.moves
    wording = N_(
        "Best move: {play}, which wins {figure} of the time."
        if others
        else "The only move: {play}, which wins {figure} of the time."
    )
    opening = tr(wording, play=result.play(best), figure=rough_text(best))
    yield paragraph(opening, _against_next(result, best, others[0]) if others else "")
    yield _what_it_keeps(result)
    richest = max(result.rows_of("move_payment"), key=lambda row: row.estimate, default=None)
    if richest and _is_clearly_above(richest, result.gain(best)):
        yield tr("Another move wins less often but gains more: {play}.", play=result.play(richest))


def _findings_of_play(result: HandResult) -> Iterator[str]:
    """Yield the findings about moves and chances, the most useful first."""
    moves, is_solved = result.moves, "line" in result.run
    if moves:
        yield from _perfect_play(result) if is_solved else _best_move(result)
    for row in result.rows_of("choice"):
        said = {"player": player_text(result.run.get("chooser", "planner")), "play": result.play(row)}
        chance = result.find("choice_win_rate", row.key) or result.find("move_win_rate", row.key)
        if value := result.find("choice_value", row.key, "exact"):
            yield tr("The player {player} chooses {play}, which gives {figure}.", **said, figure=value)
        elif chance is None:
            yield tr("The player {player} chooses {play}.", **said)
        elif row.key != moves[0].key:
            wording = N_("The player {player} chooses {play}, which wins {figure} of the time.")
            yield tr(wording, **said, figure=rough_text(chance))
        elif len(moves) > 1:
            yield tr("The player {player} chooses it too.", player=said["player"])
    is_its_turn = result.run["seat"] == result.run["turn"]
    if is_its_turn and all(row.more["kind"] == "pass" for row in result.rows_of("legal_plays")):
        yield tr("The hand has no legal play.")
    rows = () if moves else (*result.rows_of("win_rate"), *result.rows_of("payment"))
    yield paragraph(*(i18n.sentence(titled(tr(TITLES[row.metric]), rough_text(row))) for row in rows))


def _plays_needed(result: HandResult) -> Iterator[str]:
    split, free = result.rows_of("split"), result.find("fewest_plays_bombs_free", None, "exact")
    if not split:
        fewest = tr("No split into plays was found.")
    elif free and result.rows_of("bombs"):
        wording = N_("Fewest plays to shed it: {free} if bombs are free, or {count} if each bomb is a play.")
        fewest = tr(wording, free=free, count=len(split))
    else:
        fewest = tr("Fewest plays to shed it: {count}.", count=len(split))
    yield paragraph(fewest, "" if result.rows_of("bombs") else "It has no bomb.")
    if plays := [result.cards(row.more["cards"].split()) for row in result.rows_of("arrangement")]:
        yield titled(tr(TITLES["arrangement"]), " | ".join(plays))


def _lists_of_plays(result: HandResult) -> Iterator[ReportTable]:
    for metric in ("bombs", "legal_plays", "arrangement", "split"):
        rows, has_bombs = result.rows_of(metric), result.rows_of("bombs")
        if metric != "legal_plays" or len(rows) > len(result.moves):
            note = _SPLIT_NOTE if metric == "split" and has_bombs else ""
            yield ReportTable(TITLES[metric], ["Move"], ([result.play(row)] for row in rows), note)


def _plot(title: str, names: Sequence[str], series: dict[str, list[ResultRow]]) -> Plot:
    sample = bases_text(next(iter(series.values()))[:1])
    figure, axes = style.new_plot(sample, style.INTERVALS, size=(6.4, 1.9 + 0.36 * len(names)))
    style.dot_plot(axes, title, "Share", names, series)
    return figure


def _moves_plot(result: HandResult) -> Plot:
    moves = sorted(result.rows_of("move_win_rate"), key=lambda row: -row.estimate)[:_MOST_PLOTTED]
    title = TITLES["move_win_rate"]
    if moves[1:] and _is_clearly_above(*moves[:2]):
        title = tr("The move that wins most often: {play}", play=result.play(moves[0]))
    elif moves[1:]:
        title = tr("No one move clearly wins most often")
    return _plot(title, list(map(result.play, moves)), {"": moves})


def _measures_plot(result: HandResult, metrics: Sequence[str], quoted: str, wording: str) -> Plot:
    """The title states the largest figure of the quoted metric."""
    most = max(result.rows_of(quoted), key=lambda row: row.estimate)
    title = tr(wording, share=rough_text(most), measure=result.measure(most))
    series = {TITLES[metric] if metrics[1:] else "": result.rows_of(metric) for metric in metrics}
    return _plot(title, list(map(result.measure, result.rows_of(metrics[0]))), series)


def _moves_table(result: HandResult, title: str, moves: Sequence[ResultRow]) -> ReportTable:
    metrics = [m for m in ("win_rate", "payment") if result.rows_of(f"move_{m}")]
    if "line" in result.run:
        lines = ((result.play(row), row) for row in moves)
        return ReportTable(title, ["Move", Heading("value", TITLES["payment"])], lines)
    chances = ((result.play(row), *(result.find(f"move_{m}", row.key) for m in metrics)) for row in moves)
    columns = (Heading(metric, TITLES[metric]) for metric in metrics)
    return ReportTable(title, ["Move", *columns], chances)


def _measures_table(result: HandResult, title: str, metrics: Sequence[str]) -> ReportTable:
    lines = (
        (result.measure(row), *(result.find(m, row.key) or result.find(m, row.key, "exact") for m in metrics))
        for row in result.rows_of(metrics[0])
    )
    columns = (Heading(metric, TITLES[metric]) for metric in metrics)
    return ReportTable(title, ["Measure", *columns], lines, bases_text(result.rows_of(metrics[-1])[:1]))


def _against_other_hands(result: HandResult) -> Iterator[Section]:
    if metrics := result.measured("holds", "share_"):
        shares, wording = result.measured("share_"), N_("{measure}: {share} of random hands have fewer")
        plots = {"rank": partial(_measures_plot, result, shares, shares[0], wording)} if shares else {}
        table = _measures_table(result, N_("Among random hands"), metrics)
        yield Section("How good is the hand?", plots=plots, details=[table])
    if shares := result.measured("partner_holds", "rivals_hold"):
        wording = N_("{measure}: the rivals have some {share} of the time")
        plots = {"others": partial(_measures_plot, result, shares, shares[-1], wording)}
        table = _measures_table(result, N_("What the others hold"), result.measured("partner_", "rivals_"))
        yield Section(table.title, plots=plots, details=[table])


def page(estimates: Estimates) -> Page:
    result, run = HandResult.of(estimates), estimates.run
    plays, compared, moves = list(_lists_of_plays(result)), list(_against_other_hands(result)), result.moves
    played = [] if "line" in run else moves or [*result.rows_of("win_rate"), *result.rows_of("payment")]
    brief = Document(
        titled(i18n.variant_text(run["variant"]), tr("The hand of seat {seat}", seat=run["seat"])),
        [paragraph(*_situation(result)), *run["notes"], _PLAYED_OUT if played else "", rough_basis(played)],
        plays[:-2],
        summary=[*_findings_of_play(result), *_plays_needed(result)],
        position=Diagram([result.hand_of(run["seat"])]),
        glance=_moves_table(result, "", moves[:_BRIEF_MOVES]) if moves[1:] else None,
    )
    hands = Diagram([result.hand_of(seat) for seat, size in enumerate(run["sizes"]) if size])
    sections, plots = [Section("What is the position?", positions=[hands])], {}
    if moves:
        table = _moves_table(result, TITLES[moves[0].metric], moves)
        sections.append(Section("Which move is best?", tables=[table]))
        plots["move_win_rate"] = partial(_moves_plot, result)
    sections += [Section("How does the hand split into plays?", details=plays), *compared]
    lead = None if "line" in run else next(chain(plots, *(section.plots for section in compared)), None)
    whole = replace(brief, tables=[], glance=None, sections=sections).with_legend()
    return Page(whole, brief, [_PLAYED_OUT, *simulation.METHOD], lead=lead, other_plots=plots)
