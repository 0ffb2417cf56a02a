#!/usr/bin/env python3
"""Every case of the `runs` judge must give its results after each of our passes too.

    passes.py RUNS TOOL

The examples `dead_code` and `inline` must be built in `examples/` beside TOOL. RUNS calls this script in place of TOOL.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PASSES = ["dead_code", "inline", "extract", "strip", "link"]


def rival(text: str) -> str:
    """A module with the same header, and a private variable for each private name of this one."""
    header = re.findall(r"^\.(?:version|target|address_size)\b.*", text, re.MULTILINE)
    variables = re.findall(r"^\.(?:global|const|shared) [^=;]*?([\w$]+)\s*[\[=;]", text, re.MULTILINE)
    functions = re.findall(r"^\.func\s*(?:\([^)]*\))?\s*([\w$]+)", text, re.MULTILINE)
    own = [f".global .u32 {name} = 7;" for name in sorted({*variables, *functions})]
    sections = [".section .debug_str { .b8 0 }"] if "debug" in "".join(header) else []
    return "\n".join([*header, *own, ".visible .entry rival_kernel() { ret; }", *sections, ""])


def run_after(name: str, tool: Path, module: Path, rest: list[str]) -> int:
    with tempfile.TemporaryDirectory() as work:
        other, changed = Path(work, "rival.ptx"), Path(work, "changed.ptx")
        other.write_text(rival(module.read_text()))
        commands: dict[str, list[str | Path]] = {
            "extract": [tool, "extract", "--kernel", rest[rest.index("--kernel") + 1]],
            "strip": [tool, "strip", "--unused"],
            "link": [tool, "link", other],
        }
        command = commands.get(name, [tool.parent / "examples" / name])
        changed.write_bytes(subprocess.run([*command, module], stdout=subprocess.PIPE, check=True).stdout)
        return subprocess.run([tool, "run", changed, *rest], check=False).returncode


def main(arguments: list[str]) -> int:
    if "JUDGED_PASS" in os.environ:
        return run_after(os.environ["JUDGED_PASS"], Path(os.environ["JUDGED_TOOL"]), Path(arguments[1]), arguments[2:])
    if len(arguments) != 2:
        sys.exit(__doc__)
    status = 0
    for name in PASSES:
        print(f"after {name}: ", end="", flush=True)
        settings = {**os.environ, "JUDGED_PASS": name, "JUDGED_TOOL": os.path.abspath(arguments[1])}
        status |= subprocess.run(
            [sys.executable, arguments[0], os.path.abspath(__file__)], env=settings, check=False
        ).returncode
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
