"""The first Python that the browser runs."""

import gc
import sys
from types import ModuleType

# An import makes many objects that last, and looking among them for garbage delays a figure.
gc.set_threshold(50_000)

# ipywidgets and anywidget import these for features that figures do not use.
STAND_INS: dict[str, dict[str, object]] = {
    "IPython": {"get_ipython": lambda: None},
    "IPython.display": {"display": print, "clear_output": print},
    "IPython.core": {},
    "IPython.core.interactiveshell": {"InteractiveShell": object},
    "psygnal": {"Signal": lambda *_: None},
}
for name, contents in STAND_INS.items():
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(contents)
