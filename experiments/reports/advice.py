"""The report of `hand`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from experiments.advice.experiment import BOMB_KINDS, TITLES, best_first
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render import document, style, transcript
from experiments.render.cards import cards_text
from experiments.render.document import Diagram, Document, Heading, Page, Plot, ReportTable, Section
from experiments.render.i18n import Verbatim, clauses, paragraph, player_text, term, titled, tr, variant_text
from experiments.render.numbers import HOW_TO_READ, bases_text, basis_text, value_text
from experiments.render.titles import Titles
from experiments.reports import simulation
from variants.interactive.actions import play_in

_PLAYED_OUT = N_(
    "Unknown cards are dealt at random, and the scripted players play the game out, each seeing only its own "
    "hand. So a chance is theirs, not that of perfect play."
)
_SPLIT_NOTE = N_(
    "This counts a bomb as a play like any other, so it may break bombs that a player would keep."
)
_BRIEF_LINES, _MOST_PLOTTED = 14, 25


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
        _, known, hidden, _ = result.hand_of(seat)
        cards = result.cards(known) + (f" ?{hidden}" if hidden else "")
        return tr("seat {seat} {what}", seat=seat, what=cards if known else tr("holds {count}", count=hidden))

    run = result.run
    if run["wilds"]:
        yield tr("Wild: {cards}.", cards=result.cards(run["wilds"]))
    if run["options"].get("sides") == "dealer_alone":
        yield tr(
            "Seat {seat} is the landlord, who plays alone against the rest.", seat=run.get("landlord", 0)
        )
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
    yield tr(
        wording,
        turn=run["turn"],
        maker=run["maker"],
        kind=result.titles.of_kind(kind),
        rank=term(rank),
        size=size,
    )


def _is_clearly_above(row: ResultRow | None, other: ResultRow | None) -> bool:
    """Whether both figures are there, and the first one's interval lies wholly above the other's."""
    return bool(row and other and row.low is not None and other.high is not None and row.low > other.high)


def _against_next(result: HandResult, best: ResultRow, second: ResultRow) -> str:
    gain, its_gain, play = result.gain(best), result.gain(second), result.play(second)
    if best.estimate == second.estimate and _is_clearly_above(gain, its_gain):
        wording = N_("The next best, {play}, wins as often but gains less: {figure}, against {best}.")
        return tr(wording, play=play, figure=its_gain, best=gain)
    if _is_clearly_above(best, second):
        return tr("The next best is {play}, at {figure}.", play=play, figure=second)
    return tr("This sample cannot tell it from the next best, {play}, at {figure}.", play=play, figure=second)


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
    best, *rest = result.moves
    equals, worse = (
        [row for row in rest if row.estimate == best.estimate],
        [row for row in rest if row.estimate < best.estimate],
    )
    yield paragraph(
        tr(
            "With perfect play the position is worth exactly {figure} to seat {seat}.",
            figure=best,
            seat=result.run["seat"],
        ),
        tr("Best move: {play}.", play=result.play(best)),
        _what_it_keeps(result),
        tr("Other moves that are as good: {count}.", count=len(equals)) if equals else "",
        tr("The next best, {play}, gives {figure}.", play=result.play(worse[0]), figure=worse[0])
        if worse
        else "",
    )
    moves = (
        tr("seat {seat} {what}", seat=event["seat"], what=result.cards(play_in(event).cards))
        for event in result.run["line"]
        if "seat" in event and play_in(event).cards
    )
    yield tr("A line that reaches it, without the passes: {moves}.", moves=clauses(moves))


def _best_move(result: HandResult) -> Iterator[str]:
    best, *others = result.moves
    wording = N_(
        "Best move: {play}, with a chance of winning of {figure} ({basis})."
        if others
        else "The only move: {play}, with a chance of winning of {figure} ({basis})."
    )
    opening = tr(wording, play=result.play(best), figure=best, basis=basis_text(best))
    yield paragraph(opening, _what_it_keeps(result), _against_next(result, best, others[0]) if others else "")
    richest = max(result.rows_of("move_payment"), key=lambda row: row.estimate, default=None)
    if richest and _is_clearly_above(richest, result.gain(best)):
        wording = N_("Another move wins less often but gains more: {play}, at {figure}, against {best}.")
        yield tr(wording, play=result.play(richest), figure=richest, best=result.gain(best))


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
            wording = N_("The player {player} chooses {play}, with a chance of winning of {figure}.")
            yield tr(wording, **said, figure=chance)
        elif len(moves) > 1:
            yield tr("The player {player} chooses it too.", player=said["player"])
    is_its_turn = result.run["seat"] == result.run["turn"]
    if is_its_turn and all(row.more["kind"] == "pass" for row in result.rows_of("legal_plays")):
        yield tr("The hand has no legal play.")
    wording = N_(
        "{title}, if this move too is left to the scripted player: {figure} ({basis})."
        if moves
        else "{title}: {figure} ({basis})."
    )
    for row in () if is_solved else (*result.rows_of("win_rate"), *result.rows_of("payment")):
        yield tr(wording, title=tr(TITLES[row.metric]), figure=row, basis=basis_text(row))


def _plays_needed(result: HandResult) -> Iterator[str]:
    split, free = result.rows_of("split"), result.find("fewest_plays_bombs_free", None, "exact")
    if not split:
        yield tr("No split into plays was found.")
    elif free and result.rows_of("bombs"):
        wording = N_("Fewest plays to shed it: {free} if bombs are free, or {count} if each bomb is a play.")
        yield tr(wording, free=free, count=len(split))
    else:
        yield tr("Fewest plays to shed it: {count}.", count=len(split))
    kinds = [row.more["kind"] for row in result.rows_of("arrangement") if row.more["rank"]]
    if bombs := sum(kind in BOMB_KINDS for kind in kinds):
        wording = N_("Bombs in the planner's arrangement: {bombs}. Other plays: {others}.")
        yield tr(wording, bombs=bombs, others=len(kinds) - bombs)
    if not result.rows_of("bombs"):
        yield tr("It has no bomb.")


def _lists_of_plays(result: HandResult, *, brief: bool = False) -> Iterator[ReportTable]:
    """A terminal gets the shortest split only for want of an arrangement."""
    is_left_out = {
        "split": brief and result.rows_of("arrangement"),
        "legal_plays": len(result.moves) >= len(result.rows_of("legal_plays")),
    }
    for metric in ("arrangement", "bombs", "split", "legal_plays"):
        rows = [] if is_left_out.get(metric) else result.rows_of(metric)
        if brief and metric == "legal_plays" and len(rows) > _BRIEF_LINES:
            yield _by_kind(rows, result.titles)
        else:
            note = _SPLIT_NOTE if metric == "split" and result.rows_of("bombs") else ""
            yield ReportTable(TITLES[metric], ["Move"], ([result.play(row)] for row in rows), note)


def _by_kind(rows: Sequence[ResultRow], titles: Titles) -> ReportTable:
    """Shorten a long list of plays for a terminal, to the ranks that each kind can have."""
    ranks: dict[str, dict[str, None]] = {}
    sizes = Counter(kind for kind, _ in {(row.more["kind"], row.estimate) for row in rows})
    for row in rows:
        size = f"×{row.estimate:.0f}" if row.more["kind"] == "bomb" or sizes[row.more["kind"]] > 1 else ""
        ranks.setdefault(row.more["kind"], {})[tr(row.more["rank"]) + size] = None
    lines = [[titles.of_kind(kind), Verbatim(" ".join(found))] for kind, found in ranks.items()]
    note = tr("All {count} moves, with their cards, are in --format markdown.", count=len(rows))
    return ReportTable(TITLES["legal_plays"], ["Kind of play", "Ranks"], lines, note)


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
    title = tr(wording, share=value_text(most), measure=result.measure(most))
    series = {TITLES[metric] if metrics[1:] else "": result.rows_of(metric) for metric in metrics}
    return _plot(title, list(map(result.measure, result.rows_of(metrics[0]))), series)


def _moves_table(result: HandResult) -> ReportTable:
    metrics, moves = [m for m in ("win_rate", "payment") if result.rows_of(f"move_{m}")], result.moves
    if "line" in result.run:
        lines = ((result.play(row), row) for row in moves)
        return ReportTable(TITLES["move_value"], ["Move", Heading("value", TITLES["payment"])], lines)
    chances = ((result.play(row), *(result.find(f"move_{m}", row.key) for m in metrics)) for row in moves)
    columns = (Heading(metric, TITLES[metric]) for metric in metrics)
    return ReportTable(TITLES["move_win_rate"], ["Move", *columns], chances, bases_text(moves[:1]))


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
    result, run, most = HandResult.of(estimates), estimates.run, document.MOST_FINDINGS
    of_play, needed, moves = (
        list(_findings_of_play(result)),
        list(_plays_needed(result)),
        _moves_table(result),
    )
    compared = list(_against_other_hands(result))
    notes = (
        [_PLAYED_OUT, HOW_TO_READ] if "line" not in run and result.measured("win_rate", "move_win") else []
    )
    brief = Document(
        titled(variant_text(run["variant"]), tr("The hand of seat {seat}", seat=run["seat"])),
        [paragraph(*_situation(result)), *run["notes"], *notes],
        [moves, *_lists_of_plays(result, brief=True), *(section.details[0] for section in compared)],
        summary=[*of_play, *needed][:most],
        position=Diagram([result.hand_of(run["seat"])]),
    )
    seats, plays = [seat for seat, size in enumerate(run["sizes"]) if size], list(_lists_of_plays(result))
    sections = [
        Section("What is the position?", positions=[Diagram(list(map(result.hand_of, seats)))]),
        *([Section("Which move is best?", tables=[moves])] if result.moves else []),
        Section("How does the hand split into plays?", [*of_play[most:], *needed], details=plays),
        *compared,
    ]
    plots = {"move_win_rate": partial(_moves_plot, result)} if result.moves else {}
    lead = (
        None
        if "line" in run
        else next(iter([*plots, *(name for section in compared for name in section.plots)]), None)
    )
    whole = replace(brief, tables=[], sections=sections)
    return Page(whole, brief, [_PLAYED_OUT, *simulation.METHOD], lead=lead, other_plots=plots)
