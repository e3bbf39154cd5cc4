"""The build backend that pip calls (PEP 517 and 660).

pip would have to download any other, and compute clusters and CI machines often have no network.
"""

import base64
import hashlib
import io
import tarfile
import tomllib
import zipfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((SOURCE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
STEM = f"{PROJECT['name']}-{PROJECT['version']}"
METADATA = f"""Metadata-Version: 2.1
Name: {PROJECT["name"]}
Version: {PROJECT["version"]}
Summary: {PROJECT["description"]}
License: {PROJECT["license"]}
Requires-Python: {PROJECT["requires-python"]}
"""


def package_files() -> dict[str, bytes]:
    paths = [*sorted(SOURCE.glob("slipcheck/*.py")), SOURCE / "slipcheck/py.typed"]
    return {path.relative_to(SOURCE).as_posix(): path.read_bytes() for path in paths}


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(folder: str, payload: dict[str, bytes]) -> str:
    info, wheel = f"{STEM}.dist-info", f"{STEM}-py3-none-any.whl"
    plugins = "".join(f"{name} = {module}\n" for name, module in PROJECT["entry-points"]["pytest11"].items())
    files = payload | {
        f"{info}/METADATA": METADATA.encode(),
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nGenerator: slipcheck\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[pytest11]\n{plugins}".encode(),
    }
    record = "".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    with zipfile.ZipFile(Path(folder, wheel), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        archive.writestr(f"{info}/RECORD", record)
    return wheel


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return write_wheel(wheel_directory, package_files())


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return write_wheel(wheel_directory, {"slipcheck.pth": bytes(SOURCE) + b"\n"})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    with tarfile.open(Path(sdist_directory, f"{STEM}.tar.gz"), "w:gz") as archive:
        for name in ["pyproject.toml", "tools/backend.py", *package_files()]:
            archive.add(SOURCE / name, f"{STEM}/{name}")
        entry = tarfile.TarInfo(f"{STEM}/PKG-INFO")
        entry.size = len(METADATA.encode())
        archive.addfile(entry, io.BytesIO(METADATA.encode()))
    return f"{STEM}.tar.gz"
