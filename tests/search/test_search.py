"""What the search makes of a game: its profile, its counts, its configs and its memory."""

from itertools import pairwise
from random import Random

import pytest

from conformance.core.errors import InputError
from conformance.core.reach import Reach
from conformance.corpus.memory import Counts, memory_file, read_memory, rendered
from conformance.corpus.store import generated_file
from conformance.generation.configs import ConfigSampler
from conformance.generation.pool import Pool
from conformance.search.budget import Budget, Shares
from conformance.search.memory import recall, remember
from conformance.search.profiler import Profiler
from tests.search import puzzles
from tests.search.playing import knowledge_of, rounds
from tests.toy.memory import suite_in


class Episode(puzzles.Puzzle):
    """It counts its steps whatever happens, only `a` moves, and it goes on answering after it has ended."""

    pool = puzzles.commands("ab", [0])

    def begin(self, config, seed):
        return {"steps": 0, "total": 0, "terminated": False}, {}

    def play(self, config, state, hidden, kind, n):
        state["steps"] += 1
        state["total"] += (kind == "a") * (1 + state["steps"] % 2)
        state["terminated"] = state["steps"] == 20


class Rooms(puzzles.Listed):
    """A walk through rooms in real time. `entered` changes with the room, but only at the first door."""

    pool = puzzles.commands("a", (-2, 2, 2))

    def begin(self, config, seed):
        return {"frame": 0, "room": 0, "entered": 0, "score": 0, "player": {"x": 0, "hp": 9}}, {}

    def play(self, config, state, hidden, kind, n):
        room, x = divmod(
            max(0, min(state["room"] * 200 + state["player"]["x"] + max(-2, min(n, 2)), 799)), 200
        )
        state.update(
            room=room, entered=int(room > 0), frame=state["frame"] + 1, player={"x": x, "hp": 9 - room}
        )


def reach_of(played):
    return sum((one.reach for one in played), Reach())


def test_a_clock_is_no_effect(tmp_path):
    list(rounds(knowledge := knowledge_of(tmp_path, Episode()), Episode(), 1000))
    reach = reach_of(rounds(knowledge, Episode(), 3000))
    assert reach.effective["a"] == reach.tried["a"] > 0
    assert reach.effective["b"] < reach.tried["b"] / 5  # It ends the episode now and then.


def test_no_game_goes_on_from_past_the_end_of_an_episode(tmp_path):
    list(rounds(knowledge := knowledge_of(tmp_path, Episode()), Episode(), 5000))
    cells = [cell for archive in knowledge.archives.values() for cell in archive.cells.values()]
    assert max(one.length for cell in cells for one in cell.positions) == 20


def test_a_game_stops_soon_after_it_is_over(tmp_path):
    played = rounds(knowledge_of(tmp_path, puzzles.Lock()), puzzles.Lock(), 2000)
    assert max(sum(state["over"] for state in game.states) for one in played for game in one.round.games) < 30


def test_the_profile_tells_a_position_from_an_area_a_clock_and_health(tmp_path):
    list(rounds(knowledge := knowledge_of(tmp_path, Rooms()), Rooms(), 20_000))
    profile = knowledge.profiler.profile
    assert (profile.clocks, [*profile.axes], profile.areas) == (("/frame",), ["/player/x"], ("/room",))
    assert (profile.vitals, profile.real_time) == ({"/player/hp": 9}, True)


@pytest.mark.parametrize(
    ("game", "is_progress"),
    [([0] + [1] * 10, True), ([0] + [1] * 10 + [0], False), ([0] * 10 + [1], False)],
    ids=["kept until the game is cut off", "soon lost", "the end of the game"],
)
def test_only_what_lasts_marks_progress(game, is_progress):
    profiler = Profiler()
    for _ in range(20):
        for before, after in pairwise(game):
            profiler.observe({"/key": before}, {"/key": after}, {"/key": 0}, 1)
    assert bool(profiler.profile.progress({"/key": 1}, {"/key": 0})) == is_progress


