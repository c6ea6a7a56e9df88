"""The tables of the studies of turns."""

from collections.abc import Mapping
from typing import NamedTuple

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.paper import formulas
from experiments.paper.choices import CHOSEN, GAIN, OTHER
from experiments.paper.claims import ban_formula_at
from experiments.paper.restrictions import COLOUR, HAND_SIZES, KIND, RESTRICTED, UNABLE
from experiments.render.document import Cell, Table, TableColumn, Term, plain_columns
from experiments.render.i18n import Verbatim, paragraph, player_text, titled, translate
from experiments.render.numbers import samples_text
from experiments.reports.paper.result import MEANINGS, RANGE, Across, PaperResult, with_range

SHARES = {UNABLE: N_("Unable"), RESTRICTED: N_("Restricted")}
FORMULA_STEP = N_("Table 2: one card drawn blind is not yellow")
DEALT_STEP = N_("A dealt hand has no yellow single")
# The steps from Table 2 to real play that are plotted, and those that only the table has.
STEPS = {
    "every_single": N_("If every single carried a yellow reverse, with bans lifted"),
    "with_bans": N_("The same turns, with the bans that were running"),
    "in_play": N_("Real yellow reverses, as the players time them"),
}
_OTHER_STEPS = {
    "no_ban": N_("If every single carried one, on the turns with no ban running"),
    "unlocked": N_("Real yellow reverses, when yellow is not also banned"),
}
_ANY = {"reverse": N_("Any reverse on any play"), "ban": N_("Any turn under bans")}
COMPOUND = {
    "stopped_by_demand": N_("The reverse's demand alone would stop the player"),
    "stopped_by_bans": N_("The bans alone would"),
    "stopped_by_both": N_("Together they do"),
    "stopped_only_by_both": N_("Together they do, and neither would alone"),
}


class Effect(NamedTuple):
    choice: str
    key: str | None
    label: str

    def figure(self, result: PaperResult, which: str = GAIN) -> Across:
        return result.across("choices", self.choice + which, self.key)


ANSWER = Effect("answer", None, N_("Answering a reverse, rather than yielding"))
INTACT = Effect("answer", "intact", N_("Answering with the hand left whole, rather than yielding"))
BREAKING_UP = Effect("answer", "breaking_up", N_("Breaking up the hand to answer, rather than yielding"))
YIELDING = Effect("yield", None, N_("Yielding by choice, rather than making the cheapest answer"))
LATE_BAN = Effect("endgame_ban", None, N_("A ban on an opponent with five cards or fewer"))
LATE_REVERSE = Effect("endgame_reverse", None, N_("A reverse while an opponent has five cards or fewer"))
LATE_ANSWER = Effect("answer", "endgame", N_("Answering a reverse with five cards or fewer"))
YIELD_EFFECTS, ENDGAME_EFFECTS = (
    (ANSWER, INTACT, BREAKING_UP, YIELDING),
    (LATE_BAN, LATE_REVERSE, LATE_ANSWER),
)
BOTH_WAYS = N_(
    "Each game is played on twice from the same position, with the same hidden cards, so a gain is an effect "
    "of the choice. The other way to a ban or a reverse is to use none from then on. Only turns before "
    "anyone is out count."
)


def formula_for(result: PaperResult, kind: str = KIND) -> Across:
    """Return Table 2's figure for a kind of play, in the colour that is followed."""
    return Across(
        [result.paper.find("draw_lacks_colour", f"{formulas.KIND_SIZES[kind]}/{COLOUR}", "formula")]
    )


def dealt_lacking(result: PaperResult) -> Across:
    return Across([result.colours.find("no_play_with_colour", f"{KIND}/{COLOUR}")])


def ban_formula_for(result: PaperResult, rounds: int) -> ResultRow:
    (pace,) = result.by_ban_turns[formulas.BAN_TURNS[-1]].rows_of("cards_per_turn")
    return ban_formula_at(pace, COLOUR, rounds)


def ban_risk(result: PaperResult, share: str, rounds: int = formulas.FORMULA_TURNS) -> Across:
    """Return one player's risk in the first rounds of a long ban."""
    return result.across(f"bans {formulas.BAN_TURNS[-1]}", f"player_{share}", f"{rounds}/{COLOUR}")


def shares(result: PaperResult, step: str, key: str | None = None) -> list[Across]:
    """Return the shares unable and restricted."""
    return [result.across("turns", f"{step}_{share}", key) for share in SHARES]


def _share_columns() -> list[TableColumn]:
    return [column for name, heading in SHARES.items() for column in with_range(name, heading)]


def _cells(figures: list[Across]) -> list[Cell]:
    return [cell for figure in figures for cell in figure.cells]


def chain(result: PaperResult) -> Table:
    lines: list[list[Cell]] = [
        [FORMULA_STEP, formula_for(result).main, None, None, None],
        [DEALT_STEP, dealt_lacking(result).main, None, None, None],
        *([label, *_cells(shares(result, step))] for step, label in (STEPS | _OTHER_STEPS).items()),
    ]
    notes = [
        MEANINGS,
        N_(
            "The lines with 'if' ask of the player who moves next after any single whether it could have "
            "met a demand for yellow. A real reverse would fall on the other opponent. Bombs and the "
            "palette count as answers."
        ),
        paragraph(result.samples_note("turns"), samples_text(result.colours)),
    ]
    columns = [*plain_columns(N_("Question")), *_share_columns()]
    return Table(N_("From Table 2 to real play: a single under a yellow reverse"), columns, lines, notes)


