#!/usr/bin/env python3
"""How many faulty asm statements `check-asm` finds, with ptxas as the judge.

usage: inline_asm.py PTX_TOOLS PTXAS HEADERS [SEED]

It reads the statements with patterns of its own, changes one thing in each, and keeps 500 that ptxas then refuses on
every target.
"""

import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

WANTED = 500
TARGETS = ["sm_100a", "sm_90a", "sm_120a", "sm_107a", "sm_103a", "sm_110a", "sm_75"]
TYPES = {"h": ".b16", "r": ".b32", "l": ".b64", "q": ".b128", "f": ".f32", "d": ".f64"}
CONSTANTS = [1, 16, 128]
LITERALS = r'(?:\s*"(?:[^"\\\n]|\\.)*")+'
STATEMENT = re.compile(rf"\basm(?:\s+volatile)?\s*\(({LITERALS})(\s*(?::.*?)?)\);", re.S)
MODIFIER = re.compile(r"\.\w+(?:::\w+)*")
PLACEHOLDER = re.compile(r"%\d+")


@dataclass(frozen=True)
class Asm:
    text: str
    constraints: tuple[str, ...]

    def cpp(self) -> str:
        def operands(outputs: bool) -> str:
            return ", ".join(f'"{each}"(x)' for each in self.constraints if (each[0] in "=+") == outputs)

        return f'asm volatile("{self.text}" : {operands(True)} : {operands(False)});\n'

    def ptx(self, target: str, constant: int) -> str:
        letters = [each[-1] for each in self.constraints]
        declared = "".join(f".reg {TYPES[c]} %op{n};\n" for n, c in enumerate(letters) if c in TYPES)

        def operand(found: re.Match[str]) -> str:
            number = int(found[0][1:])
            return str(constant) if letters[number : number + 1] == ["n"] else f"%op{number}"

        body = PLACEHOLDER.sub(operand, self.text).replace("%%", "%").encode().decode("unicode_escape")
        return f".version 9.5\n.target {target}\n.address_size 64\n.entry k() {{\n{declared}{body}\n}}\n"


def statements(headers: Path) -> list[Asm]:
    found = []
    for path in sorted(path for path in headers.rglob("*") if path.is_file()):
        for literals, operands in STATEMENT.findall(path.read_text(errors="replace")):
            text = "".join(re.findall(r'"((?:[^"\\]|\\.)*)"', literals))
            found.append(Asm(text, tuple(re.findall(r'"([=+]?\w)"\s*\(', operands))))
    return found


def mutant(asm: Asm, words: list[str], rng: random.Random) -> Asm:
    def change(pattern: re.Pattern[str] | str, new: str) -> Asm:
        places = list(re.finditer(pattern, asm.text))
        if not places:
            return asm
        place = rng.choice(places)
        return replace(asm, text=asm.text[: place.start()] + place.expand(new) + asm.text[place.end() :])

    def constraint() -> Asm:
        new = list(asm.constraints)
        if new:
            at = rng.randrange(len(new))
            new[at] = new[at][:-1] + rng.choice("hrlfdn")
        return replace(asm, constraints=tuple(new))

    return rng.choice(
        [
            change(MODIFIER, ""),
            change(MODIFIER, rng.choice(words)),
            change(MODIFIER, r"\g<0>" + rng.choice(words)),
            change(r"(?<![\\%])([a-z])([a-z])", r"\2\1"),
            change(PLACEHOLDER, f"%{rng.randrange(len(asm.constraints) + 1)}"),
            change(r", *%\d+", ""),
            change(PLACEHOLDER, r"\g<0>, \g<0>"),
            change(r"[\[\]{};,]", ""),
            change(r"\[(%\d+)\]", r"\1"),
            constraint(),
        ]
    )


def main(tool: str, ptxas: str, headers: str, seed: str = "1") -> None:
    rng, originals = random.Random(int(seed)), statements(Path(headers))
    words = sorted({word for asm in originals for word in MODIFIER.findall(asm.text)})
    with tempfile.TemporaryDirectory() as folder:
        module, source = Path(folder, "m.ptx"), Path(folder, "m.cu")

        def assembles(asm: Asm) -> bool:
            for constant in CONSTANTS if "n" in asm.constraints else CONSTANTS[:1]:
                for target in TARGETS:
                    module.write_text(asm.ptx(target, constant))
                    call = [ptxas, "-O0", "-arch", target, str(module), "-o", f"{module}.cubin"]
                    if subprocess.run(call, capture_output=True).returncode == 0:
                        return True
            return False

        refused, missed = 0, 0
        while refused < WANTED:
            original = rng.choice(originals)
            changed = mutant(original, words, rng)
            if changed == original or not assembles(original) or assembles(changed):
                continue
            refused += 1
            source.write_text(changed.cpp())
            if subprocess.run([tool, "check-asm", str(source)], capture_output=True).returncode != 1:
                missed += 1
                print("missed:", changed.cpp(), end="")
    print(f"found {refused - missed} of {refused}, from {len(originals)} statements")


if __name__ == "__main__":
    main(*sys.argv[1:])
