"""Start JupyterLab on the course. Who may connect is left to Jupyter, or to the hub."""

from pathlib import Path
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyterlab.labapp import LabApp

from .folders import START

FIRST_PAGE = f"/lab/tree/{START.as_posix()}"
LARGEST_UPLOAD = 200_000_000  # bytes; by default a file over 10 MB is dropped without a word
# A pop-up that offers news, and nbgrader's own menus, which know nothing of our handouts.
CLUTTER = ["@jupyterlab/apputils-extension:announcements", "@jupyter/nbgrader"]
# What serves those menus, at a cost of 40 MB.
UNUSED = ["assignment_list", "course_list", "formgrader", "validate_assignment"]
SETTINGS = [
    f"--LabApp.default_url={FIRST_PAGE}",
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


def open_course(folder: Path, jupyter_options: list[str]) -> None:
    _serve(LabApp, folder, jupyter_options)


def serve_for_hub(folder: Path, jupyter_options: list[str]) -> None:
    """Take the place of `jupyterhub-singleuser`."""
    from jupyterhub.singleuser.extension import JupyterHubSingleUser

    _serve(
        JupyterHubSingleUser, folder, [f"--ServerApp.default_url={FIRST_PAGE}", *jupyter_options]
    )


def _serve(application: Any, folder: Path, jupyter_options: list[str]) -> None:
    extensions = {f"nbgrader.server_extensions.{name}": False for name in UNUSED}
    chosen = [f"--ServerApp.root_dir={folder}", f"--ServerApp.jpserver_extensions={extensions}"]
    server = application.initialize_server(
        [*chosen, *SETTINGS, *jupyter_options],
        tornado_settings={"websocket_max_message_size": LARGEST_UPLOAD},
    )
    hook_of_hub = server.web_app.settings.get("page_config_hook", lambda handler, page: page)

    def without_clutter(handler: object, page: dict[str, Any]) -> dict[str, Any]:
        disabled = [*page.get("disabledExtensions", []), *CLUTTER]
        return hook_of_hub(handler, {**page, "disabledExtensions": disabled})

    server.web_app.settings["page_config_hook"] = without_clutter
    server.start()
