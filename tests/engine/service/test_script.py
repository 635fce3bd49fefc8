import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.mark.slow
def test_the_script_in_the_manual_prints_eight_picks(tmp_path):
    [script] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)
    script = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{script}"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert len(set(printed.splitlines())) == 8
