"""Compares the tool's floats with MPFR, and its conversions with NVIDIA's headers, compiled for the host."""

import ctypes
import itertools
import math
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import gmpy2  # type: ignore
import numpy as np
from folding import FLOATS, INTEGERS, Case, Form, Tally, arguments, edge_float, edge_integer, execute

MODES = {"rn": gmpy2.RoundToNearest, "rz": gmpy2.RoundToZero, "rm": gmpy2.RoundDown, "rp": gmpy2.RoundUp}
TO_INTEGER = {"rni": gmpy2.rint, "rzi": gmpy2.rint_trunc, "rmi": gmpy2.rint_floor, "rpi": gmpy2.rint_ceil}
ARITY = {"add": 2, "sub": 2, "mul": 2, "fma": 3, "mad": 3, "div": 2, "sqrt": 1, "rcp": 1}
# A form, with the type of each input.
Typed = tuple[Form, list[str]]


def width(ty: str) -> int:
    if ty[-2:] == "x2":
        return 2 * width(ty[:-2])
    return 4 if ty == "e2m1" else 8 if "m" in ty else int(ty.lstrip("usbft"))


def typed(opcode: str, to: str, *sources: str) -> Typed:
    inputs = {name: width(ty) for name, ty in zip("abc", sources, strict=False)}
    return Form(f"{opcode} d, {', '.join(inputs)};", inputs, {"d": width(to)}), list(sources)


def decode(ty: str, bits: int) -> float | int:
    if ty in INTEGERS:
        return bits - (bits >> width(ty) - 1 << width(ty)) if ty[0] == "s" else bits
    code, size = {"f16": ("<e", 2), "f64": ("<d", 8)}.get(ty, ("<f", 4))
    return float(struct.unpack(code, (bits << 16 * (ty == "bf16")).to_bytes(size, "little"))[0])


def encode(ty: str, value: float) -> int:
    """The bits of a value that the type holds exactly."""
    if math.isnan(value):
        return (1 << width(ty) - 1) - 1
    return int.from_bytes(struct.pack({"f16": "<e", "f64": "<d"}.get(ty, "<f"), value), "little") >> 16 * (ty == "bf16")


@cache
def context(ty: str, mode: str) -> Any:
    exponent, fraction = FLOATS[ty]
    top = 1 << exponent - 1
    return gmpy2.context(
        precision=fraction + 1, emax=top, emin=4 - top - fraction - 1, subnormalize=True, round=MODES[mode]
    )


def least_normal(ty: str) -> float:
    return 2.0 ** (2 - (1 << FLOATS[ty][0] - 1))


def reference(words: list[str], to: str, sources: list[str], case: Case) -> int | None:
    """MPFR's result, and then `.ftz`, `.sat` and `.relu` as the manual has them. Nothing where it is unclear."""
    if to.endswith("x2"):
        lane, bits = to[:-2], width(to) // 2
        lanes = (tuple(value >> at & (1 << bits) - 1 for value in case) for at in (0, bits))
        low, high = (reference(words, lane, [lane] * len(case), part) for part in lanes)
        return None if low is None or high is None else high << bits | low
    opcode, mode = words[0], words[1] if words[1] in MODES else "rn"

    def flush(ty: str, value: float) -> float:
        is_flushed = "ftz" in words and (opcode != "cvt" or ty == "f32") and abs(value) < least_normal(ty)
        return math.copysign(0, value) if is_flushed else value

    x = [gmpy2.mpfr(flush(ty, decode(ty, bits)), 64) for ty, bits in zip(sources, case, strict=True)]
    if words[1] in TO_INTEGER:
        x = [TO_INTEGER[words[1]](x[0])]
    if to in INTEGERS:
        least = -(1 << width(to) - 1) if to[0] == "s" else 0
        return None if gmpy2.is_nan(x[0]) else int(min(max(x[0], least), least + (1 << width(to)) - 1)) % 2 ** width(to)
    name = {"mad": "fma", "rcp": "div", "cvt": "mul"}.get(opcode, opcode)
    x = [gmpy2.mpfr(1), *x] if opcode in ("rcp", "cvt") else x
    value = float(getattr(context(to, mode), name)(*x))
    if "ftz" in words and abs(value) == least_normal(to) and abs(getattr(context(to, "rz"), name)(*x)) < abs(value):
        return None  # Is a result flushed before it is rounded, or after?
    value = flush(to, value)
    if ("sat" in words or "relu" in words) and value == 0 and math.copysign(1, value) < 0:
        return None  # Is -0 below 0?
    if "sat" in words:
        value = min(value, 1.0) if value > 0 else 0.0
    if "satfinite" in words and math.isinf(value):
        value = float(context(to, "rz").mul(gmpy2.mpfr(math.copysign(1e300, value)), gmpy2.mpfr(1)))
    return encode(to, 0.0 if "relu" in words and value < 0 else value)


