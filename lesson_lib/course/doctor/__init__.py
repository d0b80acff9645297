"""`lessons doctor`: name the cause and the cure of a broken set-up, and change nothing."""

import sys
from pathlib import Path

from .extensions import slide_faults, widget_faults
from .kernel import kernel_faults
from .shadows import shadow_faults


def examine(folder: Path) -> bool:
    """Print the findings, and tell whether all is well."""
    print(f"Python: {sys.executable}\nCourse: {folder}\n")
    well = True
    for title, findings in [
        ("Widgets in JupyterLab", widget_faults()),
        ("Slides in JupyterLab", slide_faults()),
        ("The kernel and its libraries", kernel_faults()),
        ("Files that hide a library", shadow_faults(folder)),
    ]:
        faults = dict.fromkeys(findings)  # each once
        print(f"{title}: {'FAULT' if faults else 'ok'}")
        for fault in faults:
            print(f"  Cause: {fault.cause}\n  Cure:  {fault.cure}")
        well = well and not faults
    if well:
        print(
            "\nNo fault found. Start the course with `lessons`, since another Jupyter has its own\n"
            "extensions and kernels. Controls appear once you choose Run > Run All Cells."
        )
    else:
        print("\nAfter a cure, stop JupyterLab, start `lessons` again and reload the page.")
    return well
