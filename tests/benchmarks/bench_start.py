import subprocess
import sys
from functools import partial

from .timing import race


def python(code):
    subprocess.run([sys.executable, "-c", code], check=True)


def rows():
    seaborn = partial(python, "import seaborn")
    yield race(
        "`import lesson_lib`", partial(python, "import lesson_lib"), "`import seaborn`", seaborn, 2
    )
    first_use = partial(python, "import lesson_lib as ll; ll.agglomerate, ll.distances, ll.stepper")
    yield race("The same, then first use of the stepper", first_use, "`import seaborn`", seaborn)
