"""The games side by side: their bombs, deals, games and matches, and the ladder of players in each."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from experiments.core.estimates import Estimates, Method, ResultRow
from experiments.core.marks import N_
from experiments.paper.formulas import VARIANT
from experiments.render import style
from experiments.render.document import Heading, Plot, ReportTable, Section
from experiments.render.i18n import (
    listing,
    paragraph,
    pgettext,
    player_text,
    players_text,
    sentence,
    term,
    tr,
    variant_text,
)
from experiments.render.numbers import count_text, samples_text
from experiments.reports.paper.result import PaperResult
from experiments.reports.simulation import RATING_AXIS, ShownMetric
from experiments.simulation.ratings import RATING, SCALE

_GUANDANS = ("guandan", VARIANT)
_BOMBS_DEALT = {
    "natural_bombs": N_("Natural bombs a hand"),
    "table_bombs": N_("Natural bombs at the table"),
    "rank_bombs_with_wilds": N_("Bombs a hand, with wilds"),
    "natural_bombs_by_size": N_("Natural bombs a hand, of {key}"),
    "bomb_of_size": N_("Can form a bomb of {key}, with wilds"),
    "straight_flush_natural": N_("Natural straight flush"),
    "straight_flush_with_wilds": N_("Straight flush, with wilds"),
    "four_jokers": N_("Four jokers"),
}
_BOMBS_PLAYED = {"bombs_played": N_("All bombs"), "bombs_played_by_size": N_("{key}")}
_OPENING_HANDS = {
    "wilds": N_("Wilds a hand"),
    "twos": N_("Natural 2s a hand"),
    "pairs": N_("Natural pairs a hand"),
    "bombs": N_("Natural bombs a hand"),
    "can_form_natural": N_("Holds a natural {key}"),
    "can_form_with_wilds": N_("Can form a {key}, with wilds"),
}
_GAMES = {
    "leader_win_rate": N_("The first leader's side wins"),
    "turns": N_("Turns a game"),
    "plays": N_("Plays a game"),
    "finish": N_("Finish {key}"),
    "bans": N_("Bans a game"),
    "reverses": N_("Reverses a game"),
    "palettes": N_("Palettes a game"),
    "harvests": N_("Harvests a game"),
    "yields": N_("Yields a game"),
    "payment": N_("Points that a loser pays"),
    "spring_rate": N_("Springs"),
    "blocked_rate": N_("Blocked games"),
}
_MATCHES = {
    "match_length": N_("Rounds a match"),
    "tribute": N_("Tribute: {key}"),
    "match_turns": N_("Turns a match"),
    "match_total": N_("The winner's total"),
    "match_tie_rate": N_("Shared wins"),
}
_LADDER_METHOD = N_(
    "Each deal is played in every seating, and intervals are over deals. In Gandengyan the first "
    "player has one seat, and the second has all the others."
)


def _table(title: str, parts: Mapping[str, Estimates], metrics: Mapping[str, str], file: str) -> ReportTable:
    """A game has a column, or two for deals. A distribution gives its mean, and other metrics every key."""
    is_dealt = all(part.run["unit"] == "deals" for part in parts.values())
    methods: list[Method] = ["exact", "simulated"] if is_dealt else ["simulated"]
    sources, lines = [(game, method) for game in parts for method in methods], []
    for metric, wording in metrics.items():
        found = dict.fromkeys(row.key for part in parts.values() for row in part.rows_of(metric))
        axis = next(
            (part.run["metrics"][metric]["axis"] for part in parts.values() if part.rows_of(metric)), ""
        )
        sizes = sorted((key for key in found if key and key.isdigit()), key=int)
        for key in [None] if None in found else dict.fromkeys([*sizes, *found]):
            name = count_text(int(str(key)), "cards") if key in sizes else key and term(pgettext(axis, key))
            lines.append((tr(wording, key=name), *(parts[game].find(metric, key, m) for game, m in sources)))
    columns = []
    for game, method in sources:
        text = listing([variant_text(game), tr(method)]) if is_dealt else variant_text(game)
        columns.append(Heading(f"{game}_exact" if method == "exact" else game, text))
    return ReportTable(title, ["Figure", *columns], lines, samples_text(*parts.values()), file=file)


def _with(parts: Mapping[str, Estimates], metric: str) -> dict[str, Estimates]:
    return {game: part for game, part in parts.items() if metric in part.run["metrics"]}


def side_by_side(result: PaperResult) -> Iterator[ReportTable]:
    yield _table(
        N_("Gandengyan's opening hands"), _with(result.deals, "twos"), _OPENING_HANDS, "opening-hands"
    )
    yield _table(N_("Single games"), result.games, _GAMES, "games")
    yield _table(N_("Whole matches"), result.matches, _MATCHES, "matches")


def _bombs_plot(result: PaperResult) -> Plot:
    deals, games = [result.deals[name] for name in _GUANDANS], [result.games[name] for name in _GUANDANS]
    caption = samples_text(*deals, *games), style.INTERVALS, style.BOUNDS
    figure, panels = style.new_figure(4, 2, *caption, size=(5.8, 3.7))
    shown = (
        (deals, "natural_bombs", N_("Share of hands"), "linear"),
        (deals, "bomb_of_size", N_("Share of hands"), "log"),
        (games, "bombs_played", N_("Share of rounds"), "linear"),
        (games, "bombs_played_by_size", N_("Bombs a round"), "log"),
    )
    for axes, (parts, metric, measure, scale) in zip(panels, shown, strict=True):
        axes.set_yscale(scale)
        found = [row for part in parts for row in part.rows_of(metric, "simulated") if row.key]
        keys = list(dict.fromkeys(str(row.key) for row in found if row.estimate or scale == "log"))
        if scale == "linear":
            keys.sort(key=int)
        for place, (part, shift) in enumerate(zip(parts, style.shifts(2, 0.3), strict=True)):
            rows = style.placed((part.find(metric, key) for key in keys), shift)
            style.draw_points(axes, rows, variant_text(part.run["variant"]), style.mark(place))
            if exact := style.placed((part.find(metric, key, "exact") for key in keys), shift):
                axes.plot(*style.estimates(exact), ms=8, label=None if place else tr("exact"), **style.EXACT)
        about = parts[0].run["metrics"][metric]
        style.label_keys(axes, keys)
        axes.set_xticklabels([term(key).replace(" ", "\n") for key in keys], fontsize=8.5)
        style.label(axes, about["title"], about["axis"], measure, scale=found[0].scale)
        axes.legend(frameon=False, fontsize=9)
    return figure


def natural_bombs(result: PaperResult) -> dict[str, ResultRow | None]:
    """Return the exact mean number of natural bombs in a hand, without function cards and with them."""
    plain, uno = (result.deals[game].find("natural_bombs", None, "exact") for game in _GUANDANS)
    return {"plain": plain, "uno": uno}


def bombs(result: PaperResult) -> Section:
    dealt, played = _with(result.deals, "natural_bombs"), _with(result.games, "bombs_played")
    return Section(
        "How many bombs are there?",
        answer=tr("A hand holds {uno} natural bombs, against {plain} in Guandan.", **natural_bombs(result)),
        plots={"bombs": partial(_bombs_plot, result)},
        details=[
            _table(N_("Bombs dealt"), dealt, _BOMBS_DEALT, "bombs-dealt"),
            _table(N_("Bombs played a game, by size"), played, _BOMBS_PLAYED, "bombs-played"),
        ],
    )


def _ladder_parts(result: PaperResult) -> list[Estimates]:
    return [part for name, part in result.parts.items() if " ladder " in name]


def _by_pair(part: Estimates, metric: str) -> dict[str, ResultRow]:
    """Return the first player's figure in each pair of players."""
    found: dict[str, ResultRow] = {}
    for row in part.rows_of(metric):
        found.setdefault(str(row.players), row)
    return found


