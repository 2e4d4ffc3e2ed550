"""The replay's fields: which a step changed, finding them, and following one over time."""

from random import Random

import pytest
from playwright.sync_api import expect

from conformance.core.equality import Rules
from conformance.core.failure import Frame
from conformance.core.report import Report

pytestmark = pytest.mark.browsers


def units(*ids, **hp):
    """Units with 10 hp, or with what a keyword such as `u3=5` gives."""
    return {"units": [{"id": number, "hp": hp.get(f"u{number}", 10)} for number in ids]}


def frames(expected, actual=None):
    return [
        Frame(step, "x", *pair) for step, pair in enumerate(zip(expected, actual or expected, strict=True))
    ]


@pytest.fixture
def follow(rows, cells):
    """Chooses the first field that a search finds, and gives the title and the rows of its history."""

    def of(page, query=None):
        rows(page)
        if query is not None:
            page.get_by_label("Find a field").fill(query)
            page.locator(".fields .field").first.click()
        title = page.locator(".trace h3").inner_text().removesuffix(" over time")
        return title, [[row[0].split()[-1], *row[1:]] for row in cells(page, ".changes tbody tr")]

    return of


@pytest.fixture
def dots(rows):
    """The paths that have a dot, and those of the rows that say that something was removed."""

    def of(page):
        page.get_by_label("Find a field").fill("/")
        names = [row[0] for row in rows(page) if "•" in row[0]]
        return [f"{'-' * ('removed' in name)}{name.split()[0]}" for name in names]

    return of


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [
        # With ids, one dies and one is born, so that the length and the last item stay.
        (
            units(1, 2, 3, 4),
            units(2, 9, 3, 4, u3=5),
            ["-/units/0", "/units/1/id", "/units/1/hp", "/units/2/hp"],
        ),
        (units(1, 2, 3), units(2, 1, 3), ["/units"]),
        ({"hand": [*"abcde"]}, {"hand": [*"bce"]}, ["-/hand/0", "-/hand/3"]),
        ({"hand": [*"abc"]}, {"hand": [*"xaybc"]}, ["/hand/0", "/hand/2"]),
        ({"row": [*"abc"]}, {"row": [*"bca"]}, ["/row/0", "/row/1", "/row/2"]),
        ({"row": [1, 0]}, {"row": [2, 1.0, False]}, ["/row/0", "/row/2"]),
        (
            {"shots": [{"x": 1, "y": 1}, {"x": 5, "y": 2}, {"x": 8, "y": 3}]},
            {"shots": [{"x": 6, "y": 2}, {"x": 9, "y": 3}]},
            ["-/shots/0", "/shots/0/x", "/shots/1/x"],
        ),
    ],
)
def test_the_dots_are_on_exactly_the_rows_that_changed(show, dots, before, after, changed):
    assert dots(show(Report("replay", frames=frames([before, after])), "#step=1")) == changed


@pytest.mark.parametrize(
    ("expected", "actual", "changed"),
    [
        ([units(1), units(1, u1=9)], [units(1), units(1, u1=8)], ["/units/0/hp"]),
        ([units(1), units(1)], [units(1), units(1, u1=8)], ["/units/0/hp"]),
        ([units(1), units(1)], [units(1, u1=8), units(1)], ["/units/0/hp"]),
        ([units(1), units(1)], [units(1, u1=8), units(1, u1=8)], []),
        ([units(1, 2, 3)] * 2, [units(1, 2, 3), units(2, 3)], ["/units/0/id", "/units/0/hp"]),
        ([units(1, 2, 3)] * 2, [units(2, 3), units(2, 3, u3=1)], ["/units/2/hp"]),
        ([units(2, 3)] * 2, [units(1, 2, 3), units(1, 2, 3, u1=1)], ["/units/0/hp"]),
        ([units(2, 3)] * 2, [units(1, 2, 3), units(2, 3)], ["-/units/0"]),
    ],
)
def test_a_row_has_a_dot_if_either_side_changed(show, dots, failed, expected, actual, changed):
    assert dots(show(failed(*frames(expected, actual)))) == changed


