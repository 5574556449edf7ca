"""Fails if a crate that Kerfline ships can't be had under a licence that we accept."""

import subprocess
import sys
from pathlib import Path

from license_expression import AND, OR, LicenseExpression, Licensing

# All are permissive but the MPL, which binds only its own files. NOTICE covers that, and what crates carry inside them.
ACCEPTED = {
    "0BSD",
    "Apache-2.0",
    "Apache-2.0 WITH LLVM-exception",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "CDLA-Permissive-2.0",
    "ISC",
    "MIT",
    "MPL-2.0",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
}


def is_accepted(terms: LicenseExpression) -> bool:
    if isinstance(terms, AND | OR):
        return (all if isinstance(terms, AND) else any)(map(is_accepted, terms.args))
    return str(terms) in ACCEPTED


def main() -> bool:
    listing = "cargo tree --locked --workspace --all-features --edges normal --prefix none --no-dedupe --format {p}|{l}"
    root = Path(__file__).resolve().parent.parent
    crates = {line for line in subprocess.check_output(listing.split(), cwd=root, text=True).splitlines() if line}
    # Old crates write a slash for "or".
    refused = [
        crate for crate in crates if not is_accepted(Licensing().parse(crate.split("|")[1].replace("/", " OR ")))
    ]
    print(
        f"{len(crates) - len(refused)} crates have an accepted licence.",
        *(f"Not {crate}" for crate in refused),
        sep="\n",
    )
    return not refused


if __name__ == "__main__":
    sys.exit(not main())
