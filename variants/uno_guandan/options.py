"""UNO-Guandan's options."""

from typing import Literal

from pydantic import Field

from variants.guandan.options import GuandanOptions
from variants.uno_guandan.card_checks import check_table
from variants.uno_guandan.card_rows import PAPER_ROWS, Ban, CardRow
from variants.values import Values

_COPIES = ("bans_per_colour", "green_bans", "reverses_per_colour", "palettes")


class UnoOptions(GuandanOptions):
    built_in = {**GuandanOptions.built_in, "cards": PAPER_ROWS}  # noqa: RUF012
    spellings = {f"cards.{row}.copies": option for row, option in zip(PAPER_ROWS, _COPIES, strict=True)}  # noqa: RUF012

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
    function_cards_shown: bool = Field(
        default=False, description="Function cards are held face up, so that nothing can bluff"
    )
    # The paper's rows are here only if they are changed, and their copies are always in the options above.
    cards: tuple[tuple[str, CardRow], ...] = Field(
        default=(), description="The function cards. Each has a row, whose keys are options too"
    )

    def card_rows(self) -> dict[str, CardRow]:
        """Return every row by name: first the paper's four, even with no copies, and then any others."""
        return self.rows("cards")

    def deck_size(self) -> int:
        rows = self.card_rows().values()
        return super().deck_size() + sum(row.copies * max(1, len(row.colours)) for row in rows)

    def values(self, name: str) -> Values:
        values = super().values(name)
        return Ban({**values.schema, "kinds": self.kind_names()}) if isinstance(values, Ban) else values

    def check(self) -> None:
        super().check()
        check_table(self.card_rows(), carrier_demands=self.demand == "carrier_suit")
