"""Reports what an interpreter is and where it keeps packages.

Every command runs this, and importing json would double its time.
"""

import os
import sys


def quoted(text: str) -> str:
    return '"' + "".join(f"\\u{ord(char):04x}" if char in '"\\' or char < " " else char for char in text) + '"'


def main(report_file: str) -> None:
    # The first entry is this file's folder.
    import_paths = sys.path if getattr(sys.flags, "safe_path", False) else sys.path[1:]
    facts = {
        "executable": quoted(sys.executable),
        "version": quoted(".".join(str(part) for part in sys.version_info[:3])),
        "prefix": quoted(sys.prefix),
        "basePrefix": quoted(sys.base_prefix),
        "stdlib": quoted(os.path.dirname(os.__file__)),
        "importPaths": "[" + ", ".join(quoted(path) for path in import_paths) + "]",
    }
    with open(report_file, "w", encoding="utf-8", errors="surrogateescape") as report:
        report.write("{" + ", ".join(f"{quoted(name)}: {value}" for name, value in facts.items()) + "}")


if __name__ == "__main__":
    main(sys.argv[1])
