from conformance.core.reach import Finds, Reach


def test_what_several_batches_meet_is_counted_once_and_at_its_first_case():
    early, late = Finds(), Finds()
    early.note(["door", "key"], 10)
    late.note(["key", "boss"], 30)
    for total in (early + late, late + Finds.from_json(early.to_json())):
        assert (total.cases, sorted(total.firsts.values())) == (30, [10, 10, 30])


def test_lengths_are_counted_in_powers_of_two_and_kept():
    reach = Reach()
    for length in (0, 1, 2, 3, 4, 100):
        reach.count_game(length)
    assert (reach + Reach.from_json(reach.to_json())).lengths == {0: 2, 1: 2, 2: 4, 4: 2, 64: 2}
