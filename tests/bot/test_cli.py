import subprocess
import sys
from pathlib import Path

from typer.main import get_command

from bot.cli import app


def test_help_loads_neither_discord_nor_the_maths():
    code = "import sys, bot.cli; print(sorted({'discord', 'numpy'} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_every_command_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text("utf-8")
    assert [name for name in get_command(app).commands if f"`ringo {name}" not in manual] == []