def test_the_dots_match_those_of_a_plain_model_of_a_battle(show, rows):
    """Units are born, hit and killed at random on each side, over the edge of a chunk of steps."""
    random, armies = Random(0), [(dict.fromkeys(range(8), 50),) * 2]
    for step in range(1, 262):
        ours = {
            unit: hp - (random.random() < 0.3) for unit, hp in armies[-1][0].items() if random.random() < 0.9
        }
        ours |= {random.randrange(10**6): 50}
        theirs = {unit: hp + (random.random() < 0.1) for unit, hp in ours.items()}
        armies.append((ours, theirs if step > 240 else ours))
    states = [
        [{"units": [{"id": unit, "hp": hp} for unit, hp in sorted(army.items())]} for army in side]
        for side in zip(*armies, strict=True)
    ]
    page = show(Report("replay", frames=frames(*states)), "#step=245&find=/units/*/hp")
    for step in range(245, 256):
        expect(page.locator(".caption b")).to_have_text(f"Step {step}")
        sides = zip(armies[step - 1], armies[step], strict=True)
        changed = {unit for before, after in sides for unit in after if after[unit] != before.get(unit)}
        assert {int(row[0].split()[-1]) for row in rows(page) if "•" in row[0]} == changed
        page.keyboard.press("ArrowRight")


def test_a_search_finds_values_numbers_and_patterns(show, rows, failed):
    army = [{"id": 128 + at, "hp": hp, "kind": "archer"} for at, hp in enumerate([129, 1290, 0.129])]
    ours = {
        "units": [*army, {"id": 7, "hp": 1, "kind": "Sand kite"}],
        "hand": [4, 5],
        "map": [0] * 130,
        "hp": 3,
    }
    page = show(failed(Frame(0, expected=ours, actual=ours | {"units": ours["units"][1:], "hp": 777})))
    for query, paths in {
        "sand KITE": ["/units/3/kind"],
        '"archer"': ["/units/0/kind", "/units/1/kind", "/units/2/kind"],
        "777": ["/hp"],
        "129": ["/units/0/hp", "/units/1/id", "/units/1/hp", "/units/1/kind", "/map/129"],
        "hp unit 129": ["/units/1/hp"],
        "/units/*/hp": [f"/units/{at}/hp" for at in range(4)],
        "/map/12": ["/map/12"],
        "[4,5]": ["/hand"],
        "(.+": ["No"],
    }.items():
        page.get_by_label("Find a field").fill(query)
        assert [row[0].split()[0] for row in rows(page)] == paths, query


@pytest.mark.parametrize("name", [7, "a/b=c &#%+~é"])
def test_a_link_holds_the_id_of_what_is_followed(show, follow, failed, tmp_path, name):
    def army(ids, hp):
        return {"units": [{"id": one, "hp": hp if one == name else 1} for one in ids]}

    report = failed(*frames([army([1, 2, name, 8], 30), army([2, name, 8], 20), army([name, 8], 10)]))
    page = show(report)
    followed = follow(page, "/units/0/hp")
    assert followed[1] == [["0", "30", "30"], ["1", "20", "20"], ["2", "10", "10"]]
    page.get_by_text("Copy link").click()
    link = page.url.partition("#")[2].replace("step=2", "step=0")
    assert follow(show(tmp_path / "report.html", f"#{link}")) == followed
    assert name != 7 or link.endswith("field=/units/id=7/hp")


def test_a_link_that_was_typed_with_an_index_follows_the_unit_there(show, follow, failed):
    page = show(failed(*frames([units(1, 2, u2=3), units(2, u2=4)])), "#step=1&field=/units/0/hp")
    assert follow(page) == ("hp of unit 2", [["0", "3", "3"], ["1", "4", "4"]])


