"""Builds what a release publishes into target/dist: a Python wheel, an archive and an MCP bundle.

All three hold the same executable, for the Linux machine that builds them. It needs `maturin` and `mcpb` on PATH.
"""

import json
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORKSPACE = json.loads(subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version", "1"], cwd=ROOT))
VERSION = next(crate["version"] for crate in WORKSPACE["packages"] if crate["name"] == "kerfline")
TARGET = Path(WORKSPACE["target_directory"])
DIST = TARGET / "dist"
EXECUTABLE = TARGET / "release/kerfline"
NAME = f"kerfline-{VERSION}-linux-{platform.machine()}"
LICENCES = ["LICENSE-APACHE", "LICENSE-MIT", "NOTICE"]
MANUAL = ["README.md", "CHANGELOG.md", "docs", "examples"]


def build_wheel() -> None:
    """This compiles the executable, and tags the wheel with the oldest glibc that can run it."""
    subprocess.run(["maturin", "build", "--release", "--locked", "--out", DIST], cwd=ROOT, check=True)


def build_archive() -> None:
    tracked = subprocess.check_output(["git", "ls-files", *LICENCES, *MANUAL], cwd=ROOT, text=True)
    with tarfile.open(DIST / f"{NAME}.tar.gz", "w:gz") as archive:
        archive.add(EXECUTABLE, f"{NAME}/kerfline")
        for path in tracked.splitlines():
            archive.add(ROOT / path, f"{NAME}/{path}")


def build_bundle() -> None:
    """`mcpb pack` also holds the manifest to its schema."""
    manifest = json.loads((ROOT / "packaging/manifest.json").read_text()) | {"version": VERSION}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "manifest.json").write_text(json.dumps(manifest, indent=2))
        shutil.copy(EXECUTABLE, folder)
        for licence in LICENCES:
            shutil.copy(ROOT / licence, folder)
        subprocess.run(["mcpb", "pack", folder, DIST / f"{NAME}.mcpb"], check=True)


def main() -> None:
    if platform.system() != "Linux":
        sys.exit("The packages have been tried only on Linux. Elsewhere, use `cargo install`.")

    shutil.rmtree(DIST, ignore_errors=True)
    build_wheel()
    build_archive()
    build_bundle()
    for package in sorted(DIST.iterdir()):
        print(f"{package}: {package.stat().st_size / 2**20:.0f} MB")


if __name__ == "__main__":
    main()
