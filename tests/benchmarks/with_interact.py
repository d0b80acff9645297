"""What a lecturer would write without our widgets: `interact` and pyplot, on the same views."""

import matplotlib.pyplot as plt
from IPython.display import display
from ipywidgets import IntSlider, interact

import lesson_lib as ll
from lesson_lib.views import study_pictures
from lesson_lib.views.canvas import DPI, WIDTH
from lesson_lib.views.registry import view_of
from lesson_lib.views.style import course_style
from lesson_lib.widgets.explorer import _input
from lesson_lib.widgets.parts import Parts


def _follow(view, **inputs):
    def show(**state):
        with course_style():
            view.layout(plt.figure(figsize=(WIDTH, view.height), dpi=DPI))
            print(view.draw(**state).sentence)
            plt.show()

    interact(show, **inputs)


def stepper(steps, start=0, predict=False):
    _follow(view_of(steps), index=IntSlider(start, max=len(steps) - 1))


def explore(view):
    _follow(view, **{name: _input(Parts(), control) for name, control in view.controls.items()})


def desk_panel(desk, picture, *names):
    def show(**choices):
        desk.study = desk.study.choose(**choices)
        with course_style():
            display(getattr(study_pictures, picture).__wrapped__(desk.study)[0])

    plt.close(plt.figure())  # lets IPython show figures
    inputs = desk._inputs()
    for name in names:
        inputs[name].value = getattr(desk.study.recipe, name)
    interact(show, **{name: inputs[name] for name in names})


def take_over():
    ll.stepper, ll.explore = stepper, explore
