"""A share of the catalogue, with few games. `benchmarks/catalogue.py` runs it all, with the usual games."""

from functools import partial

import pytest

from tests.catalogue.ports import FAULTS, ROOT, USERS_GAME, Fault, certify, make_users_project

QUICK = {"prng/signed-shift"}
ALSO_IN_CI = {"rng/shuffle-mod-i"}
NEEDS_THE_USUAL_GAMES = {"ashdeck/energy-kept-with-empty-piles"}


def is_tested(index, fault):
    """Every third fault, and half as many in the user's game, which takes far longer."""
    in_turn = index % 6 == 3 if fault.suite == USERS_GAME else index % 3 == 0
    return in_turn or fault.id in QUICK | ALSO_IN_CI


@pytest.fixture
def users_project(made_once):
    settings = "[fuzz]\ncases = 200\n[vectors]\nsearch = 20000\n"
    return made_once(USERS_GAME, partial(make_users_project, settings=settings))


def test_every_edit_still_fits_its_source():
    unchanged = [
        fault.id for fault in FAULTS.values() if fault.source() == (ROOT / fault.file).read_text("utf-8")
    ]
    assert unchanged == []


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(fault, id=fault.id, marks=() if fault.id in QUICK else pytest.mark.search)
        for index, fault in enumerate(FAULTS.values())
        if is_tested(index, fault)
    ],
)
def test_certify_catches_and_explains(fault, request, tmp_path):
    project = request.getfixturevalue("users_project" if fault.suite == USERS_GAME else "short_builtin")
    project = ROOT if fault.id in NEEDS_THE_USUAL_GAMES else project
    assert certify(fault, tmp_path, project).shortcomings() == []


@pytest.mark.search
def test_the_port_that_faults_are_planted_in_is_correct(users_project, tmp_path):
    fault = Fault(USERS_GAME, "none", "tests/catalogue/caravan/caravan.mjs", [])
    assert certify(fault, tmp_path, users_project).failures == []
