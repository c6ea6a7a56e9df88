"""The pack of UNO-Guandan: Guandan's, then the function cards."""

from sim.bits import count_at
from sim.cards import FUNCTION, PALETTE
from sim.compiled import rule
from sim.dealer import Dealer, add_card
from variants.guandan import sitting


@rule
def build_pack(dealer: Dealer, functions: int) -> None:
    sitting.build_pack(dealer)
    for number in range(PALETTE + 1):
        for _ in range(count_at(functions, number)):
            add_card(dealer, FUNCTION + number)
