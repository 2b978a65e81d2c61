"""Reports what an interpreter is and where it keeps packages. Runs in every command, so it imports very little."""

import json
import os
import sys


def main(report_file: str) -> None:
    with open(report_file, "w", encoding="utf-8") as report:
        json.dump(
            {
                "executable": sys.executable,
                "version": ".".join(str(part) for part in sys.version_info[:3]),
                "prefix": sys.prefix,
                "basePrefix": sys.base_prefix,
                "stdlib": os.path.dirname(os.__file__),
                # The first entry is this file's folder.
                "importPaths": sys.path if getattr(sys.flags, "safe_path", False) else sys.path[1:],
            },
            report,
        )


if __name__ == "__main__":
    main(sys.argv[1])
