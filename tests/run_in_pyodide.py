"""Runs pytest inside Pyodide, where a test that calls a desktop-only library is skipped at the call."""

import importlib.machinery
import sys
import types

import pytest

DESKTOP_ONLY = (
    "PIL",
    "bench",
    "click",
    "cv2",
    "leafseg_core.desktop",
    "leafseg_core.research",
    "maxflow",
    "scipy",
    "skimage",
    "sklearn",
)


class Absent(types.ModuleType):
    """Stands in for such a library, and for anything in it."""

    __path__ = ()

    def __getattr__(self, name):
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return Absent(f"{self.__name__}.{name}")

    def __call__(self, *args, **kwargs):
        pytest.skip(f"{self.__name__} needs the desktop", allow_module_level=True)


class AbsentFinder:
    def find_spec(self, name, path, target=None):
        if any(f"{name}.".startswith(f"{library}.") for library in DESKTOP_ONLY):
            return importlib.machinery.ModuleSpec(name, self)
        return None

    def create_module(self, spec):
        return Absent(spec.name)

    def exec_module(self, module):
        pass


sys.meta_path.insert(0, AbsentFinder())
plain = ["-q", "--capture=sys", "-p", "no:faulthandler", "-p", "no:cacheprovider", "-m", "not desktop"]
sys.exit(pytest.main([*plain, *sys.argv[1:]]))
