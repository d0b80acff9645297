"""Puts a scene's frames on the page, and paints the likely next ones while the learner reads."""

import asyncio
import contextlib
import functools
import gc
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import ipywidgets
from IPython import get_ipython

from ..views.canvas import Canvas, image_metadata
from ..views.frames import Frame, paint_frame, paragraph
from ..views.scenes import Scene
from .parts import Parts

State: TypeAlias = tuple[tuple[str, Any], ...]  # the arguments of the scene's `draw`
FRAMES_KEPT = 200
SETTLE = 0.002  # seconds to wait for more clicks, so that only the latest is painted
HEAD_START = 0.006  # seconds for a frame to leave the kernel before the next one is painted
NO_HURRY = 0.05  # the same if the next is ready: leave the processor to the browser
APPEARING = 0.25  # the same for a widget's first frame, while the browser builds the widget
TO_PAINT = 0.04  # seconds for the browser to show a frame


def later(seconds: float, action: Callable[..., None], *arguments: Any) -> asyncio.Handle | None:
    """Schedule on the kernel's event loop. Outside a kernel there is no later."""
    try:
        return asyncio.get_running_loop().call_later(seconds, action, *arguments)
    except RuntimeError:
        return None


def _clicked() -> bool:
    """Clicks queue up, but a slider holds its next value back until the kernel is done."""
    kernel = getattr(get_ipython(), "kernel", None)
    message = kernel.get_parent() if kernel else {}
    return message.get("content", {}).get("data", {}).get("method") == "custom"


def after_the_picture(action: Callable[[], None]) -> None:
    """Let the browser paint a click's frame before it is given anything else to do."""
    if _clicked():
        later(TO_PAINT, action)
    else:
        action()


@functools.cache
def _spare_the_libraries() -> None:
    """The garbage collector would otherwise search them now and then, for 0.2 s in mid-click."""
    if get_ipython():
        gc.freeze()


class Screen:
    def __init__(self, parts: Parts, scene: Scene) -> None:
        _spare_the_libraries()
        self.html = parts.make(ipywidgets.HTML)
        self.canvas = Canvas(scene)
        self.frames: dict[State, Frame] = {}
        self.pending: asyncio.Handle | None = None
        self.foreseen: State | None = None

    def frame(self, state: State) -> Frame:
        frame = self.frames.pop(state, None) or paint_frame(self.canvas, **dict(state))
        self.frames[state] = frame
        if len(self.frames) > FRAMES_KEPT:
            del self.frames[next(iter(self.frames))]
        return frame

    def show(self, state: State, below: Callable[[Frame], str], ahead: Sequence[State]) -> None:
        """Show the picture of `state` over the HTML that `below` gives, then paint `ahead`."""
        if self.pending:
            self.pending.cancel()
        show_now = functools.partial(self._show_now, state, below, ahead)
        if state not in self.frames and _clicked():
            self.pending = later(SETTLE, show_now)
        else:
            show_now()

    def still(self, state: State, kind: str) -> tuple[dict[str, Any], dict[str, Any]]:
        frame = self.frame(state)
        return {"image/png": frame.png, "text/plain": f"{kind}: {frame.alt}"}, image_metadata(
            frame.alt
        )

    def _show_now(
        self, state: State, below: Callable[[Frame], str], ahead: Sequence[State]
    ) -> None:
        with self.reporting_errors():
            frame = self.frame(state)
            self.html.value = frame.picture_html + below(frame)
        ready = all(state in self.frames for state in ahead[:1])
        urgent = state == self.foreseen and not ready  # a drag skips frames, so it can wait
        wait = APPEARING if len(self.frames) == 1 else HEAD_START if urgent else NO_HURRY
        self.foreseen = ahead[0] if ahead else None
        self.pending = later(wait, self._paint_ahead, ahead)

    def _paint_ahead(self, states: Sequence[State]) -> None:
        """One frame a turn of the event loop, so that a click never waits for more than one."""
        missing = [state for state in states if state not in self.frames]
        if missing:
            with contextlib.suppress(Exception):  # it is reported if the learner goes there
                self.frame(missing[0])
            self.pending = later(SETTLE, self._paint_ahead, missing[1:])

    @contextlib.contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """JupyterLab sends a callback's error to a hidden log, so show it on the page."""
        try:
            yield
        except Exception as error:
            self.html.value = paragraph(f"{type(error).__name__}: {error}", "lesson-error")
            raise
