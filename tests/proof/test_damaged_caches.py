import os
import random
import subprocess
import sys

import pytest
from simulated_hands import patterns_from

from rifflelab.workflows.context.cache import keep, recall

pytestmark = pytest.mark.rough


def holed(whole):
    """As a crash leaves a file: its full length, with a stretch that was never written."""
    start = whole.find(b"\x7fELF") + 64 if b"\x7fELF" in whole else len(whole) // 2
    return whole[:start] + bytes(32) + whole[start + 32 :]


DAMAGE = {
    "empty": lambda whole: b"",
    "truncated": lambda whole: whole[: len(whole) // 2],
    "garbage": lambda whole: random.Random(0).randbytes(len(whole)),
    "holed": holed,
}
KERNEL = """
@kernel
def {name}(count): return count + 1
print("{name}", {name}(1), "kept" if {name}.stats.cache_hits else "compiled")
"""


def test_a_damaged_kernel_is_compiled_again_and_then_kept(tmp_path):
    names = [f"{how}_{suffix}" for how in DAMAGE for suffix in ("nbi", "nbc")]
    source = "".join(KERNEL.format(name=name) for name in [*names, "whole"])
    script = tmp_path / "script.py"
    script.write_text(f"from rifflelab.models.compiled.kernels import kernel\n{source}")

    def run():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "numba")}
        printed = subprocess.check_output([sys.executable, script], env=environment, text=True)
        return printed.splitlines()

    run()
    for name in names:
        how, suffix = name.split("_")
        (file,) = tmp_path.glob(f"numba/*/script.{name}_*.{suffix}")
        file.write_bytes(DAMAGE[how](file.read_bytes()))
    assert run() == [*(f"{name} 2 compiled" for name in names), "whole 2 kept"]
    assert run() == [f"{name} 2 kept" for name in [*names, "whole"]]


def test_no_wrong_byte_in_a_kept_result_passes_for_the_result(tmp_path):
    keep("bracket", 0.25)
    (file,) = (tmp_path / "cache").iterdir()
    whole = file.read_bytes()
    assert recall("bracket", float) == 0.25
    for place, byte in enumerate(whole):
        file.write_bytes(whole[:place] + bytes([byte ^ 1]) + whole[place + 1 :])
        assert recall("bracket", float) in (None, 0.25)


def test_a_damaged_fit_or_proof_is_worked_out_again(run, enter, tmp_path):
    enter("me", patterns_from("casual", 12, cards=10))
    question = ("mix", "--under", "me", "--riffles", 4, "--json")
    look, prove = (*question, "--budget", 0), (*question, "--work", 0.2)
    unproved = run(*look).json
    answer = run(*prove).json
    proved = run(*look).json
    assert proved != unproved
    kept = {file: file.read_bytes() for file in (tmp_path / "cache").iterdir()}
    for file, whole in kept.items():
        file.write_bytes(DAMAGE["truncated"](whole))
    assert run(*look).json == unproved
    assert run(*prove).json == answer
    assert run(*look).json == proved
    assert all(len(file.read_bytes()) > len(whole) // 2 for file, whole in kept.items())
