"""The schemas of the games."""

import pytest

from tests.support import GAMES
from variants import load


@pytest.mark.parametrize("game", GAMES)
def test_no_two_columns_share_a_name(game):
    schema = load(game).schema()
    declared = [*schema.hand_columns, *schema.round_columns]
    assert [column.name for column in declared if schema.columns[column.name] is not column] == []


@pytest.mark.parametrize("game", GAMES)
def test_a_metric_is_read_through_the_columns_of_the_same_numbers(game):
    schema = load(game).schema()
    assert [column.name for column in schema.ratio_of("turns")] == ["turns", "one"]
    assert [column.name for column in schema.ratio_of("repeat_win_rate")] == ["repeated", "rematch"]