def ladder(result: PaperResult) -> ReportTable:
    lines = []
    for part in _ladder_parts(result):
        wins, *payoffs = (_by_pair(part, f"player_{name}") for name in ("win_rate", "levels", "payment"))
        for pair, row in wins.items():
            names, even = map(player_text, pair.split(",")), f"{1 / part.run['seatings']:.0%}"
            lines.append(
                (variant_text(row.variant), *names, row.n, row, even, *(p.get(pair) for p in payoffs))
            )
    figures = [
        Heading("win_rate", "Wins", "The share of games that the player wins."),
        Heading("even", "Even", "What that would be between equals."),
        Heading("levels", "Levels", "Levels won a round, less those lost."),
        Heading("payment", "Points", "Points won a game, less those paid."),
    ]
    title, note = N_("The ladder of players"), paragraph(_LADDER_METHOD, tr("Seed {seed}.", seed=result.seed))
    return ReportTable(title, ["Game", "Player", "Against", "Deals", *figures], lines, note, file="ladder")


def _rated(result: PaperResult) -> list[Estimates]:
    return [part for part in _ladder_parts(result) if part.rows_of(RATING)]


def ratings(result: PaperResult) -> ReportTable:
    rows = (row for part in _rated(result) for row in part.rows_of(RATING))
    lines = ((variant_text(row.variant), player_text(str(row.key)), row, row.n) for row in rows)
    notes = paragraph(SCALE, _LADDER_METHOD, tr("Seed {seed}.", seed=result.seed))
    return ReportTable("Ratings", ["Game", "Player", "Rating", "Deals"], lines, notes, file="ratings")


