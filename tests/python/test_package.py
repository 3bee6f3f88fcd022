"""The wheel as a user gets it, and the examples in the manual."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import metamarch as mm
import numpy as np
import pytest
from libraries import ROOT


def examples(page: str) -> str:
    found = re.findall(
        r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE
    )
    assert found
    return "\n".join(found)


@pytest.fixture
def wheel() -> Path:
    return Path(os.environ.get("METAMARCH_WHEEL") or pytest.skip("METAMARCH_WHEEL is not set"))


def test_the_manuals_examples_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    pytest.importorskip("torch")
    pytest.importorskip("zarr")
    monkeypatch.chdir(tmp_path)
    exec(examples("docs/python.md"), {})
    assert {"torus.glb", "organs.3mf", "bead.stl"} <= set(os.listdir())


def test_the_wheel_is_small_typed_and_needs_only_numpy(wheel: Path) -> None:
    assert wheel.stat().st_size < 40e6 and "manylinux" in wheel.name
    assert ("cp312-abi3" in wheel.name) == (sys.version_info >= (3, 12))
    with zipfile.ZipFile(wheel) as archive:
        assert {"metamarch/py.typed", "metamarch/_core.pyi"} <= set(archive.namelist())
        metadata = archive.read(f"metamarch-{mm.__version__}.dist-info/METADATA").decode()
    assert re.findall(r"^Requires-Dist: (\w+)", metadata, re.MULTILINE) == ["numpy"]


def test_the_readme_runs_in_a_fresh_environment(wheel: Path, tmp_path: Path) -> None:
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python = tmp_path / "env/bin/python"
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        str(python),
        "install",
        "-q",
        "--no-compile",
    ]
    subprocess.run([*install, wheel, f"numpy=={np.__version__}"], check=True)
    maps = "print(open('/proc/self/maps').read(), '====')"
    script = f"import numpy; {maps}\n{examples('README.md')}\n{maps}"
    printed = subprocess.check_output([python, "-I", "-c", script], cwd=tmp_path, text=True, env={})
    assert list(tmp_path.glob("*.glb"))

    before, after, _ = (set(re.findall(r"/\S+\.so\S*", part)) for part in printed.split("===="))
    of_the_system = {Path(path).name for path in after - before if str(tmp_path) not in path}
    allowed = r"lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|z|cuda|nvidia-\w+)\.so|.*\.cpython-"
    assert [name for name in of_the_system if not re.match(allowed, name)] == []
    assert any("metamarch.libs/libtbb" in path for path in after)


def test_the_stub_has_what_the_module_has() -> None:
    stub = Path(mm.__file__).with_name("_core.pyi").read_text()
    declared = re.findall(r"^(?:def |class )?(\w+)[(:]", stub, re.MULTILINE)
    assert set(declared) == {name for name in dir(mm._core) if not name.startswith("_")}