def test_a_removed_unit_is_followed_and_linked_by_its_id(show, follow, rows, failed):
    page = show(failed(*frames([units(1, 2), units(2)])))
    followed = follow(page, "unit 1")
    assert followed[0] == "unit 1"
    page.get_by_text("Copy link").click()
    page.reload()
    assert follow(page) == followed


@pytest.mark.parametrize(
    ("actual", "rules"),
    [([2, 3, 4], Rules()), ([0, 1, 2, 3, 4], Rules()), ([4, 3, 2, 1], Rules(unordered=("/shots",)))],
    ids=["one is missing", "one is extra", "unordered"],
)
def test_an_item_without_an_id_is_followed_beside_its_partner(show, follow, failed, actual, rules):
    ours, theirs = ({"shots": [{"x": x} for x in side]} for side in ([1, 2, 3, 4], actual))
    page = show(failed(*frames([ours, ours], [ours, theirs]), rules=rules))
    assert follow(page, "/shots/2/x") == ("/shots/2/x", [["0", "3", "3"]])
    expect(page.locator(".trace")).to_contain_text("no difference")


def test_an_extra_item_without_an_id_is_followed_on_its_own_side(show, follow, failed):
    page = show(failed(*frames([{"hand": [1, 2]}], [{"hand": [9, 1, 2]}])))
    assert follow(page, "9")[1] == [["0", "(absent)", "9"]]


@pytest.mark.parametrize("sides", [(0, 1), (1,)], ids=["on both sides", "in the port alone"])
def test_an_item_that_lives_for_a_few_steps_keeps_its_id(show, follow, failed, sides):
    def state(step, side):
        shots = [
            {"id": born, "x": step - born} for born in (5, 6) if born <= step < born + 3 and side in sides
        ]
        return {"shots": shots, "end": side * (step == 20 or step == 1)}

    page = show(failed(*frames(*([state(step, side) for step in range(21)] for side in (0, 1)))), "#step=7")
    title, changes = follow(page, "x shot 6")
    assert title == "x of shot 6"
    assert [(row[0], row[2]) for row in changes[1:4]] == [("6", "0"), ("7", "1"), ("8", "2")]


@pytest.mark.parametrize("rules", [Rules(ignore=("/unit/ms",)), Rules(tolerance={"/unit/ms": 5})])
def test_what_may_differ_is_not_where_the_sides_part(show, follow, failed, rules):
    ours = [{"unit": {"ms": 0, "hp": 9}}] * 3
    theirs = [{"unit": {"ms": 1, "hp": hp}} for hp in (9, 9, 8)]
    report = failed(*frames(ours, theirs), rules=rules)
    page = show(report, "#step=0&field=/unit")
    expect(page.locator(".parts")).to_have_text("First differs at step 2")
    assert page.locator(".changes .actual").count() == 1
    assert follow(page, "ms")[1] == [["0", "0", "1"]]
    assert page.locator(".parts, .changes .actual").count() == 0


def test_the_focus_stays_where_it_was(show, rows, failed):
    states = [units(*range(step, 6), u4=step) | {"text": "a" * 500} for step in range(4)]
    page = show(failed(*frames(states)), "#step=0&find=/")
    focused = page.locator(":focus")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
            rows(page)

    page.get_by_text("Copy link").focus()
    press("Tab", *["ArrowDown"] * 9)
    expect(focused).to_have_text("/units/4/hp")
    press("ArrowRight", "Enter")
    expect(page.locator(".trace h3")).to_have_text("hp of unit 4 over time")
    expect(focused).to_have_text("/units/3/hp")
    expect(focused).to_be_in_viewport()
    press("Tab", "Enter")
    expect(focused).to_have_text("Show less")
    press("Tab", "Tab", "Tab", "Tab", "Tab", "Enter")
    expect(page.locator(".caption b")).to_have_text("Step 2")
    expect(focused).to_have_text("from step 2")
    page.get_by_text("Close").press("Enter")
    expect(focused).to_have_text("/units/2/hp")
    press("Enter", "Escape")
    expect(page.locator(".trace")).to_be_hidden()
    expect(focused).to_have_text("/units/2/hp")
