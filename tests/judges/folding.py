"""Compares the tool with the constants that ptxas folds. A case that ptxas does not fold is not judged."""

import argparse
import itertools
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

Case = tuple[int, ...]
SECTIONS = r"(int|carry|logic|cmp|half-cmp|video|float|half)/|data/(cvt|cvt\.pack|prmt)$"
WIDTHS = {"p": 1, "b": 8, "rs": 16, "h": 16, "hh": 32, "r": 32, "u": 32, "s": 32, "f": 32, "rd": 64, "fd": 64}
# The bits of the exponent and of the fraction.
FLOATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
INTEGERS = [sign + str(bits) for sign in "us" for bits in (8, 16, 32, 64)]


@dataclass
class Form:
    """Statements, with the width of each register that they read and write."""

    text: str
    inputs: dict[str, int]
    outputs: dict[str, int]
    target: str = "sm_107a"

    def types(self) -> list[str]:
        return re.findall(r"\.((?:[usbf]|bf|tf)\d+(?:x\d)?|u?e\dm\dx2)\b", self.text.split()[0])

    def kernel(self, name: str, body: str) -> str:
        registers = (self.inputs | self.outputs).items()
        declared = "".join(f".reg .{'pred' if bits == 1 else f'b{bits}'} {r}; " for r, bits in registers)
        scratch = ".reg .b64 %in, %out, %t; .reg .b32 %lo, %hi;"
        return f".entry {name}(.param .u64 from, .param .u64 to) {{ {scratch} {declared}\n{body}\n}}\n"

    def once(self, sources: Sequence[str], offset: int) -> str:
        """Sets each input from the `%t` that its source leaves, and stores each output as two words."""
        lines = []
        for (name, bits), source in zip(self.inputs.items(), sources, strict=True):
            lines += [source, f"setp.ne.u64 {name}, %t, 0;" if bits == 1 else f"cvt.u{bits}.u64 {name}, %t;"]
        lines.append(self.text)
        for at, (name, bits) in enumerate(self.outputs.items(), offset):
            lines.append(f"selp.u64 %t, 1, 0, {name};" if bits == 1 else f"cvt.u64.u{bits} %t, {name};")
            lines.append(f"mov.b64 {{%lo, %hi}}, %t; st.volatile.global.b32 [%out+{8 * at}], %lo;")
            lines.append(f"st.volatile.global.b32 [%out+{8 * at + 4}], %hi;")
        return "\n".join(lines)

    def show(self, results: Case) -> str:
        """Results at the width of their type, where all NaNs are the same. In a pair, one is canonical."""
        ty, opcode, shown = (self.types() or [""])[0], self.text.split(".")[0], []
        for (name, bits), value in zip(self.outputs.items(), results, strict=True):
            if opcode == "cvt" and ty in INTEGERS and ".pack" not in self.text:
                value &= (1 << int(ty[1:])) - 1
            if (lane := ty.removesuffix("x2")) != ty and lane in FLOATS and bits > 1 and opcode != "set":
                ones = (1 << bits // 2) - 1
                lanes = {at: value >> at & ones for at in (0, bits // 2)}
                value = sum((ones >> 1 if nan(lane, part) else part) << at for at, part in lanes.items())
            is_nan = bits > 1 and opcode not in ("selp", "slct", "set") and nan(ty.replace("tf", "f"), value)
            shown.append(f"{name}={'nan' if is_nan else hex(value)}")
        return " ".join(shown)


def nan(ty: str, value: int) -> bool:
    exponent, fraction = FLOATS.get(ty, (0, 0))
    return ty in FLOATS and value & ((1 << exponent + fraction) - 1) > ((1 << exponent) - 1) << fraction


def header(target: str) -> str:
    return f".version 9.4\n.target {target}\n.address_size 64\n"


def execute(tool: Path, form: Form, cases: Sequence[Case], work: Path) -> list[Case] | None:
    """Runs a thread for each case. Gives nothing if the tool says that it has not implemented the form."""
    ins, outs, blocks = len(form.inputs), len(form.outputs), -(-len(cases) // 64)
    body = f"""ld.param.u64 %in, [from]; ld.param.u64 %out, [to]; mov.u32 %lo, %tid.x; mov.u32 %hi, %ctaid.x;
        mad.lo.u32 %lo, %hi, 64, %lo; mad.wide.u32 %in, %lo, {8 * ins}, %in;
        mad.wide.u32 %out, %lo, {8 * outs}, %out;
        {form.once([f"ld.global.u64 %t, [%in+{8 * at}];" for at in range(ins)], 0)}"""
    (work / "run.ptx").write_text(header(form.target) + form.kernel("k", body))
    np.save(work / "in.npy", np.resize(np.array(cases, np.uint64), max(1, blocks * 64 * ins)))
    launch = ["--grid", str(blocks), "--block", "64", "--threads", "1", "--unchecked", "-o", "."]
    command = [str(tool.resolve()), "run", "run.ptx", *launch, "--", "in.npy", f"zeros:u64:{blocks * 64 * outs}"]
    done = subprocess.run(command, cwd=work, capture_output=True, text=True, check=False)
    if done.returncode == 2 and "[unsupported]" in done.stderr:
        return None
    if done.returncode:
        sys.exit(f"{form.text}\n{done.stderr}")
    return [tuple(row) for row in np.load(work / "1.npy").reshape(-1, outs)[: len(cases)].tolist()]


class Tally:
    """Counts verdicts, prints the smallest disagreement of each form, and keeps rows for `judged.tsv`."""

    def __init__(self, seed: int) -> None:
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.rows: list[str] = []
        self.random = random.Random(seed)

    def compare(
        self, judge: str, form: Form, cases: Sequence[Case], ours: Sequence[Case] | None, theirs: Sequence[Case]
    ) -> None:
        counts = self.counts[judge]
        if ours is None:
            counts["forms not implemented"] += 1
            return

        def inputs(case: Case) -> str:
            return " ".join(f"{name}={value:#x}" for name, value in zip(form.inputs, case, strict=True))

        every = list(zip(cases, ours, theirs, strict=True))
        bad = [(case, a, b) for case, a, b in every if a != b and form.show(a) != form.show(b)]
        counts.update({"forms": 1, "cases": len(cases), "disagree": len(bad)})
        if bad:
            case, a, b = min(bad, key=lambda row: sum(row[0]))
            print(f"{form.text} {inputs(case)}: ours {form.show(a)}, {judge} {form.show(b)} ({len(bad)}/{len(cases)})")
        elif form.text.count(";") == 1:
            for case, _, b in self.random.sample(every, min(4, len(every))):
                self.rows.append(f"{form.text}\t{inputs(case)}\t{form.show(b)}\t{judge}\n")

    def finish(self, rows: Path | None) -> int:
        for judge, counts in self.counts.items():
            print(judge, dict(counts))
        if rows:
            rows.write_text("".join(self.rows))
        return int(not self.counts or any(c["disagree"] or not c["cases"] for c in self.counts.values()))


def edge_integer(rng: random.Random, bits: int) -> int:
    if bits == 1:
        return rng.getrandbits(1)
    small = [0, 1, 2, 3, 7, 8, 15, 16, 17, 24, 31, 32, 33, 63, 64, 65, 255, 256, 257]
    return rng.choice([
        rng.choice([0, 1, -1, -2, 1 << bits - 1, (1 << bits - 1) - 1]),
        rng.choice(small),
        rng.choice([1, -1]) * (1 << rng.randrange(bits)) + rng.choice([-1, 0, 1]),
        int.from_bytes(bytes(rng.choices([0, 1, 0x7F, 0x80, 0xFF], k=8)), "little"),
        rng.getrandbits(bits),
    ]) % (1 << bits)  # fmt: skip


def edge_float(rng: random.Random, ty: str) -> int:
    """Often a zero, a subnormal, a tie, an infinity, a NaN, or at the end of the range of a narrower type."""
    exponent, fraction = FLOATS[ty]
    top, bias, ones = (1 << exponent) - 1, (1 << exponent - 1) - 1, (1 << fraction) - 1
    ends = [-150, -149, -134, -133, -127, -126, -25, -24, -15, -14, 7, 8, 15, 16, 31, 32, 63, 64, 127, 128]
    near = [bias + rng.choice(ends), bias + rng.randint(-2, 2), bias + rng.randint(-fraction - 2, fraction + 2)]
    e = rng.choice([0, rng.choice([1, top - 1, top]), rng.randint(0, top), *near])
    cut = rng.randrange(fraction)
    tie = (rng.choice([rng.getrandbits(fraction), ones]) >> cut | 1) << cut
    m = rng.choice([0, rng.choice([1, ones]), rng.getrandbits(fraction), tie, tie + rng.choice([-1, 1])])
    return (rng.getrandbits(1) << exponent | min(max(e, 0), top)) << fraction | m & ones


def make_cases(rng: random.Random, form: Form, count: int) -> list[Case]:
    ty = (form.types() or [""])[-1]
    lane = ty.removesuffix("x2")

    def value(bits: int) -> int:
        if lane in FLOATS and bits > 1:
            width = sum(FLOATS[lane]) + 1
            return sum(edge_float(rng, lane) << at for at in range(0, bits if lane != ty else 1, width)) % (1 << bits)
        is_narrow = form.text.startswith("cvt") and ty in INTEGERS
        return edge_integer(rng, min(bits, int(ty[1:])) if is_narrow else bits)

    cases, widths = [], list(form.inputs.values())
    for _ in range(count):
        case = [value(bits) for bits in widths]
        if len(case) > 1 and widths[0] == widths[1] and rng.random() < 0.15:
            case[1] = case[0]
        cases.append(tuple(case))
    return [case for case in dict.fromkeys(cases) if not is_left_out(form, case)]


def is_left_out(form: Form, case: Case) -> bool:
    """Where ptxas is no judge. README.md has the reasons."""
    values = dict(zip(form.inputs, case, strict=True))
    operands = form.text.rstrip(";").split(", ")
    if re.match(r"bf[ei]\..64", form.text):
        return any(values.get(name, 0) > 255 for name in operands[-2:])
    if form.text.startswith("fns"):
        return values.get(operands[2], 0) > 31 or values.get(operands[3]) == 1 << 31
    if form.text.startswith("cvt.rna"):
        return nan("f32", values.get("a", 0))
    return bool(re.match(r"cvt\.rni.*\.f64", form.text)) and values.get("a", 0) % 2**63 == 0x3FE0000000000001


def forms() -> list[Form]:
    rows = [line.split("\t") for line in (Path(__file__).parent / "../data/isa/accept.tsv").read_text().splitlines()]
    statements = [
        (target, text) for section, _, target, text in rows if re.match(SECTIONS, section) and target != "sm_20"
    ]
    register = {"8": "%rs", "16": "%rs", "32": "%r", "64": "%rd"}
    for to, source in itertools.product(INTEGERS, repeat=2):
        operands = f"{to}.{source} {register[to[1:]]}1, {register[source[1:]]}2;"
        fits = to == source or (int(to[1:]) > int(source[1:]) and (to[0], source[0]) != ("u", "s"))
        statements += [("sm_75", f"cvt{sat}.{operands}") for sat in ([""] if fits else ["", ".sat"])]
    found: dict[str, Form] = {}
    for target, statement in statements:
        text = re.sub(r"^@\S+ ", "", statement)
        written = re.findall(r"%[a-z]+\d+", text.partition(",")[0])
        read = re.findall(r"%[a-z]+\d+", text.partition(",")[2])
        is_plain = written and not set(written) & set(read) and text.count(";") == 1
        if not is_plain or re.search(r"^(addc|subc|madc)|\.approx|\.full|[{]|%tid|%v", text):
            continue
        names = dict(zip(written, "dp", strict=False)) | dict(zip(dict.fromkeys(read), "abcef", strict=False))
        for old, new in names.items():
            text = re.sub(old + r"\b", new, text)
        ins, outs = ({names[r]: WIDTHS[r.strip("%0123456789")] for r in part} for part in (read, written))
        found.setdefault(text, Form(text, ins, outs, target))
    for ty, first, second, last in itertools.product(
        ["u32", "s32", "u64", "s64"],
        ["add.cc.T d, a, b;", "sub.cc.T d, a, b;", "mad.lo.cc.T d, a, b, c;", "mad.hi.cc.T d, a, b, c;"],
        ["", "addc.cc.T x, c, e;", "subc.cc.T x, c, e;", "madc.lo.cc.T x, c, e, a;", "madc.hi.cc.T x, c, e, a;"],
        ["addc.T y, e, b;", "subc.T y, e, b;", "madc.hi.T y, e, b, a;"],
    ):
        text, bits = f"{first} {second} {last}".replace("T", ty), int(ty[1:])
        found[text] = Form(text, dict.fromkeys("abce", bits), dict.fromkeys("dxy" if second else "dy", bits), "sm_75")
    return list(found.values())


def assemble(target: str, kernels: Sequence[str], work: Path) -> dict[str, list[str]]:
    """The instructions of each kernel, by its name. One that crashes ptxas is left out."""
    (work / "fold.ptx").write_text(header(target) + "".join(kernels))
    command = [os.environ["PTXAS"], "-w", "-arch", target, "fold.ptx", "-o", "fold.cubin"]
    done = subprocess.run(command, cwd=work, capture_output=True, text=True, check=False)
    if "Internal compiler error" in done.stderr or done.returncode < 0:
        half = len(kernels) // 2
        return assemble(target, kernels[:half], work) | assemble(target, kernels[half:], work) if half else {}
    if done.returncode:
        sys.exit(done.stderr)
    command = [os.environ.get("NVDISASM", "nvdisasm"), "-c", "fold.cubin"]
    listing = subprocess.run(command, cwd=work, capture_output=True, text=True, check=True).stdout
    parts = re.split(r"^\.text\.(\w+):", listing, flags=re.MULTILINE)
    code = (re.findall(r"/\*\w{4,}\*/\s+(.*?)\s*;", part.replace(".reuse", "")) for part in parts[2::2])
    return dict(zip(parts[1::2], code, strict=True))


def stored_constants(code: Sequence[str]) -> dict[int, int]:
    """The words that are stored straight from a move of a constant, by their offset."""
    known: dict[str, int] = {}
    stored = {}
    for line in code:
        if re.search(r"\b(EXIT|BRA|CALL|BSSY)\b", line):
            break
        known |= {"RZ": 0, "URZ": 0}
        if store := re.match(r"STG\S* .*?(?:\+(0x\w+))?\], (\w+)$", line):
            if store[2] in known:
                stored[int(store[1] or "0", 16)] = known[store[2]]
        elif move := re.match(r"(?:U?MOV|IMAD\.MOV\.U32|IMAD\.U32) (\w+), (?:RZ, RZ, )?(-?0x\w+|U?R\w+)$", line):
            value = int(move[2], 16) % 2**32 if "0x" in move[2] else known.get(move[2])
            known.pop(move[1], None)
            known |= {} if value is None else {move[1]: value}
        elif other := re.match(r"(?:@\S+ )?(\S+) (?:U?P\w, )*(U?R)(\d+)", line):
            for at in range(2 if re.search(r"64|WIDE|^D|CS2R", other[1]) else 1):
                known.pop(f"{other[2]}{int(other[3]) + at}", None)
    return stored


def fold(jobs: Sequence[tuple[Form, list[Case]]], work: Path) -> Iterator[tuple[Form, dict[Case, Case]]]:
    for target in sorted({form.target for form, _ in jobs}):
        batch, kernels = [job for job in jobs if job[0].target == target], []
        for at, (form, cases) in enumerate(batch):
            sources = ([f"mov.u64 %t, {value:#x};" for value in case] for case in cases)
            body = "\n".join(form.once(source, n * len(form.outputs)) for n, source in enumerate(sources))
            kernels.append(form.kernel(f"k{at}", "ld.param.u64 %out, [to];\n" + body))
        code: dict[str, list[str]] = {}
        for start in range(0, len(kernels), 300):
            code |= assemble(target, kernels[start : start + 300], work)
        for at, (form, cases) in enumerate(batch):
            words, size, folded = stored_constants(code.get(f"k{at}", [])), 8 * len(form.outputs), {}
            for n, case in enumerate(cases):
                if all(offset in words for offset in range(n * size, (n + 1) * size, 4)):
                    folded[case] = tuple(words[o] | words[o + 4] << 32 for o in range(n * size, (n + 1) * size, 8))
            yield form, folded


def arguments(description: str | None, cases: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=cases, help="how many random cases a form gets")
    parser.add_argument("--only", default="", help="a regular expression that selects statements")
    parser.add_argument("--rows", type=Path, help="a file for some rows of each form that agrees, as in judged.tsv")
    return parser.parse_args()


def main() -> int:
    args = arguments(__doc__, 40)
    rng, tally = random.Random(args.seed), Tally(args.seed)
    with tempfile.TemporaryDirectory() as folder:
        work, chosen = Path(folder), [form for form in forms() if re.search(args.only, form.text)]
        probes = fold([(form, make_cases(rng, form, 2)) for form in chosen], work)
        foldable = [form for form, folded in probes if folded]
        tally.counts["ptxas"]["forms not folded"] = len(chosen) - len(foldable)
        for form, folded in fold([(form, make_cases(rng, form, args.cases)) for form in foldable], work):
            if cases := list(folded):
                tally.compare("ptxas", form, cases, execute(args.tool, form, cases, work), list(folded.values()))
    return tally.finish(args.rows)


if __name__ == "__main__":
    sys.exit(main())
