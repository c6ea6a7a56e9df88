"""UNO-Guandan's options."""

from typing import Literal

from pydantic import Field

from sim.cards import BAN, FUNCTION, GREEN, JOKER_CARDS, ONE_DECK, PALETTE, RED, REVERSE, function_counts
from variants.guandan.options import GuandanOptions
from variants.uno_guandan.rules.params import UnoGameRules, UnoRules


class UnoOptions(GuandanOptions):
    bans_per_colour: int = Field(
        default=2, ge=0, le=4, description="Bans (禁止牌) in each of red, yellow and blue"
    )
    green_bans: int = Field(default=2, ge=0, le=4, description="Green bans, which restrict nobody")
    reverses_per_colour: int = Field(
        default=1, ge=0, le=4, description="Reverses (反转牌) in each of the three colours"
    )
    palettes: int = Field(default=1, ge=0, le=4, description="Palettes (调色盘)")
    ban_turns: int = Field(
        default=4, ge=1, le=16, description="Turns that a ban lasts. The paper says both 4 and 16"
    )
    ban_timing: Literal["any_time", "after_own_turn"] = Field(
        default="any_time",
        description="Who may ban before a turn: every seat still in, or the one that just moved",
    )
    yield_when: Literal["blocked", "any_pass"] = Field(
        default="blocked",
        description="Under a ban, a seat yields (让) when the ban blocks it, or whenever it does not play",
    )
    bundle: Literal["any_play", "single"] = Field(
        default="any_play", description="What a reverse or the palette may be attached to"
    )
    demand: Literal["reverse_colour", "carrier_suit"] = Field(
        default="reverse_colour",
        description="A reverse demands its own colour, or any colour that its play shows",
    )
    palette_makes_flush: bool = Field(default=True, description="A painted suit counts for straight flushes")
    joker_colours: Literal["red_black", "none"] = Field(
        default="red_black", description="Big jokers are red and small ones black, or jokers have no colour"
    )
    going_out: Literal["base_cards", "all_cards"] = Field(
        default="base_cards",
        description="What a seat must shed to be out. Function cards are discarded one a turn",
    )

    def function_cards(self) -> dict[int, int]:
        """Copies of each function card."""
        copies = {BAN + GREEN: self.green_bans, PALETTE: self.palettes}
        for colour in range(RED, GREEN):
            copies |= {BAN + colour: self.bans_per_colour, REVERSE + colour: self.reverses_per_colour}
        return {FUNCTION + number: count for number, count in copies.items()}

    def game_rules(self) -> UnoGameRules:
        uno = UnoRules(
            ban_turns=self.ban_turns,
            ban_any_time=self.ban_timing == "any_time",
            any_pass_yields=self.yield_when == "any_pass",
            singles_only=self.bundle == "single",
            carrier_demands=self.demand == "carrier_suit",
            palette_makes_flush=self.palette_makes_flush,
            coloured=ONE_DECK & ~JOKER_CARDS if self.joker_colours == "none" else ONE_DECK,
            must_shed_all=self.going_out == "all_cards",
        )
        return UnoGameRules(self.guandan_rules(), function_counts(self.function_cards()), uno)
