"""All that the page may ask for. Nothing here is ever taken as a path."""

from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field

from variants import Variant, files
from variants.registry import from_parts

Place = Annotated[int, Field(ge=0)]


class PageRequest(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class RulesRequest(PageRequest):
    """What a variant file holds."""

    base: str
    name: str = ""
    options: dict[str, Any] = {}

    @classmethod
    @lru_cache(16)  # Every frame has its game's rules.
    def of(cls, variant: Variant[Any]) -> Self:
        """Only the changes are given, so that an option that follows another still does."""
        settings, usual = variant.options.settings(), from_parts(variant.preset, "", {}).options
        changes = {name: settings[name] for name in variant.options.changes_since(usual)}
        return cls(base=variant.preset, name=variant.title, options=changes)

    def variant(self) -> Variant[Any]:
        return from_parts(self.base, files.checked_title(self.name.strip()), self.options)


class StartRequest(PageRequest):
    """A game to play, or to watch if every seat has a player."""

    rules: RulesRequest
    players: list[str | None]  # by seat, with None for the person
    match: bool = False
    seed: str = ""  # as it is typed; by default a random one
    number: str = "0"


class IdRequest(PageRequest):
    """About an open game, or a job."""

    id: str


class TurnRequest(IdRequest):
    at: int  # the table's version as the page last saw it, so that nothing is done twice


class HintRequest(IdRequest):
    number: Place = 0  # among those of this turn. After the last they begin again


class MoveRequest(TurnRequest):
    cards: Annotated[list[Annotated[str, Field(max_length=40)]], Field(max_length=60)]
    choice: Place | None = None  # among the readings of the cards


class ViewRequest(IdRequest):
    """A moment of a game that is watched. A game that is being played ignores all but the id."""

    stop: Place = 0
    seat: Place = 0
    seating: Place = 0
    open: bool = True  # whether every hand is shown


class CompareRequest(PageRequest):
    rules: RulesRequest
    games: Annotated[int, Field(ge=100, le=1_000_000)]
