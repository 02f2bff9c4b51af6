import re
import subprocess
import sys

import pytest

PARTS = {"scoring", "stats", "store", "readers", "tasks", "studies", "site"}


@pytest.mark.parametrize("part", ["scoring", "stats", "store", "readers"])
def test_the_basic_parts_import_none_of_the_others(checkout, part):
    files = (checkout.root / "src/semprobe" / part).rglob("*.py")
    imported = {name for f in files for name in re.findall(r"from semprobe\.(\w+)", f.read_text())}
    assert imported
    assert imported & PARTS <= {part}


def test_the_package_and_the_site_do_not_import_torch():
    program = (
        "import sys, semprobe.tasks.build, semprobe.site.telicity.lookups;"
        "import semprobe.site.generics.tables, semprobe.tasks.add_model;"
        "from semprobe import choose, compare, rate, similarity; print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
