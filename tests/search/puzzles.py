"""Tiny games, each of which one part of the search is good at.

The suites ignore `/hidden`, so the search cannot see it. `/hidden/hit` is true on a step that a test counts,
and `/hidden/point` stands for the code that the step ran.
"""

from string import ascii_lowercase

BIG = 10**6


def draw(number):
    return number * 48271 % 2147483647


def commands(kinds, numbers):
    return [{"type": kind, "n": n} for kind in kinds for n in numbers]


class Puzzle:
    """A subclass changes the state in place in `play`, which returns whether the step is a hit."""

    pool = commands("a", range(6))
    goals = ""
    modes = ("easy",)

    def begin(self, config, seed):
        return {}, {}

    def start(self, config, seed):
        shown, hidden = self.begin(config, seed)
        return {"beat": 0, **shown, "hidden": {**hidden, "hit": False}}

    def step(self, config, state, command):
        state = {**state, "hidden": {**state["hidden"]}}
        state["hidden"]["hit"] = bool(
            self.play(config, state, state["hidden"], command["type"], command["n"])
        )
        return state


class Listed(Puzzle):
    def moves(self, config, state):
        return [] if state.get("over") else self.pool


class Swarm(Listed):
    """Thirty commands with no `d` among them."""

    pool = commands("abcd", range(5))

    def begin(self, config, seed):
        return {}, {"run": 0}

    def play(self, config, state, hidden, kind, n):
        state["beat"] ^= 1
        hidden["run"] = 0 if kind == "d" else hidden["run"] + 1
        return hidden["run"] >= 30


class Lock(Listed):
    """Seven digits, and a wrong one ends the game."""

    def begin(self, config, seed):
        return {"opened": 0, "over": False}, {}

    def play(self, config, state, hidden, kind, n):
        if state["over"]:
            return False
        state["over"] = n != int("3141524"[state["opened"]])
        state["opened"] += not state["over"]
        state["over"] |= state["opened"] == 7
        return state["opened"] == 7


class HiddenLock(Lock):
    """Six digits, and only the code that runs shows how many are right."""

    def begin(self, config, seed):
        return {"over": False}, {"point": 0}

    def play(self, config, state, hidden, kind, n):
        if state["over"]:
            return False
        state["beat"] ^= 1
        hidden["point"] += (right := n == int("314152"[hidden["point"]]))
        state["over"] = not right or hidden["point"] == 6
        return hidden["point"] == 6


class LockWithoutRestore(Lock):
    def save(self, state):
        return state


class Echo(Listed):
    """The same command eight times running."""

    pool = commands("a", range(50))

    def begin(self, config, seed):
        return {}, {"last": None, "run": 0}

    def play(self, config, state, hidden, kind, n):
        state["beat"] ^= 1
        hidden["run"], hidden["last"] = hidden["run"] + 1 if n == hidden["last"] else 1, n
        return hidden["run"] == 8


class Late(Listed):
    """The 1,100th command."""

    def begin(self, config, seed):
        return {}, {"turn": 0}

    def play(self, config, state, hidden, kind, n):
        state["beat"] ^= 1
        hidden["turn"] += 1
        return hidden["turn"] == 1100


class Goal(Listed):
    """A number that is one of many to the archive, and that each command moves a little."""

    pool = commands("a", (-7, -3, -1, 1, 3, 7))
    goals = '[goals]\nfar = { state = { "/x" = 4600 } }\n'

    def begin(self, config, seed):
        return {"x": 4200}, {}

    def play(self, config, state, hidden, kind, n):
        state["x"] += n
        return state["x"] == 4600


class Restless(Listed):
    """In each room one command leads on, and the others only pass the time."""

    pool = commands("abcdefghijkl", [0])

    def begin(self, config, seed):
        return {"beat": 2**40, "room": 0}, {"door": seed}

    def play(self, config, state, hidden, kind, n):
        state["beat"] += 1
        if kind != "abcdefghijkl"[hidden["door"] % 12]:
            return False
        state["room"], hidden["door"] = (state["room"] + 1) % 16, draw(hidden["door"])
        return True


class Fleeting(Listed):
    """One move among forty that is legal only when the bell rings, which it does once in a game."""

    pool = commands("a", range(40))
    rings_at = 30

    def begin(self, config, seed):
        return {"bell": False}, {"turn": 0}

    def moves(self, config, state):
        return self.pool + commands("a", [40] * state["bell"])

    def play(self, config, state, hidden, kind, n):
        hit = state["bell"] and n == 40
        hidden["turn"] += 1
        state["beat"], state["bell"] = state["beat"] ^ 1, hidden["turn"] == self.rings_at
        return hit


