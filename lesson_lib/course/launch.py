"""Start JupyterLab on the course. Its token and its binding to localhost stay as they are."""

from typing import Any

from jupyterlab.labapp import LabApp

from .folders import START, course_folder

# JupyterLab would otherwise ask the internet for news, updates and extensions.
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


class CourseLab(LabApp):
    def initialize_handlers(self) -> None:
        super().initialize_handlers()
        self.settings["page_config_hook"] = _without_news


def _without_news(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """With no news to fetch, the pop-up that offers it would only cover the lesson."""
    off = [*page.get("disabledExtensions", []), "@jupyterlab/apputils-extension:announcements"]
    return {**page, "disabledExtensions": off}


def open_course(jupyter_options: list[str]) -> None:
    place = [
        f"--ServerApp.root_dir={course_folder()}",
        f"--LabApp.default_url=/lab/tree/{START.as_posix()}",
    ]
    # Containers often have no other user than root, and Jupyter would refuse to start there.
    CourseLab.launch_instance([*place, *OFFLINE, "--allow-root", *jupyter_options])