def test_every_command_is_counted_once(tmp_path):
    played = list(rounds(knowledge_of(tmp_path, Rooms()), Rooms(), 8000))
    reach = reach_of(played)
    assert reach.strides > 0 < reach.tried.total()
    assert reach.strides + reach.tried.total() == sum(one.round.commands for one in played)


def test_guesses_that_a_success_has_outdated_do_not_count_against_the_guesser(tmp_path):
    list(rounds(knowledge := knowledge_of(tmp_path, puzzles.Ids()), puzzles.Ids(), 10_000))
    assert knowledge.guesser.record.per_success < 2


def test_every_value_of_an_enum_is_soon_played(tmp_path):
    species = [f"kind{number}" for number in range(200)]
    team = {"type": "array", "items": {"enum": species}, "minItems": 2, "maxItems": 2}
    suite = suite_in(tmp_path, config={"type": "object", "properties": {"team": team}, "required": ["team"]})
    configs, random = ConfigSampler(suite, Pool([{"team": species[:2]}], [[0]], [1], range(0), [])), Random(0)
    assert {one for _ in range(180) for one in configs.fresh(random)["team"]} == set(species)


@pytest.mark.parametrize(("adapts", "share"), [(False, 0.75), (True, 0.39)])
def test_effort_follows_the_shares_and_may_move_to_what_finds(adapts, share):
    """With 0.35 guaranteed, the shares become 3 x 0.35 and 1 x (0.35 + 0.65 x 2)."""
    budget, spent = (
        Budget({"long": Shares(3, 0), "short": Shares(1, 0)}, adapts=adapts),
        {"long": 0, "short": 0},
    )
    for _ in range(5000):
        effort = 100 if (part := budget.choose(spent, real_time=False)) == "long" else 7
        spent[part] += effort
        budget.pay(part, effort, part == "short")
    assert spent["long"] / sum(spent.values()) == pytest.approx(share, abs=0.01)


@pytest.fixture
def remembered(tmp_path):
    """A suite whose memory is of a search that went on until it had opened the lock."""
    played = rounds(
        knowledge := knowledge_of(tmp_path, puzzles.Lock()), puzzles.Lock(), 200_000, compared=False
    )
    assert any(game.state["opened"] == 7 for one in played for game in one.round.games)
    memory = remember(knowledge, Counts(1, 1), commands=3000, routes=100, lessons=False)
    generated_file(knowledge.suite).touch()
    memory_file(knowledge.suite).write_text(rendered(memory))
    return knowledge.suite


def test_a_later_search_starts_from_what_an_earlier_one_learnt(remembered, tmp_path):
    def farthest(knowledge):
        played = rounds(knowledge, puzzles.Lock(), 600)
        return max(game.state["opened"] for one in played for game in one.round.games)

    recall(knowing := knowledge_of(tmp_path, puzzles.Lock()), memory := read_memory(remembered))
    assert sum(len(route.commands) for route in memory.routes) <= 3000
    assert rendered(memory) == memory_file(remembered).read_text()
    assert farthest(knowing) >= 6 > 4 >= farthest(knowledge_of(tmp_path, puzzles.Lock()))


def test_a_recalled_game_stays_in_the_memory_though_no_cell_leads_to_it(remembered, tmp_path):
    memory = read_memory(remembered)
    memory.cells.clear()
    recall(knowledge := knowledge_of(tmp_path, puzzles.Lock()), memory)
    again = remember(knowledge, memory.counts, commands=3000, routes=100, lessons=False)
    assert (
        sum(len(one.commands) for one in again.routes) == sum(len(one.commands) for one in memory.routes) > 0
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "newer than this harness"),
        ('"routes": [', '"routes": [[7,0,0,1,[]],', "refers to something that it does not hold"),
        ('"cells":', '<<<<<<< HEAD\n"cells":', "is damaged"),
    ],
)
def test_a_damaged_memory_is_refused(remembered, old, new, message):
    memory_file(remembered).write_text(memory_file(remembered).read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_memory(remembered)
