"""What every machine of a cluster must have in common. Light to import, since the scheduler is asked too."""

import sys
import zlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

# Either the messages or the numbers depend on these.
_LIBRARIES = "distributed", "numba", "numpy", "scipy"


@cache
def versions() -> dict[str, str]:
    """Two checkouts of one release may differ, so the code is summed too."""
    package, checksum = Path(__file__).parents[2], 0
    for name in sorted(path.as_posix() for pattern in ("*.py", "*.toml") for path in package.rglob(pattern)):
        checksum = zlib.crc32(Path(name).read_bytes().replace(b"\r\n", b"\n"), checksum)
    return {
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "sightgraph": f"{version('sightgraph')} (code {checksum:08x})",
        **{name: version(name) for name in _LIBRARIES},
    }
