"""Start JupyterLab on the course. Its token and its binding to localhost stay as they are."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyterlab.labapp import LabApp

from .folders import START, course_folder

LARGEST_UPLOAD = 200_000_000  # bytes; by default a file over 10 MB is dropped without a word
# A pop-up that offers news, and nbgrader's own menus, which know nothing of our handouts.
CLUTTER = ["@jupyterlab/apputils-extension:announcements", "@jupyter/nbgrader"]
SETTINGS = [
    f"--LabApp.default_url=/lab/tree/{START.as_posix()}",
    f"--ServerApp.kernel_websocket_connection_class={__name__}.PromptConnection",
    # JupyterLab would otherwise ask the internet for news, updates and extensions.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    # Containers often have no other user than root, and Jupyter would refuse to start there.
    "--allow-root",
]


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once. Otherwise TCP holds a frame for 40 ms during fast clicks."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def _without_clutter(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    return {**page, "disabledExtensions": [*page.get("disabledExtensions", []), *CLUTTER]}


def open_course(jupyter_options: list[str]) -> None:
    options = [f"--ServerApp.root_dir={course_folder()}", *SETTINGS, *jupyter_options]
    web = {"page_config_hook": _without_clutter, "websocket_max_message_size": LARGEST_UPLOAD}
    LabApp.initialize_server(options, tornado_settings=web).start()
