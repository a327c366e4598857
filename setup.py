"""Everything else about the package is in pyproject.toml."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithEditor(build_py):
    """Adds the page's sources, whose editor `leafseg review` serves."""

    def run(self) -> None:
        super().run()
        shutil.copytree("web", Path(self.build_lib, "leafseg_core/desktop/review/web"), dirs_exist_ok=True)


setup(cmdclass={"build_py": BuildWithEditor})
