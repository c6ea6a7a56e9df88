"""UNO-Guandan as a variant, and its preset."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sim.cards import BAN, FUNCTION, GREEN, RED, SUITS, function_counts, is_reverse
from sim.compiled import Kernel
from sim.dealer import Dealer
from sim.errors import InputError
from sim.hands import function_columns
from sim.ledger import Ledger, metric_fields
from sim.minds import BANS, PALETTES, REVERSES
from sim.notation import COLOUR_NAMES, base_cards
from sim.players import Player
from sim.records import columns
from sim.shapes import NOTHING
from sim.suiting import Typed
from sim.survey import Survey
from sim.typed import listed, match_name, whole_number
from sim.weights import settings
from variants.actions import Play, action_of
from variants.base import Hand, ToBeat
from variants.guandan.variant import Guandan
from variants.position import Laid, Position
from variants.uno_guandan import colours, looking, moves, rows, transcript
from variants.uno_guandan.engine import Sitting, play_rounds
from variants.uno_guandan.options import UnoOptions
from variants.uno_guandan.players.bans import padding_of
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.round import whole_hand
from variants.view import View

_IN_CHINESE = dict(zip("黑红黄蓝", COLOUR_NAMES, strict=False))


class UnoGuandan(Guandan[UnoOptions]):
    weights = Weights
    _add_event = staticmethod(transcript.add_event)
    _not_in_positions = ("wild_rank", "stock")

    def legal_plays(
        self,
        hand: Hand,
        to_beat: ToBeat | Hand | None = None,
        *,
        banned: str | Iterable[str] | Mapping[str, int] = (),
        demand: str | None = None,
    ) -> list[Play]:
        """One play for each kind, rank, size and attachment, under bans and a demand named by colour."""
        cards, top = self._read_turn(hand, to_beat)
        functions = function_counts(Counter(cards))
        bans, demanded = self._read_bans(banned), _demanded(demand)
        limits = moves.Limits(sum(1 << colour for colour in bans), demanded)
        whole = moves.Hand(base_cards(cards), functions)
        return self._listed(
            looking.list_moves, whole, top, limits, self._terms(), self.options.game_rules().uno
        )

    def _read_bans(self, banned: str | Iterable[str] | Mapping[str, int]) -> dict[int, int]:
        """The turns left, by colour: `red`, `red:2` or `{"red": 2}`. A ban is new unless that is said."""
        texts = (
            [f"{colour}:{turns}" for colour, turns in banned.items()]
            if isinstance(banned, Mapping)
            else banned
        )
        named = (name.partition(":") for text in listed(texts) for name in text.split())
        most = self.options.ban_turns
        bans: dict[int, int] = {}
        for name, _, turns in named:
            colour, left = _colour(name, RED), whole_number("The turns left of a ban", turns or most, 1, most)
            if bans.setdefault(colour, left) != left:
                raise InputError(f"The ban of {name} is given twice, with different turns left.")
        return bans

    def deal_surveys(self) -> list[Survey]:
        rules, metrics = self.options.game_rules(), colours.colour_metrics()
        by_colour = Survey(colours.measure_colours, rules, Dealer, colours.Row, metrics, 15_000)
        return [*super().deal_surveys(), by_colour]

    def playing(self, players: Sequence[Player], matches: bool) -> Survey:
        plain, c, at = super().playing(players, matches), columns(rows.Row), columns(Sitting)
        return replace(
            plain,
            kernel=play_rounds,
            rules=self.options.game_rules(),
            workspace=Sitting,
            row=rows.Row,
            metrics=self._play_metrics(c.plain, players, matches) + rows.function_metrics(c),
            settings=settings(Guandan.weights, at.plain.weights, players)
            | settings(Weights, at.weights, players),
            chunk=max(1, plain.chunk // 2),
        )

    def ledger(self) -> Ledger:
        plain, functions = super().ledger(), function_columns()
        prized = [*(f"{colour}_bans" for colour in COLOUR_NAMES[RED:]), "reverse_cards", "palette_cards"]
        return Ledger(
            plain.sides,
            {**plain.fields, **metric_fields(rows.function_metrics(columns(rows.Row)))},
            {**plain.hand_columns, **functions},
            {**plain.prized, **dict.fromkeys(prized, "function cards")},
            {**plain.notable, "ban_cards": "Bans", "reverse_cards": "Reverses", "palette_cards": "Palettes"},
            plain.slow,
        )

    def forbiddable(self) -> int:
        o = self.options
        held = {BANS: o.bans_per_colour + o.green_bans, REVERSES: o.reverses_per_colour, PALETTES: o.palettes}
        return super().forbiddable() | sum(thing for thing, copies in held.items() if copies)

    def _function_cards(self) -> dict[int, int]:
        return self.options.function_cards()

    def look_kernel(self) -> Kernel:
        return looking.look

    def _plain_part(self, record: Any) -> Any:
        return record.plain

    def arrangement(self, workspace: Any, seat: int) -> list[Play]:
        hand = whole_hand(workspace.plain.state, workspace.extras, seat)
        workspace.plain.brains[seat].planner.outlook.padding = padding_of(hand, workspace.extras.public)
        return super().arrangement(workspace, seat)

    def suit_note(self, typed: Typed) -> str | None:
        note = super().suit_note(typed)
        return (
            note and "Cards without suits are given colours, as far as can be with no wild or straight flush."
        )

    def position_notes(self, position: Position, laid: Laid) -> list[str]:
        note = "Moves are those after any bans before this turn. Say which colours are banned with --banned."
        return [*super().position_notes(position, laid), note]

    def situate(self, setup: Any, position: Position, laid: Laid) -> None:
        super().situate(setup, position, laid)
        for colour, turns in self._read_bans(position.banned).items():
            setup.ban_turns[colour] = turns
        setup.demanded = _demanded(position.demand)
        if any(BAN + RED <= card - FUNCTION <= BAN + GREEN for card in laid.on_table):
            raise InputError("A ban is no part of the play to beat. Give its colour as banned.")
        if any(map(is_reverse, laid.on_table)) and not setup.demanded:
            raise InputError("With a reverse on the table, give its demand too, and the direction of play.")
        if setup.demanded and laid.top.kind == NOTHING:
            raise InputError("A demand comes with a play to beat.")
        for seat, (hand, size) in enumerate(zip(laid.hands, laid.sizes, strict=True)):
            if (
                len(hand.cards) == size > 0
                and min(hand.cards) >= FUNCTION
                and self.options.going_out != "all_cards"
            ):
                raise InputError(f"Seat {seat} has only function cards, so it is out.")

    def objection(self, view: View, play: Play) -> str | None:
        rules = self.options.game_rules().uno
        shown = moves.colours_shown(
            moves.move_in(action_of(replace(play, kind=self.kind_names[0], rank="2"), self.kind_names)), rules
        )
        colours = [COLOUR_NAMES[colour] for colour in range(SUITS) if shown >> colour & 1]
        if banned := [colour for colour in colours if colour in view.banned]:
            return f"The play shows {banned[0]}, which is banned."
        if view.demand and view.demand not in colours:
            return f"The play must show {view.demand}, which a reverse demands."
        if (play.reverse or play.palette) and rules.singles_only and play.size > 1:
            return "A reverse or the palette may be attached only to a single."
        if play.reverse and play.demand not in (
            colours if rules.carrier_demands else [play.reverse.split("_")[1].lower()]
        ):
            return f"{play.reverse} cannot demand {play.demand} on this play."
        return None


def _colour(name: str, first: int) -> int:
    return COLOUR_NAMES.index(
        match_name("colour", _IN_CHINESE.get(name.removesuffix("色"), name), COLOUR_NAMES[first:SUITS])
    )


def _demanded(name: str | None) -> int:
    return 1 << _colour(name, 0) if name else 0


PRESETS = [("Guandan with the paper's twelve UNO cards", UnoGuandan("uno-guandan", UnoOptions()))]
