from conformance.core.cases import Case
from conformance.transport.history import PlayedCases
from conformance.transport.protocol import Request

FAILING = Case("sums", "last", 99, [5])


def history_of(*requests):
    history = PlayedCases()
    for request in requests:
        history.note(request)
    return history


def test_the_first_case_of_each_config_is_remembered_however_much_follows():
    cases = [Case("sums", config, seed, [1]) for config in "ab" for seed in range(50)]
    before = history_of(*(Request.of([case]) for case in cases)).before(FAILING)
    assert before == (cases[0], cases[50], *cases[-8:])


def test_a_resumed_case_still_shows_its_config():
    history = history_of(Request("sums", "a", [{"state": {}, "commands": [3]}]))
    assert history.before(FAILING) == (Case("sums", "a", 99, ()),)


def test_what_follows_a_case_and_other_suites_are_left_out():
    cases = [Case("sums", "a", seed, []) for seed in range(3)]
    other, own, later = Request.of([Case("dice", "a", 1, [])]), Request.of(cases), Request.of(cases)
    assert history_of(other, own, later).before(cases[1], own, 1) == (cases[0],)
