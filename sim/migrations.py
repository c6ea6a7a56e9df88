"""Brings stored files up to date as they are read, so that no other module knows an older format.

Each function takes what a file holds and returns it as this release would have written it. A step must
leave a current file as it is. This module works on plain data and imports nothing of cardlab, so that a
reader in any package can call it. `tests/stored/` has real files of every release, which the tests open.
"""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Arrays = dict[str, NDArray[Any]]
PresetOptions = Mapping[str, Mapping[str, Any]]  # the options of each preset, as a record holds them

_SURELY_MANY = 500  # units that differ, which is five times as many as get the sign test
# The titles of metrics that were reworded for any number of decks. Only today's have translations.
_TITLES = {
    "A hand holds all four jokers": "A hand holds all the jokers",
    "A hand holds both big jokers": "A hand holds all the big jokers",
    "A team holds both big jokers": "A team holds all the big jokers",
}


def result(stored: Json, presets: PresetOptions) -> Json:
    """Migrate a result: its `run` and its `rows`."""
    run = _with_incomparable(_with_new_options(stored["run"], presets))
    return stored | {"run": json.loads(json.dumps(run), object_hook=_with_new_title)}


def checkpoint(stored: Json, presets: PresetOptions, names: Sequence[tuple[str, str]]) -> Json:
    """Migrate a checkpoint. `names` has the part and name of each task of the run that reads it."""
    identity = _with_same_players(_with_new_options(stored["identity"], presets), _has_changed_players)
    tasks = [_with_differing(task) for task in _with_names(stored["tasks"], identity, names)]
    if stored["format"] == 1 and _had_another_meaning(identity):
        tasks = [task | {"name": "unknown"} for task in tasks]  # No task has this name, so they start afresh.
    return stored | {"identity": identity, "tasks": tasks}


def training_checkpoint(about: Json, arrays: Arrays, presets: PresetOptions) -> tuple[Json, Arrays]:
    """Migrate a training's checkpoint. Its networks go on learning, but format 1's optimizer starts anew."""
    identity = _with_same_players(_with_new_options(about["identity"], presets), lambda *_: False)
    arrays = {
        name: network(array, about["format"]) if re.match("snapshot|state parameters", name) else array
        for name, array in arrays.items()
        if about["format"] > 1 or ":" not in name
    }
    return about | {"identity": identity}, arrays


def network(parameters: NDArray[Any], stored_format: int) -> NDArray[Any]:
    """Migrate a trained player's parameters.

    Format 1 had 640 inputs, none for the rules, and no screen. Zeros in their place change no move.
    """
    if stored_format > 1:
        return parameters
    widened = np.insert(parameters.reshape(2, -1), [640 * 64] * (128 + 64) * 64, 0, axis=1)
    return np.pad(widened.ravel(), (0, (768 + 64 + 2) * 32))


def transcript(events: Sequence[Json], painters: Collection[str]) -> Iterator[Json]:
    """Migrate a transcript's events. `painters` are the names of its variant's cards that paint.

    Where the palette has colours, earlier releases did not say which was attached. It is taken to be the
    first that the seat was dealt and has not used.
    """
    unused: dict[int, list[str]] = {}
    palettes = [card for card in painters if card.startswith("PALETTE_")]
    for event in events:
        match event:
            case {"event": "deal", "hands": list(hands)} if all(isinstance(hand, list) for hand in hands):
                unused = {
                    seat: [c for c in map(str, hand) if c in palettes] for seat, hand in enumerate(hands)
                }
            case {"event": "play", "seat": int(seat), "palette": _} if unused.get(seat):
                attached, reverse = event.get("attached", []), event.get("reverse")
                if isinstance(attached, list) and all(str(c) not in painters for c in (*attached, reverse)):
                    event = event | {"attached": [unused[seat].pop(0), *attached]}
        yield event


def _with_new_options(record: Any, presets: PresetOptions) -> Any:
    """Give each variant in a record its preset's value of any option that the game has gained since."""
    if isinstance(record, list):
        return [_with_new_options(item, presets) for item in record]
    if not isinstance(record, dict):
        return record
    record = {name: _with_new_options(value, presets) for name, value in record.items()}
    base, options = record.get("base"), record.get("options")
    if isinstance(base, str) and isinstance(options, dict) and base in presets:
        record["options"] = {**presets[base], **options}
    return _with_same_deals(record)


def _with_new_title(record: Json) -> Json:
    title = record.get("title")
    return record | {"title": _TITLES[title]} if isinstance(title, str) and title in _TITLES else record


def _with_same_deals(record: Json) -> Json:
    """Earlier releases called variants `paired` if they shared a deck, whatever the seats and hand sizes."""
    match record.get("variants"):
        case [{"paired": _, "options": first}, *_] as variants:
            for variant in variants:
                dealing = ("seats", "hand_size", "dealer_extra")
                variant["paired"] &= all(variant["options"].get(name) == first.get(name) for name in dealing)
    return record


