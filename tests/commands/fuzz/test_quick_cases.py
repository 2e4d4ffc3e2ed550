"""`quick = true`: played games again on other deals, compared at their last state alone."""

import pytest

pytestmark = pytest.mark.search

FUZZ = ("fuzz", "--seed", 0, "--jobs", 1, "--cases", 20_000)
REPLY = 'send({"id"'
LOG = "print(request['config'], len(request['cases']), file=open('log', 'a'))"


@pytest.fixture
def quick(toy):
    toy.edit("spec/climb/suite.toml", "cases = 48", "cases = 1000\nquick = true")
    return toy


def test_nearly_all_commands_are_in_quick_cases_and_are_counted_apart(quick):
    report = quick.report(*FUZZ).report
    reach = report["reach"]["climb"]
    assert report["cases"] == 20_000
    assert reach["unobserved"] > 10 * reach["commands"] > 0
    assert reach["unobserved"] + reach["strides"] + reach["commands"] == report["commands"]


def test_a_fault_on_one_deal_in_thousands_is_found(quick):
    quick.edit("port.py", "seed % 7,", "(seed + (seed % 2999 == 1234)) % 7,")
    assert quick.report(*FUZZ).failure["case"]["seed"] % 2999 == 1234


def test_a_long_campaign_deals_each_round_on_variations_of_its_config(quick):
    quick.edit("port.py", REPLY, f"{LOG}; {REPLY}")
    quick.run(*FUZZ[:-1], 60_000)
    requests = [line.rsplit(" ", 1) for line in (quick.root / "log").read_text().splitlines()]
    played = {config for config, count in requests if int(count) < 10}
    assert len({config for config, _ in requests} - played) > 10
