"""What setuptools must do besides its usual work: make the command, and put it in the package.

pyproject.toml names these classes. They run at the top of the tree.
"""

import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

from setuptools.command.build_py import build_py

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:  # before setuptools 70.1
    from wheel.bdist_wheel import bdist_wheel

VERSION = re.findall(r'#define PB_VERSION "(.*)"', Path("theorems/plugin.h").read_text("utf-8"))[0]


class BuildWithCommand(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        # Left to itself, make would install what is missing as root, which nobody expects of pip.
        for step in (["property_tests/tools/packages", "--name-only", "build"],
                     ["make", "BUILD=build", "build/pairbound"]):
            if subprocess.run(step).returncode != 0:
                raise SystemExit("The pairbound command was not built, for the reason above.")
        root = self.get_package_dir("") if self.editable_mode else self.build_lib
        shutil.copy("build/pairbound", Path(root, "pairbound", "pairbound"))

    def get_source_files(self) -> list[str]:
        """What a source distribution holds."""
        folders = ("core", "theorems", "property_tests", "fixtures", "coverage", "docs")
        return ["Makefile", *(str(path) for folder in folders for path in Path(folder).rglob("*")
                              if path.is_file() and path.suffix != ".pyc")]


class PlatformWheel(bdist_wheel):  # type: ignore[misc]
    """The wheel suits any Python 3, but only this kind of machine."""

    def initialize_options(self) -> None:
        super().initialize_options()
        self.plat_name = sysconfig.get_platform()