def mpfr_forms() -> Iterator[Typed]:
    for (opcode, arity), mode in itertools.product(ARITY.items(), MODES):
        is_basic = opcode in ("add", "sub", "mul", "fma")
        endings = ["f64", "f32", "ftz.f32"]
        if is_basic:
            endings += ["sat.f32", "ftz.sat.f32", "f32x2", "ftz.f32x2"]
        if is_basic and mode == "rn":
            halves = ["f16", "ftz.f16", "sat.f16", "ftz.sat.f16", "bf16"] + ["relu.f16", "relu.bf16"] * (
                opcode == "fma"
            )
            endings += halves + [half + "x2" for half in halves]
        for ending in endings:
            yield typed(f"{opcode}.{mode}.{ending}", *[ending.split(".")[-1]] * (arity + 1))
        for half in ["f16", "bf16"] * (opcode in ("add", "sub", "fma")):
            yield typed(f"{opcode}.{mode}.f32.{half}", "f32", *[half] * (arity - 1), "f32")
    for to, source in itertools.product([*FLOATS, *INTEGERS], repeat=2):
        if (to in INTEGERS and source in INTEGERS) or ("bf16" in (to, source) and 8 in (width(to), width(source))):
            continue
        if to in INTEGERS or to == source:
            modes = [f".{mode}" for mode in TO_INTEGER]
        else:
            modes = [""] if source in FLOATS and width(to) > width(source) else [f".{mode}" for mode in MODES]
        extras = [""] + [".ftz"] * ("f32" in (to, source)) + [".sat"] * (to in FLOATS and "bf16" not in (to, source))
        for mode, extra in itertools.product(modes, extras):
            yield typed(f"cvt{mode}{extra}.{to}.{source}", to, source)
    for mode, extra, to in itertools.product(["rn", "rz"], ["relu", "satfinite", "relu.satfinite"], ["f16", "bf16"]):
        yield typed(f"cvt.{mode}.{extra}.{to}.f32", to, "f32")


def header_forms() -> Iterator[tuple[Typed, str]]:
    """Each form with the C++ that computes it from `a` and `b`."""
    suffixes = {"rn": "rn", "rz": "rz", "rm": "rd", "rp": "ru"}
    rounding = {"rn": "cudaRoundNearest", "rz": "cudaRoundZero", "rp": "cudaRoundPosInf"}
    integers = {"s16": "short", "u16": "ushort", "s32": "int", "u32": "uint", "s64": "ll", "u64": "ull"}
    for ty, name in {"f16": "half", "bf16": "bfloat16"}.items():
        for (source, c), (mode, suffix) in itertools.product((integers | {"f32": "float"}).items(), suffixes.items()):
            if ty == "f16" or mode == "rn" or source == "f32":  # The others are only for the device.
                yield typed(f"cvt.{mode}.{ty}.{source}", ty, source), f"__{c}2{name}_{suffix}(a)"
        for to, c in (integers | ({"s8": "char", "u8": "uchar"} if ty == "f16" else {})).items():
            yield typed(f"cvt.rzi.{to}.{ty}", to, ty), f"__{name}2{c}_rz(a)"
        yield typed(f"cvt.rn.{ty}.f64", ty, "f64"), f"__double2{name}(a)"
        yield typed(f"cvt.f32.{ty}", "f32", ty), f"__{name}2float(a)"
        yield typed(f"cvt.rn.{ty}x2.f32", ty + "x2", "f32", "f32"), f"__floats2{name}2_rn(b, a)"
        for opcode in ("add", "sub", "mul", "min", "max", "min.NaN", "max.NaN"):
            yield typed(f"{opcode}.{ty}", ty, ty, ty), f"__h{opcode.replace('.NaN', '_nan')}(a, b)"
    for small, bits in {"e4m3": 8, "e5m2": 8, "e2m3": 6, "e3m2": 6, "e2m1": 4}.items():
        ty, kind = small + "x2", f"__NV_{small.upper()}"
        for mode in ["rn"] if bits == 8 else ["rn", "rz"]:
            rest = f"__NV_SATFINITE, {kind}" if bits == 8 else f"{kind}, {rounding[mode]}"
            opcode, function = f"cvt.{mode}.satfinite.{ty}", f"_to_fp{bits}x2"
            yield typed(f"{opcode}.f32", ty, "f32", "f32"), f"__nv_cvt_float2{function}(float2{{b, a}}, {rest})"
            yield typed(f"{opcode}.f16x2", ty, "f16x2"), f"__nv_cvt_halfraw2{function}(a, {rest})"
            yield typed(f"{opcode}.bf16x2", ty, "bf16x2"), f"__nv_cvt_bfloat16raw2{function}(a, {rest})"
        yield typed(f"cvt.rn.f16x2.{ty}", "f16x2", ty), f"__nv_cvt_fp{bits}x2_to_halfraw2(a, {kind})"
        yield typed(f"cvt.rn.bf16x2.{ty}", "bf16x2", ty), f"__nv_cvt_fp{bits}x2_to_bf162raw(a, {kind})"
    for mode, (sat, flag) in itertools.product(["rz", "rp"], {"": "NOSAT", ".satfinite": "SATFINITE"}.items()):
        opcode, rest = f"cvt.{mode}{sat}.ue8m0x2", f"__NV_{flag}, {rounding[mode]}"
        yield typed(f"{opcode}.f32", "ue8m0x2", "f32", "f32"), f"__nv_cvt_float2_to_e8m0x2(float2{{b, a}}, {rest})"
        yield typed(f"{opcode}.bf16x2", "ue8m0x2", "bf16x2"), f"__nv_cvt_bfloat162raw_to_e8m0x2(a, {rest})"
    yield typed("cvt.rn.bf16x2.ue8m0x2", "bf16x2", "ue8m0x2"), "__nv_cvt_e8m0x2_to_bf162raw(a)"