def _ladder_figure(
    result: PaperResult, panels: int, first: str, height: float
) -> tuple[Plot, list[style.Panel]]:
    caption = first, N_("The number of deals is in brackets."), tr("Seed {seed}.", seed=result.seed)
    return style.new_figure(panels, 2, *caption, style.INTERVALS, size=(6.6, height))


def _ratings_plot(result: PaperResult) -> Plot:
    figure, panels = _ladder_figure(result, len(_rated(result)), SCALE, 3.2)
    for axes, part in zip(panels, _rated(result), strict=True):
        rows, finding = part.rows_of(RATING), ShownMetric(part, RATING).finding(is_title=True)
        names = [f"{player_text(str(row.key))} ({row.n:,})" for row in rows]
        title = paragraph(sentence(variant_text(part.run["variant"])), finding)
        style.dot_plot(axes, title, RATING_AXIS, names, {"": rows})
    return figure


def _pairs_plot(result: PaperResult) -> Plot:
    games = dict.fromkeys(part.run["variant"] for part in _ladder_parts(result))
    figure, panels = _ladder_figure(result, len(games), _LADDER_METHOD, 6.6)
    for axes, game in zip(panels, games, strict=True):
        parts = [part for part in _ladder_parts(result) if part.run["variant"] == game]
        metric, even = "player_win_rate", 1 / parts[0].run["seatings"]
        measure = N_("The first player's wins (dashed: even)")
        if "player_payment" in parts[0].run["metrics"]:
            metric, even, measure = "player_payment", 0, N_("The first player's points a game (dashed: even)")
        rows = [row for part in parts for row in _by_pair(part, metric).values()]
        names = [f"{players_text(str(row.players))} ({row.n:,})" for row in rows]
        style.dot_plot(axes, variant_text(game), measure, names, {"": rows})
        axes.axvline(even, **style.EVEN)
    return figure


def ladder_plots(result: PaperResult) -> dict[str, Callable[[PaperResult], Plot]]:
    """A stored result may have pairs but no ratings."""
    return (
        {"ladder": _ratings_plot, "ladder-pairs": _pairs_plot} if _rated(result) else {"ladder": _pairs_plot}
    )
