"""Puts the command, and on Linux the library that `exec` needs beside it, into a wheel."""
import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CargoHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("cargo"):
            raise RuntimeError("building ptx-tools from source needs Rust: see https://rustup.rs")
        packages = ["-p", "ptx-tools", *(["-p", "ptx-driver"] if sys.platform == "linux" else [])]
        command = ["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics", *packages]
        said = subprocess.run(command, cwd=self.root, stdout=subprocess.PIPE, text=True, check=True).stdout
        for message in map(json.loads, said.splitlines()):
            if {"bin", "cdylib"} & set(message.get("target", {}).get("kind", [])):
                file = message["executable"] or message["filenames"][0]
                build_data["shared_scripts"][file] = Path(file).name
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
