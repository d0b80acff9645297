import asyncio
import re

import pytest

import lesson_lib as ll
from lesson_lib.widgets import screen
from lesson_lib.widgets import stepper as stepper_module
from tests.helpers import noise, on_a_line, press, shown, square, words

FIVE = square(on_a_line(0, 4, 9, 15, 16).to_numpy())


@pytest.fixture
def stepper():
    return ll.stepper(ll.agglomerate.steps(FIVE))


def test_buttons_and_slider_move_together_and_stop_at_the_ends(stepper):
    moves = [
        ("Previous step", 0),
        ("Next step", 1),
        ("Last", 9),
        ("Next step", 9),
        ("Previous step", 8),
        ("First", 0),
    ]
    for name, index in moves:
        press(stepper, name)
        assert stepper.index == stepper.slider.value == index
    stepper.slider.value = 3
    assert "r = A and s = B, so they join at height 4" in words(stepper)


def test_pseudocode_and_source_light_the_same_step(stepper):
    stepper.go(2)
    assert re.findall("<mark>(.*?)</mark>", shown(stepper)) == [
        "    Replace r and s by t, and find D(i, t) for every other i"
    ]
    press(stepper, "Python")
    lit = re.sub("<.*?>", "", "".join(re.findall("<mark>(.*?)</mark>", shown(stepper))))
    assert "yield Updated" in lit and "yield Closest" not in lit


@pytest.mark.parametrize(
    "choice, verdict", [("D and E", "Right."), ("A and B", "Not quite. They are 4 apart")]
)
def test_predict_asks_then_reveals(stepper, choice, verdict):
    press(stepper, "Predict")
    press(stepper, "Next step")
    assert stepper.index == 0 and words(stepper) == "Which pair joins next?"
    press(stepper, choice)
    assert (
        stepper.index == 1 and words(stepper).startswith(verdict) and not stepper.choices.children
    )


def test_a_question_can_be_skipped_or_left(stepper):
    for name, index, asking in (
        ("Predict", 0, False),
        ("Next step", 0, True),
        ("Next step", 1, False),
        ("Next step", 1, True),
        ("Previous step", 1, False),
    ):
        press(stepper, name)
        assert (stepper.index, bool(stepper.choices.children)) == (index, asking)


def test_by_phase_halves_the_clusters_of_a_long_run():
    stepper = ll.stepper(ll.agglomerate.steps(ll.distances(noise(100, 5))))
    press(stepper, "By phase")
    left = []
    for name in ["Next step"] * 3 + ["Previous step"] * 3:
        press(stepper, name)
        left.append(100 - stepper.index // 2)
    assert left == [64, 32, 16, 32, 64, 100]


def test_play_runs_to_the_end_and_pauses_for_a_question(stepper, monkeypatch):
    monkeypatch.setattr(stepper_module, "SECONDS_A_STEP", 0)

    async def play():
        press(stepper, "Play")
        for _ in range(100):
            await asyncio.sleep(0)

    asyncio.run(play())
    assert (stepper.index, stepper.play.value) == (9, False)
    press(stepper, "Predict")
    asyncio.run(play())
    assert (stepper.index, stepper.play.value, bool(stepper.question)) == (0, False, True)


def test_a_burst_of_clicks_paints_only_the_last_and_then_looks_ahead(stepper, monkeypatch):
    monkeypatch.setattr(screen, "_clicked", lambda: True)

    async def burst():
        for _ in range(5):
            press(stepper, "Next step")
        async with asyncio.timeout(30):
            while len(stepper.screen.frames) < 5:
                await asyncio.sleep(0.01)

    asyncio.run(burst())
    assert [dict(state)["index"] for state in stepper.screen.frames] == [0, 5, 6, 7, 8]


def test_an_error_in_a_callback_is_shown_and_raised(stepper, monkeypatch):
    monkeypatch.setattr(stepper.view, "draw", lambda index: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        stepper.slider.value = 4
    assert words(stepper) == "ZeroDivisionError: division by zero"


def test_the_output_carries_a_still_picture(stepper):
    data, metadata = stepper._repr_mimebundle_()
    assert (
        data["image/png"].startswith(b"\x89PNG")
        and "Average linkage" in metadata["image/png"]["alt"]
    )
    assert data["application/vnd.jupyter.widget-view+json"]["model_id"] == stepper.model_id


def test_changing_the_input_later_does_not_change_a_stepper():
    D = FIVE.to_numpy().copy()
    first, second = ll.stepper(ll.divide.steps(D)), ll.stepper(iter(ll.divide.steps(D.copy())))
    D[:] = 0
    for stepper in first, second:
        stepper.go(2)
    assert shown(first) == shown(second)


def test_what_is_not_a_run_is_refused():
    for wrong in ll.agglomerate(FIVE), FIVE, []:
        with pytest.raises(ll.InputError, match=r"ll.agglomerate.steps\(D\)"):
            ll.stepper(wrong)
    with pytest.raises(ll.InputError, match="whole run"):
        ll.stepper(ll.agglomerate.steps(FIVE)[:4])
    with pytest.raises(ll.InputError, match="start must be a whole number from 0 to 9"):
        ll.stepper(ll.agglomerate.steps(FIVE), start=10)
