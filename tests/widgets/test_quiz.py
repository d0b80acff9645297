import pytest

import lesson_lib as ll
from tests.helpers import press


def test_each_choice_gets_its_own_feedback_as_text():
    quiz = ll.ask(
        ll.Question("Is 1 < 2?", "yes", "It is.", {"no": "<Look> again.", "maybe": "Decide."})
    )
    assert quiz.feedback.value == ""
    for choice, heard in (
        ("no", "Not quite. &lt;Look&gt; again."),
        ("maybe", "Decide."),
        ("yes", "Right. It is."),
    ):
        press(quiz, choice)
        assert heard in quiz.feedback.value


def test_the_right_choice_has_no_fixed_place():
    questions = [ll.Question(f"Q{i}", "a", "", {"b": "No.", "c": "No."}) for i in range(20)]
    assert {question.choices.index("a") for question in questions} == {0, 1, 2}


def test_faulty_questions_are_refused():
    with pytest.raises(ll.InputError, match="each with feedback"):
        ll.Question("Q", "a", "", {"b": ""})
    with pytest.raises(ll.InputError, match="number must be a whole number from 1 to 4"):
        ll.quiz("03_linkage", 0)
    with pytest.raises(ll.InputError, match="lesson must be one of"):
        ll.quiz("linkage", 1)
