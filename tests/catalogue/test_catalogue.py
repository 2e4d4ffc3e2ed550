import pytest

from tests.catalogue.ports import FAULTS, ROOT, USERS_GAME, Fault, certify, make_users_project

QUICK = {"prng/signed-shift"}
ALSO_IN_CI = {"rng/shuffle-mod-i"}


def marks(index, fault):
    """CI runs every third fault, and half as many in the user's game, which takes far longer."""
    in_ci = index % 6 == 3 if fault.suite == USERS_GAME else index % 3 == 0
    if fault.id in QUICK:
        return ()
    return pytest.mark.search if in_ci or fault.id in ALSO_IN_CI else pytest.mark.slow


@pytest.fixture
def project(fault, made_once):
    return made_once(USERS_GAME, make_users_project) if fault.suite == USERS_GAME else ROOT


def test_every_edit_still_fits_its_source():
    unchanged = [
        fault.id for fault in FAULTS.values() if fault.source() == (ROOT / fault.file).read_text("utf-8")
    ]
    assert unchanged == []


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(fault, id=fault.id, marks=marks(index, fault))
        for index, fault in enumerate(FAULTS.values())
    ],
)
def test_a_default_certify_catches_and_explains(fault, project, tmp_path):
    assert certify(fault, tmp_path, project).shortcomings() == []


@pytest.mark.slow
@pytest.mark.parametrize("fault", [Fault(USERS_GAME, "none", "tests/catalogue/caravan/caravan.mjs", [])])
def test_the_port_that_faults_are_planted_in_is_correct(fault, project, tmp_path):
    assert certify(fault, tmp_path, project).failures == []