def compile_headers(forms: list[tuple[Typed, str]], work: Path) -> ctypes.CDLL:
    names = {"f16": "__half", "bf16": "__nv_bfloat16", "f16x2": "__half2_raw", "bf16x2": "__nv_bfloat162_raw"}
    names |= {"f32": "float", "f64": "double"} | {ty: f"int{ty[1:]}_t" for ty in INTEGERS if ty[0] == "s"}
    lines = [f"#include <{name}.h>" for name in "stdint string cuda_fp16 cuda_bf16 cuda_fp8 cuda_fp6 cuda_fp4".split()]
    for at, ((_, sources), expression) in enumerate(forms):
        lines.append(f'extern "C" void f{at}(uint64_t *in, uint64_t *out, int n) {{ while (n--) {{')
        for name, ty in zip("ab", sources, strict=False):
            lines.append(f"{names.get(ty, f'uint{width(ty)}_t')} {name}; memcpy(&{name}, in++, sizeof {name});")
        lines.append(f"auto d = {expression}; memcpy(out++, &d, sizeof d); }} }}")
    (work / "headers.cpp").write_text("\n".join(lines))
    flags = ["-w", "-O1", "-fno-strict-aliasing", "-shared", "-fPIC", "-I", os.environ["CUDA_INCLUDE"]]
    subprocess.run([os.environ.get("CXX", "c++"), *flags, work / "headers.cpp", "-o", work / "headers.so"], check=True)
    return ctypes.CDLL(str(work / "headers.so"))


def make_cases(rng: random.Random, form: Form, sources: list[str], count: int) -> list[Case]:
    """Every input of a conversion from 8 or 16 bits, in each lane. Otherwise edge values."""
    if form.text.startswith("cvt") and len(sources) == 1 and width(sources[0]) <= 16:
        unused = 0xC0C0 if sources[0] in ("e2m3x2", "e3m2x2") else 0
        return [(a,) for a in range(1 << width(sources[0])) if not a & unused]
    if form.text.startswith("cvt") and sources[0].endswith("x2"):
        return [(a << 16 | b,) for a, b in enumerate(rng.sample(range(1 << 16), 1 << 16))]

    def value(ty: str) -> int:
        if ty in INTEGERS:
            tie = (rng.getrandbits(rng.choice([8, 11, 24, 53])) * 2 + 1 << rng.randrange(40)) + rng.randint(-1, 1)
            return int(rng.choice([edge_integer(rng, width(ty)), tie, -tie]) % 2 ** width(ty))
        return value(ty[:-2]) << width(ty) // 2 | value(ty[:-2]) if ty.endswith("x2") else edge_float(rng, ty)

    cases, ty = [], sources[-1]
    for _ in range(count):
        case = [value(source) for source in sources]
        if len(case) > 1 and ty == sources[0] and ty in FLOATS and rng.random() < 0.2:  # Nearly cancel.
            near = case[0] if len(case) == 2 else reference(["mul", "rn"], ty, [ty, ty], tuple(case[:2])) or 0
            case[-1] = ((near ^ rng.getrandbits(1) << width(ty) - 1) + rng.randint(-1, 1)) % 2 ** width(ty)
        cases.append(tuple(case))
    return cases


def main() -> int:
    args = arguments(__doc__, 4000)
    rng, tally = random.Random(args.seed), Tally(args.seed)
    gmpy2.get_context().precision = 64
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        chosen = [entry for entry in header_forms() if re.search(args.only, entry[0][0].text)]
        library = compile_headers(chosen, work)
        for at, ((form, sources), _) in enumerate(chosen):
            cases = make_cases(rng, form, sources, 4 * args.cases)
            given, results = np.array(cases, np.uint64), np.zeros(len(cases), np.uint64)
            library[f"f{at}"](given.ctypes, results.ctypes, len(cases))
            theirs = [(d,) for d in results.tolist()]
            tally.compare("headers", form, cases, execute(args.tool, form, cases, work), theirs)
        for form, sources in mpfr_forms():
            if re.search(args.only, form.text):
                words, to = form.text.split()[0].split("."), form.types()[0]
                every = {
                    case: reference(words, to, sources, case) for case in make_cases(rng, form, sources, args.cases)
                }
                known = {case: (d,) for case, d in every.items() if d is not None}
                ours = execute(args.tool, form, list(known), work)
                tally.compare("mpfr", form, list(known), ours, list(known.values()))
    return tally.finish(args.rows)


if __name__ == "__main__":
    sys.exit(main())
