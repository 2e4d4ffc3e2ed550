"""Random skill definitions, and orders that suit them.

Hypothesis draws only a seed. A config is hundreds of choices that refer to each other, which a seeded
`Random` makes in a millisecond, and the harness shrinks the JSON itself.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, TypeVar

from hypothesis import strategies as st

T = TypeVar("T")
Json = dict[str, Any]

NAMES = ("a", "b", "c", "d", "e", "__proto__", "constructor", "火", "10", "9", "a/~", "\uffff", "😀")
ATTRIBUTES = ("attack", "defence", "speed", "maxHp", "maxMana")
ROLES = ("target", "caster", "holder")
POINTS = (
    *("battleStart", "roundStart", "roundEnd", "applied", "removed", "pulse", "enter", "leave", "cast"),
    *("beforeDamage", "afterDamage", "afterHeal", "beforeDeath", "death", "kill"),
)
TWO_SIDED = ("beforeDamage", "afterDamage", "afterHeal")
# Few distinct times and places, so that timers coincide and distances tie or lie on a boundary.
TIMES = (1, 50, 50, 100, 100, 150, 200, 300)
COORDINATES = (0, 0, 30, -30, 40, -40, 50, -50, 7, -13, 120)
RADII = (0, 30, 50, 50, 100, 200)
SPEEDS = (0, 39, 40, 150, 300, 300, 1000, 1600)

_seeds = st.binary(min_size=8, max_size=8)


def configs() -> st.SearchStrategy[Json]:
    return _seeds.map(lambda seed: _Designer(seed).config())


def commands(config: Json) -> st.SearchStrategy[Json]:
    return _seeds.map(lambda seed: _Player(seed, config).command())


class _Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def mostly(self, usual: Sequence[T], *rare: T) -> T:
        return self.choice(rare if self.chance(0.04) else usual)

    def some(self, probability: float, **fields: object) -> Json:
        return {name: value for name, value in fields.items() if self.chance(probability)}

    def several(self, fewest: int, most: int, make: Callable[[], T]) -> list[T]:
        return [make() for _ in range(self.randint(fewest, most))]

    def point(self) -> list[int]:
        return [self.mostly(COORDINATES, 10**6, -(10**6)) for _ in "xy"]


class _Player(_Dice):
    def __init__(self, seed: bytes, config: Json) -> None:
        super().__init__(seed)
        self.config = config

    def name(self, table: str) -> str:
        return self.mostly(sorted(self.config.get(table, {})) or NAMES, "toString")

    def command(self) -> Json:
        count = max(1, len(self.config.get("roster", [])))
        units, others = range(1, count + 1), range(count + 1, count + 7)
        unit = {"unit": self.mostly(units, *others)}
        order = unit | self.some(0.25, queued=True) | self.some(0.05, check=True)
        aim = self.some(0.95, target=self.mostly(units, *others), point=self.point())
        install = unit | {"container": self.name("containers")}
        if self.config.get("containers", {}).get(install["container"], {}).get("kind") in (
            "gem",
            "enhancement",
        ):
            install["item"] = self.choice(others)
        weighted: list[tuple[int, Json]] = [
            (12, {"cast": order | aim | {"ability": self.name("abilities")}}),
            (10, {"advance": self.mostly((*TIMES, 49, 500), 0, 5000)}),
            (3, {"move": order | {"point": self.point()}}),
            (1, {"stop": order}),
            (2, {"nextRound": {}}),
            (4, {"install": install}),
            (3, {self.choice(("equip", "unequip", "remove")): self.choice(others)}),
        ]
        return self.choices([each for _, each in weighted], [weight for weight, _ in weighted])[0]


class _Designer(_Dice):
    def __init__(self, seed: bytes) -> None:
        super().__init__(seed)
        self.abilities, self.buffs, self.areas, self.units = (
            self.sample(NAMES, self.randint(1, most)) for most in (3, 3, 2, 2)
        )
        self.items = self.choice(
            ([], [], ["passive"], ["soul"], ["equipment", self.choice(("gem", "enhancement"))])
        )
        self.custom = self.choice(([], [], ["力量"], ["__proto__"]))
        self.attributes = [*ATTRIBUTES, *self.custom]
        # Each config dwells on a few callback points, so that listeners meet at them.
        self.points = [*self.sample(POINTS, 3), self.choice(TWO_SIDED)]
        self.stored: list[str] = []

    def config(self) -> Json:
        config: Json = {
            "attributes": dict.fromkeys(self.custom, 3)
            | {"maxHp": self.choice([100, 300, *(f"{name} * 50" for name in self.custom)])}
            | {"maxMana": 100, "speed": self.choice(SPEEDS)},
            "abilities": self.table(self.abilities, self.ability),
            "containers": self.table(self.buffs, self.buff)
            | {kind: {"kind": kind, **self.modifiers(), "on": self.listeners()} for kind in self.items},
            "areas": self.table(self.areas, self.area),
            "units": self.table(self.units, self.unit),
            "roster": self.several(2, 3, self.recruit),
            "terrain": self.several(0, 1, lambda: {"area": self.choice(self.areas), "at": self.point()}),
            # A runaway config would take 100,000 effects a command to stop without these.
            "limits": {"effects": self.mostly([150], 8), "events": self.mostly([150], 30), "objects": 30},
        }
        if self.chance(0.06):
            self.spoil(config)
        return config

    def spoil(self, config: Json) -> None:
        """Add faults that the schema cannot see. With several, both sides must report the same one."""
        for _ in range(self.randint(1, 3)):
            table = config[self.choice(("abilities", "containers", "areas"))]
            name = self.choice(sorted(table))
            formula = self.choice(("1 +", "nobody", "caster_luck", "1e3", "0.00001", ""))
            table[name] |= self.choice(
                (
                    {"parent": self.choice(NAMES)},
                    {"parent": name},
                    {"values": {self.choice(("v", "amount")): formula}},
                )
            )

    def table(self, names: list[str], make: Callable[[], Json]) -> Json:
        return {
            name: make() | (self.some(0.3, parent=self.choice(names[:index])) if index else {})
            for index, name in enumerate(names)
        }

    def time(self) -> int:
        return self.mostly(TIMES, 10**9)

    def values(self) -> Json:
        return {"values": {self.store(): self.choice((7, -3, "caster_hp / 3"))}} if self.chance(0.2) else {}

    def store(self) -> str:
        self.stored.append(self.choice(("v", "constructor", "__proto__", "值")))
        return self.stored[-1]

    def ability(self) -> Json:
        return {
            "aim": self.choice(("none", "unit", "unit", "point")),
            **self.values(),
            **self.some(0.4, cost=self.choice((10, 50)), cooldown=self.time(), windUp=self.time()),
            **self.some(
                0.3, channel=self.time(), backSwing=self.time(), locked=True, range=self.choice(RADII)
            ),
            **({"if": self.condition()} if self.chance(0.1) else {}),
            "effects": self.effects(3),
        }

    def modifiers(self) -> Json:
        def layer(*amounts: object) -> Json:
            return {self.choice(self.attributes): self.amount() if self.chance(0.2) else self.choice(amounts)}

        return self.some(0.4, add=layer(10, -25, "2.5"), ratio=layer("0.5", "-0.3333", -1)) | self.some(
            0.2, override=layer(0, 50, "-1.5"), form=self.choice(NAMES), tags=[self.tag()]
        )

    def behaviour(self) -> Json:
        fields = self.values() | {"on": self.listeners()}
        if self.chance(0.75):
            fields |= (
                {"duration": self.time()}
                if self.chance(0.75)
                else {"duration": self.randint(1, 2), "clock": "rounds"}
            )
        if self.chance(0.25):
            fields["interval"] = self.choice(TIMES[1:])
            fields["on"]["pulse"] = {"effects": self.effects(1)}
        return fields

    def buff(self) -> Json:
        reapply = self.some(0.6, reapply=self.choice(("stack", "independent")), maxStacks=self.randint(1, 3))
        return reapply | self.modifiers() | self.behaviour()

    def area(self) -> Json:
        return self.some(0.8, radius=self.choice(RADII)) | self.behaviour()

    def listeners(self) -> Json:
        return {point: self.listener(point) for point in self.sample(self.points, self.randint(0, 2))}

    def listener(self, point: str) -> Json:
        effects = self.effects(self.randint(1, 2))
        if point == "beforeDamage" and self.chance(0.7):
            change = {"changeDamage": {"amount": self.choice(("amount * 1.5", "amount - 15", "amount / 3"))}}
            effects.append(change if self.chance(0.8) else {"cancelDamage": {}})
        return {
            **self.some(0.3, priority=self.randint(-1, 1), uses=self.randint(1, 2)),
            **({"if": self.condition()} if self.chance(0.2) else {}),
            **(self.some(0.3, dealt=True) if point in TWO_SIDED else {}),
            "effects": effects,
        }

    def unit(self) -> Json:
        wearable = [*self.buffs, *self.items[:1] * 2]
        return {
            "attributes": self.some(
                0.5, attack=self.choice((20, "12.5")), defence=self.choice((5, "2.5", "-2.5"))
            ),
            **self.some(0.2, hp=self.choice((1, 60, 1000)), mana=20, form="own", tags=["t"]),
            "abilities": self.mostly([self.abilities], self.abilities[:1]),
            "containers": self.several(0, 2, lambda: self.choice(wearable)),
        }

    def recruit(self) -> Json:
        return {"unit": self.choice(self.units), "at": self.point(), "team": self.randint(0, 1)}

    def tag(self) -> str:
        return self.choice(("t", "t", "disabled", "__proto__"))

    def flag(self) -> str:
        return self.choice(("physical", "physical", "fire", *self.areas[:1], *self.abilities[:1]))

    def amount(self) -> int | str:
        if self.chance(0.5):
            return self.mostly((1, 10, 30, 60, 100), 0, -5, 10**9, -(10**9))
        field = self.choice((*self.attributes, "hp", "mana", "x", "y"))
        name = self.choice(
            (f"{self.choice(ROLES)}_{field}", self.choice(("amount", "stacks", "round", *self.stored)))
        )
        usual = ("{}", "{} * 0.5 + 10", "{} / 3", "20 - {} / 7", "-{} / 3")
        return self.mostly(usual, "100 / {}", "{} * 900000000").format(name)

    def condition(self) -> Json:
        tests = {
            "team": self.choice(("ally", "enemy")),
            self.choice(("tag", "withoutTag")): self.tag(),
            self.choice(("flag", "withoutFlag")): self.flag(),
            "inside": self.choice(self.areas),
            "positive": self.amount(),
        }
        return dict(self.sample(list(tests.items()), self.randint(1, 2))) | self.some(
            0.2, who=self.choice(ROLES)
        )

    def effects(self, depth: int) -> list[Json]:
        return self.several(
            1, 2, lambda: self.branch(depth - 1) if depth > 1 and self.chance(0.45) else self.leaf()
        )

    def place(self) -> Json:
        return self.some(0.3, at=self.choice((*ROLES, "source", "point")))

    def leaf(self) -> Json:
        who, amount = self.some(0.25, who=self.choice(ROLES)), {"amount": self.amount()}
        match self.randrange(16):
            case 0 | 1:
                return {"heal": amount | who}
            case 2:
                return {"mana": amount | who}
            case 3 | 4 | 5:
                return {"applyBuff": {"buff": self.choice(self.buffs), **who}}
            case 6:
                return {"removeBuff": self.some(0.7, buff=self.choice(self.buffs)) | who}
            case 7:
                return {"createArea": {"area": self.choice(self.areas), **self.place()}}
            case 8:
                return {
                    "summon": {
                        "unit": self.choice(self.units),
                        **self.some(0.7, duration=self.time()),
                        **self.place(),
                    }
                }
            case 9:
                return {"store": {"name": self.store(), **amount}}
            case _:
                return {"damage": amount | who | self.some(0.5, flags=[self.flag()])}

    def branch(self, depth: int) -> Json:
        fields: Json = {"effects": self.effects(depth)}
        aimed = (
            self.place()
            | self.some(0.7, radius=self.choice(RADII))
            | self.some(0.3, **{"if": self.condition()})
        )
        match self.randrange(8):
            case 0:
                return {"sequence": fields}
            case 1:
                return {"condition": {"if": self.condition(), **fields, "else": self.effects(1)}}
            case 2 | 3:
                return {"search": aimed | self.some(0.4, count=self.randint(1, 2)) | fields}
            case 4 | 5:
                timing = {"interval": self.choice(TIMES[1:])} | self.some(0.9, count=self.randint(1, 3))
                return {"periodic": timing | self.some(0.3, channelled=True) | fields}
            case _:
                flight = self.some(0.45, homing=self.choice(ROLES[:2]), carry=self.choice(ROLES))
                return {
                    "projectile": {"speed": self.mostly(SPEEDS[3:], *SPEEDS[:3]), **flight, **aimed, **fields}
                }