def by_hand_size(result: PaperResult) -> Table:
    labels = {"in_play": N_("Real reverses"), "every_single": N_("If every single carried one")}
    lines: list[list[Cell]] = [
        [label, Verbatim(band), *_cells(shares(result, step, band))]
        for step, label in labels.items()
        for band in HAND_SIZES
    ]
    columns = [*plain_columns(N_("Question"), N_("Base cards in hand")), *_share_columns()]
    notes = [MEANINGS, paragraph(result.samples_note("turns"), RANGE)]
    return Table(N_("A single under a yellow reverse, by the size of the hand"), columns, lines, notes)


def table_2_corrected(result: PaperResult) -> Table:
    found = {kind: shares(result, "reverse", f"{kind}/{COLOUR}") for kind in formulas.KIND_SIZES}
    lines: list[list[Cell]] = [
        [Term(kind), formula_for(result, kind).main, *_cells(figures)]
        for kind, figures in found.items()
        if figures[0].main
    ]
    columns = [*plain_columns(N_("On the table")), TableColumn("formula", "(1 − p)^k"), *_share_columns()]
    notes = [MEANINGS, result.samples_note("turns")]
    return Table(
        N_("Table 2. The risk under a yellow reverse in simulated play (corrected)"), columns, lines, notes
    )


def ban_by_round(result: PaperResult) -> Table:
    study = f"bans {formulas.BAN_TURNS[-1]}"
    lines: list[list[Cell]] = [
        [
            rounds,
            ban_formula_for(result, rounds),
            *_cells([ban_risk(result, share, rounds) for share in SHARES]),
        ]
        for rounds in range(1, formulas.FORMULA_TURNS + 1)
    ]
    columns = [*plain_columns(N_("Rounds"), N_("Formula")), *_share_columns()]
    notes = [
        N_(
            "A ban lasts 16 turns here, and a round is four of them. Each player with a turn under the ban "
            "is one case. It is unable if it had no legal play at least once, and restricted if lifting "
            "this ban would then have given it one. The formula takes n from the planner's play."
        ),
        result.samples_note(study),
    ]
    return Table(N_("One player's risk under a yellow ban, round by round"), columns, lines, notes)


def _by_player(result: PaperResult, labels: Mapping[str, str], title: str, note: str) -> Table:
    lines: list[list[Cell]] = [
        [label, *result.across("turns", metric).rows] for metric, label in labels.items()
    ]
    columns = [
        *plain_columns(N_("Question")),
        *(TableColumn(player, player_text(player)) for player in result.players),
    ]
    return Table(title, columns, lines, [note, result.samples_note("turns")])


def compound(result: PaperResult) -> Table:
    note = N_(
        "Shares are of the turns under both a demand and a ban on which the player would otherwise have had "
        "a play. Every line is about the same turns."
    )
    return _by_player(result, COMPOUND, N_("A reverse and a ban together"), note)


def turns_by_player(result: PaperResult) -> Table:
    labels = {
        f"{step}_{share}": titled(translate(label), translate(share))
        for step, label in (STEPS | _OTHER_STEPS | _ANY).items()
        for share in SHARES
    }
    labels |= {
        "locked": N_("Real yellow reverses on a single that are a lock"),
        "locked_of_restricted": N_("Locks, among those reverses that restrict"),
        "reverse_declined": N_("Turns under a reverse on which the player could answer but yields"),
    }
    return _by_player(result, labels, N_("Each player's figures under reverses and bans"), MEANINGS)


def effects(result: PaperResult) -> Table:
    lines: list[list[Cell]] = [
        [effect.label, player_text(str(gain.players)), gain.trials, chosen, other, gain]
        for effect in (*YIELD_EFFECTS, *ENDGAME_EFFECTS)
        for chosen, other, gain in zip(
            *(effect.figure(result, end).rows for end in (CHOSEN, OTHER, GAIN)), strict=True
        )
        if gain
    ]
    columns = plain_columns(
        N_("Choice"),
        N_("Players"),
        N_("Positions"),
        N_("Wins as played"),
        N_("Wins the other way"),
        N_("Gain"),
    )
    return Table(N_("What each choice is worth"), columns, lines, [BOTH_WAYS, result.samples_note("choices")])


def kinds_by_side(result: PaperResult) -> tuple[list[str], list[str]]:
    """Return the kinds of play whose share unable is clearly above Table 2's figure, and clearly below."""
    above, below = [], []
    for kind in formulas.KIND_SIZES:
        row, formula = shares(result, "reverse", f"{kind}/{COLOUR}")[0].main, formula_for(result, kind).main
        if row and formula and row.low is not None and row.high is not None:
            if row.low > formula.estimate:
                above.append(kind)
            elif row.high < formula.estimate:
                below.append(kind)
    return above, below
