import os
import shutil
import subprocess
import sys
from pathlib import Path

from rifflelab.models import arrays

KERNELS = "from rifflelab.models.compiled.kernels import inlined, kernel\n"
MODULES = {
    "__init__": '"""A copy."""',
    "callee": "from rifflelab.models.compiled.lanes import LANES\n"
    "@inlined\ndef width(): return LANES",
    "caller": "from rifflelab.callee import width\n@kernel\ndef run(): return width()",
    "bystander": "@kernel\ndef run(): return 1",
}
REPORT = """
from rifflelab import bystander, caller
for run in (caller.run, bystander.run):
    print(run(), "kept" if run.stats.cache_hits else "compiled")
"""


def test_editing_the_lanes_recompiles_the_kernels_that_use_them_and_no_others(tmp_path):
    package = tmp_path / "rifflelab"
    compiled = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(arrays.__file__).parent, package / "models", ignore=compiled)
    for name, source in MODULES.items():
        (package / f"{name}.py").write_text(source if name == "__init__" else KERNELS + source)

    def run():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "numba")}
        command = [sys.executable, "-c", REPORT]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert run().splitlines() == ["8 compiled", "1 compiled"]
    lanes = package / "models" / "compiled" / "lanes.py"
    lanes.write_text(lanes.read_text().replace("LANES = 8", "LANES = 16"))
    assert run().splitlines() == ["16 compiled", "1 kept"]
