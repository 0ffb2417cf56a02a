"""Runs csmith's programs on the host and, compiled by clang, as PTX. The checksums must agree."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

CSMITH = ["--no-argc", "--no-packed-struct", "--max-funcs", "6"]
# Stands in for csmith's header, which needs a C library.
HEADER = """
#include <stdint.h>
#include <limits.h>
#include <float.h>
#define STATIC static
#define UNDEFINED(x) (x)
#define LOG_INDEX
#define LOG_EXEC
#define FUNC_NAME(x) (safe_##x)
#define printf(...) 0
float fabsf(float); double fabs(double);
#include <safe_math.h>
uint32_t checksum;
static uint32_t crc32_context = 1;
static void transparent_crc(uint64_t value, const char *name, int show) {
    for (int i = 0; i < 64; i += 8) crc32_context = (crc32_context ^ (uint8_t)(value >> i)) * 16777619u;
}
#define crc32_gentab()
#define platform_main_begin()
#define platform_main_end(sum, show) checksum = (sum)
"""
HOST = """
#undef main
#undef printf
int printf(const char *, ...);
int main(void) { program(); printf("%u", checksum); }
"""
ENTRY = """
.visible .entry judge(.param .u64 out) {
    .reg .b64 p; .reg .b32 sum; .param .b32 status;
    call (status), program, ();
    ld.param.u64 p, [out]; ld.global.u32 sum, [checksum]; st.global.u32 [p], sum;
}
"""


def call(work: Path, *command: str, timeout: float = 120) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=work, capture_output=True, text=True, timeout=timeout, check=False)


def judge(tool: str, seed: int, work: Path) -> tuple[str, str]:
    """Gives the verdict on one program, and the details of a bad one."""
    flags = ["-w", "-I.", "-I" + os.environ.get("CSMITH_INCLUDE", "/usr/include/csmith"), "-Dmain=program"]
    made = call(work, "csmith", "--seed", str(seed), *CSMITH)
    made.check_returncode()
    (work / "csmith.h").write_text(HEADER)
    (work / "device.c").write_text(made.stdout)
    (work / "host.c").write_text(made.stdout + HOST)
    if (built := call(work, os.environ.get("CC", "cc"), *flags, "host.c", "-o", "host")).returncode:
        sys.exit(built.stderr)
    try:
        host = call(work, "./host", timeout=0.3)
    except subprocess.TimeoutExpired:
        return "skipped: too long on the host", ""
    host.check_returncode()
    level = f"-O{seed % 3}"
    target = ["--target=nvptx64-nvidia-cuda", "-march=sm_75", "-ffreestanding", level]
    if call(work, os.environ.get("CLANG", "clang"), *target, *flags, "-S", "device.c", "-o", "k.ptx").returncode:
        return "skipped: clang fails", ""
    ptx = (work / "k.ptx").read_text()
    # clang 14 shrinks a static variable with two values to one byte, and then reads more than that byte.
    for name in re.findall(r"^\.global \.align \d+ \.u8 ([\w$]+)[; ]", ptx, re.MULTILINE):
        ptx = re.sub(rf"ld\.global\.u\d+(?=\s+%\w+, \[{re.escape(name)}\])", "ld.global.u8", ptx)
    (work / "k.ptx").write_text(ptx + ENTRY)
    run = [tool, "run", "k.ptx", "--grid", "1", "--block", "1", "--timeout", "60", "-o", "out"]
    checked = last = call(work, *run, "--", "zeros:u32:1")
    if checked.returncode:
        if call(work, os.environ["PTXAS"], "-arch=sm_75", "-O0", "k.ptx").returncode:
            return "skipped: ptxas refuses", ""
        last = call(work, *run, "--unchecked", "--", "zeros:u32:1")
    if last.returncode:
        return "stopped", f"{level}\n{last.stderr}"
    if (ours := int(np.load(work / "out/0.npy")[0])) != int(host.stdout):
        return "wrong", f"{level}: ours {ours:#x}, the host's {int(host.stdout):#x}"
    return ("agree, but with a hazard", f"{level}\n{checked.stderr}") if checked.returncode else ("agree", "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="csmith's seed for the first program")
    parser.add_argument("--count", type=int, default=200, help="how many programs to judge")
    parser.add_argument("--keep", type=Path, help="a folder for the C and the PTX of each bad program")
    args = parser.parse_args()
    counts: Counter[str] = Counter()
    judged = 0
    for seed in range(args.seed, args.seed + 5 * args.count + 10):
        with tempfile.TemporaryDirectory() as folder:
            verdict, details = judge(str(args.tool.resolve()), seed, Path(folder))
            if details:
                print(f"seed {seed}: {verdict} {details}", flush=True)
            if details and args.keep:
                args.keep.mkdir(parents=True, exist_ok=True)
                for name in ("device.c", "k.ptx"):
                    (args.keep / f"{seed}-{name}").write_text((Path(folder) / name).read_text())
        counts[verdict] += 1
        judged += not verdict.startswith("skipped")
        if judged == args.count:
            break
    print(dict(counts))
    return 0 if counts["agree"] == args.count > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
