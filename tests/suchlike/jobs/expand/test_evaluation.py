import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from suchlike.errors import UsageError
from suchlike.jobs.expand.evaluation import Evaluation, evaluate
from suchlike.results import Instance


def test_a_worked_example():
    instances = [
        Instance("ＭＡＲＳ", 1.0, True),
        Instance("Red Planet", 0.9, True),
        Instance("Pluto", 0.8, True),
        Instance("Morning Star", 0.7, True, aliases=["venus"]),
        Instance("Earth", 0.1, False),
    ]
    answers = [["Mars", "Red Planet"], ["Venus"], ["Earth"], ["Saturn"], ["saturn"]]
    assert evaluate(instances, answers) == Evaluation(
        precision=2 / 3,
        recall=2 / 4,
        f1=4 / 7,
        average_precision=pytest.approx((1 + 2 / 3 + 3 / 4) / 4),
        wrong=["Pluto"],
        missed=["Earth", "Saturn"],
    )


def test_a_shared_alias_does_not_hide_an_answer():
    answers = [["Lakers", "LA", "Clippers"], ["Clippers", "LA"]]
    for names in (["Lakers", "LA"], ["Clippers", "Lakers"]):
        assert evaluate([Instance(name, 1.0, True) for name in names], answers).recall == 1


def test_no_answers():
    with pytest.raises(UsageError, match="empty"):
        evaluate([], [])


def verdicts(instances, answers):
    """Each row's answer, or None if it is wrong, with repeats of an answer left out."""
    found = []
    for instance in instances:
        matches = [names for name in [instance.name, *instance.aliases] for names in answers if name in names]
        if not matches or matches[0] not in found:
            found.append(matches[0] if matches else None)
    return found


NAMES = st.sampled_from("abcdefghij")


@settings(derandomize=True)
@given(
    st.lists(st.builds(Instance, NAMES, st.just(1.0), st.booleans(), st.lists(NAMES, max_size=2))),
    st.lists(st.sampled_from([["a", "b"], ["c"], ["d", "e", "f"], ["g"]]), min_size=1, unique_by=tuple),
)
def test_agrees_with_a_naive_oracle(instances, answers):
    right = [verdict is not None for verdict in verdicts(instances, answers)]
    average = sum(sum(right[:r]) / r * right[r - 1] for r in range(1, len(right) + 1)) / len(answers)
    accepted = verdicts([instance for instance in instances if instance.accepted], answers)
    hits = len(accepted) - accepted.count(None)
    precision, recall = hits / max(len(accepted), 1), hits / len(answers)
    f1 = 2 * precision * recall / (precision + recall) if hits else 0

    result = evaluate(instances, answers)
    figures = (result.precision, result.recall, result.f1, result.average_precision)
    assert figures == pytest.approx((precision, recall, f1, average))
    assert len(result.wrong) == accepted.count(None)
    assert result.missed == [names[0] for names in answers if names not in accepted]