def _with_same_players(identity: Json, has_changed: Callable[[Json, str], bool]) -> Any:
    """Raise the players' version to 5 for each variant whose players in this run play as they did."""
    text = json.dumps(identity)

    def raised(record: Json) -> Json:
        is_older = record.get("players_version") in (1, 2) and "options" in record
        return record | {"players_version": 5} if is_older and not has_changed(record, text) else record

    return json.loads(text, object_hook=raised)


def _has_changed_players(variant: Json, identity: str) -> bool:
    """Search and the networks have changed, and so has the planner where it can have very many moves."""
    options = variant["options"]
    longest_hand = options["hand_size"] + options["dealer_extra"] if "dealer_extra" in options else 0
    has_long_lists = options.get("cards") or longest_hand > 5 or options.get("draw", "refill") != "refill"
    return bool(re.search(r"search|learned|\.npz" + (r"|planner|\.py" if has_long_lists else ""), identity))


def _with_incomparable(run: Json) -> Json:
    """The first release's comparisons did not list the measures that mean something else in each variant.

    The next still compared one-sided finishes across numbers of seats and sorts of spring.
    """
    if isinstance(run.get("parts"), list):
        return run | {"parts": [_with_incomparable(part) for part in run["parts"]]}
    if run.get("command") not in ("compare", "sweep"):
        return run

    def game_of(about: Json) -> str:
        return re.sub(r"^(?:uno-)?(guandan|gandengyan).*", r"\1", about["base"])

    def incomparable(ours: Json, first: Json) -> list[str]:
        is_other_game, names = game_of(ours) != game_of(first), []
        if is_other_game or ours["even"] != first["even"]:
            names += ["leader_win_rate", "leader_advantage", "seat_spread", "skill_win_rate", "skill_edge"]
            names += ["lead_change_rate", "payment_spread", "comeback_rate", "repeat_win_rate", "snowball"]
            names += ["use_worth"]
        if is_other_game:
            names += ["bombs_played", "one_sided_rate", "match_length", "match_turns"]
        if (ours["options"].get("draw") == "refill") != (first["options"].get("draw") == "refill"):
            names += ["comeback_rate"]
        return names

    def finish_of(about: Json) -> tuple[object, bool]:
        return about["options"].get("seats"), about["options"].get("spring") == "each_loser"

    first, variants = run["variants"][0], []
    for about in run["variants"]:
        names = about["incomparable"] if "incomparable" in about else incomparable(about, first)
        more = ["one_sided_rate"] if finish_of(about) != finish_of(first) else []
        variants.append(about | {"incomparable": list(dict.fromkeys([*names, *more]))})
    return run | {"variants": variants}


def _had_another_meaning(identity: Json) -> bool:
    """Events once divided and rounded inexactly, and knew a match's outcome only in its last round."""
    asked = " ".join(str(identity.get(part) or "") for part in ("event", "given", "by"))
    changed = r"[/%]|::|(round|mod|cast) ?\(|total|match[-_](length|drawn)"
    return re.search(changed, asked, re.IGNORECASE) is not None


def _with_differing(task: Json) -> Json:
    """Earlier releases did not count the units in which paired variants differ, but their moments bound it.

    The bound is exact for features that are 0 or 1, and for those that never differ. For others it serves
    only where very many differ, since the count then changes no interval. Otherwise the task starts afresh.
    """
    totals, units = dict(task["totals"]), task["units"]
    for name, moments in task["totals"].items():
        if re.fullmatch(r"joint|[1-9]\d* shared", name) and f"{name} differing" not in totals:
            products, sums = np.array(moments[:-2], object), np.array(moments[-2], object)
            squares = products.diagonal()
            gaps = np.add.outer(squares, squares) - 2 * products
            variances = squares / units - (sums / units) ** 2
            is_exact = (gaps == 0) | np.outer(squares == sums, squares == sums)
            # A unit that differs adds about both variances to the squared gaps.
            if np.any(~is_exact & (gaps < _SURELY_MANY * np.add.outer(variances, variances))):
                return task | {"name": "unknown"}
            totals[f"{name} differing"] = np.minimum(gaps, units).tolist()
            if name != "joint":
                totals[name.replace("shared", "games differing")] = [units]
    return task | {"totals": totals}


def _with_names(tasks: list[Json], identity: Json, names: Sequence[tuple[str, str]]) -> list[Json]:
    """The first release stored no names. Its tasks are today's tasks of its parts, if they are as many.

    Otherwise they get a name that no task has, and so start afresh.
    """
    if all("name" in task for task in tasks):
        return tasks
    ours = [name for part in identity.get("parts", [""]) for name in names if name[0] == part]
    if len(ours) != len(tasks):
        ours = [("", "unknown")] * len(tasks)
    return [task | {"part": part, "name": name} for task, (part, name) in zip(tasks, ours, strict=True)]