class LateFleeting(Fleeting):
    """The bell rings later than a careful game from step 0 lasts."""

    rings_at = 90


class NearlyLegal(Puzzle):
    """A ticket that was good a moment ago and was not used, which is what a missing check lets through."""

    def begin(self, config, seed):
        return {"tickets": [seed % BIG, draw(seed) % BIG]}, {"lapsed": []}

    def moves(self, config, state):
        return commands("a", state["tickets"])

    def play(self, config, state, hidden, kind, n):
        if n not in state["tickets"]:
            return n in hidden["lapsed"]
        hidden["lapsed"] = [ticket for ticket in state["tickets"] if ticket != n]
        state["tickets"] = [draw(n + 1) % BIG, draw(n + 2) % BIG]
        return False


class Ids(Puzzle):
    """An id that is made at run time, among many other numbers."""

    def begin(self, config, seed):
        noise = {f"{letter}{letter}": ord(letter) for letter in ascii_lowercase}
        return {"units": [{"id": draw(seed) % BIG}], "noise": noise}, {}

    def play(self, config, state, hidden, kind, n):
        if hit := n == state["units"][0]["id"]:
            state["units"] = [{"id": draw(n + 1) % BIG}]
        return hit


class Ripe(Puzzle):
    """The one ripe plot of twelve."""

    pool = commands("a", range(12))

    def begin(self, config, seed):
        return {"plots": [{"ripe": index == seed % 12} for index in range(12)]}, {"rng": seed}

    def play(self, config, state, hidden, kind, n):
        if hit := 0 <= n < 12 and state["plots"][n]["ripe"]:
            hidden["rng"] = draw(hidden["rng"])
            state["beat"] ^= 1
            state["plots"] = [{"ripe": index == hidden["rng"] % 12} for index in range(12)]
        return hit


class Phases(Puzzle):
    """Each kind works in its own phase alone."""

    pool = commands("abcdefghij", [0])

    def begin(self, config, seed):
        return {"phase": "a"}, {"rng": seed}

    def play(self, config, state, hidden, kind, n):
        if hit := kind == state["phase"]:
            hidden["rng"] = draw(hidden["rng"])
            state["beat"] ^= 1
            state["phase"] = "abcdefghij"[hidden["rng"] % 10]
        return hit


class Complaining(Ids):
    """Any kind with a wrong id leaves a note in the state, and so seems to have worked."""

    pool = commands("abcd", range(6))

    def play(self, config, state, hidden, kind, n):
        hit = super().play(config, state, hidden, kind, n)
        state["lastError"] = None if hit else f"no unit {n} for {kind}"
        return hit


class Probe(Listed):
    """A `b` just before a rare event, which the state before it does not give away."""

    pool = commands("a", range(200)) + commands("b", range(16))

    def begin(self, config, seed):
        return {"gems": 0, "colour": 0}, {"lucky": 7, "last": None}

    def play(self, config, state, hidden, kind, n):
        state["beat"] ^= 1
        last, hidden["last"] = hidden["last"], kind
        state["colour"] = n % 16 if kind == "b" else state["colour"]
        if lucky := (kind, n) == ("a", hidden["lucky"]):
            state["gems"] += 1
        return lucky and last == "b"


class Config(Listed):
    """A config that the pool does not hold."""

    modes = ("easy", "hard")

    def play(self, config, state, hidden, kind, n):
        state["beat"] ^= 1
        return config["size"] > 50 and config["mode"] == "hard"


class Word(Puzzle):
    """A name that the pool does not hold, and that every JavaScript object has."""

    pool = tuple({"type": "a", "n": 0, "name": name} for name in ("salt", "silk"))

    def step(self, config, state, command):
        return {"beat": state["beat"] ^ 1, "hidden": {"hit": command["name"] == "constructor"}}


class ListedWord(Word, Listed):
    pass


class Corridor(Listed):
    """A long walk in real time, on which each step back costs twice what a step on gains."""

    pool = commands("a", (-2, -2, 0, 1))
    length = 24

    def begin(self, config, seed):
        return {"hero": {"x": 0}}, {}

    def play(self, config, state, hidden, kind, n):
        x = max(0, min(state["hero"]["x"] + max(-2, min(n, 1)), self.length))
        state["hero"] = {"x": x}
        return x == self.length


class Maze(Listed):
    """A way that turns every few steps, on numbers so large that their facts are all alike."""

    pool = commands("a", range(4))

    def begin(self, config, seed):
        return {"hero": {"x": 2**20}}, {}

    def play(self, config, state, hidden, kind, n):
        far = state["hero"]["x"] - 2**20
        far = min(far + 1, 80) if n == draw(far // 16 + 5) % 4 else max(far - 1, 0)
        state["hero"] = {"x": 2**20 + far}
        return far == 80


class Fetch(Maze):
    """The key lies at the end of one such way, and the door at the end of another."""

    def begin(self, config, seed):
        return {"hero": {"x": 2**20}, "key": False}, {}

    def play(self, config, state, hidden, kind, n):
        x = state["hero"]["x"] - 2**20
        right = draw(x // 16 + 50) % 4
        x = max(-32, min(x + (n == right) - (n == (right + 1) % 4), 64))
        state["hero"], state["key"] = {"x": 2**20 + x}, state["key"] or x == -32
        return state["key"] and x == 64


class Ways(Maze):
    """Of several kinds of config, one is far slower to get through."""

    modes = ("easy", "fair", "hard")

    def play(self, config, state, hidden, kind, n):
        far = state["hero"]["x"] - 2**20
        onward = n == draw(far // 32 + 5) % 4 or (config["mode"] != "hard" and n > 0)
        far = min(far + 1, 64) if onward else max(far - 1, 0)
        state["hero"] = {"x": 2**20 + far}
        return far == 64 and config["mode"] == "hard"


class Small(Listed):
    """A game that can be won only on the smallest map of one kind."""

    modes = ("easy", "hard")

    def begin(self, config, seed):
        return {"over": False}, {"turn": 0}

    def play(self, config, state, hidden, kind, n):
        hidden["turn"] += 1
        state["beat"], state["over"] = state["beat"] ^ 1, hidden["turn"] >= 10
        return hidden["turn"] == 1 and config == {"size": 1, "mode": "hard"}


class Collector(Listed):
    """Four rare finds in one short game. Each is soon a common sight by itself."""

    pool = commands("a", range(400))

    def begin(self, config, seed):
        return {"over": False, **dict.fromkeys("wxyz", False)}, {"turn": 0, "rng": seed}

    def play(self, config, state, hidden, kind, n):
        if state["over"]:
            return False
        hidden["turn"], hidden["rng"] = hidden["turn"] + 1, draw(hidden["rng"] + abs(n))
        state["beat"], state["over"] = state["beat"] ^ 1, hidden["turn"] == 300
        if hidden["rng"] % 1200 < 4:
            state["wxyz"[hidden["rng"] % 1200]] = True
        return all(state[find] for find in "wxyz")


class Overflow(Listed):
    """A counter that only one command of many fills, and that any other empties."""

    pool = commands("a", range(30))

    def begin(self, config, seed):
        return {"timers": [{"waited": 0}]}, {}

    def play(self, config, state, hidden, kind, n):
        state["timers"] = [{"waited": state["timers"][0]["waited"] + 256 if n == 7 else 0}]
        return state["timers"][0]["waited"] > 2**16


class Run(Swarm):
    """The same for a game that is played blind: sixty commands with no `d` among them."""

    def play(self, config, state, hidden, kind, n):
        super().play(config, state, hidden, kind, n)
        return hidden["run"] >= 60


class Supplies(Maze):
    """A long way on which blunders cost health, so that only careful beginnings lead to its end."""

    def begin(self, config, seed):
        return {"hero": {"x": 2**20, "hp": 100}, "over": False}, {}

    def play(self, config, state, hidden, kind, n):
        far, hp = state["hero"]["x"] - 2**20, state["hero"]["hp"]
        if not state["over"]:
            far, hp = min(far + (n > 1), 400), hp - 2 * (n == 3 or n == 0)
        state["hero"], state["over"] = {"x": 2**20 + far, "hp": hp}, hp <= 0
        return far == 400 and hp > 0


class Toll(Listed):
    """A long way with coins that are easily missed, and a gate at its end that opens for most of them."""

    pool = commands("a", range(4))

    def begin(self, config, seed):
        return {"hero": {"x": 2**20}, "score": 0}, {"luck": seed}

    def play(self, config, state, hidden, kind, n):
        far = min(state["hero"]["x"] - 2**20 + 1, 600)
        if far % 30 == 0 and far < 600 and n == draw(far) % 4:
            state["score"] += 100 + hidden["luck"] % 50
        hidden["luck"] = draw(hidden["luck"] + n + 1)
        state["hero"], state["over"] = {"x": 2**20 + far}, far == 600
        return far == 600 and state["score"] >= 1150
