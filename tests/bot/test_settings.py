import os
import re
from pathlib import Path

import pytest

from bot.settings import Settings, read_settings
from engine.errors import RingoError

EXAMPLE = (Path(__file__).parents[2] / ".env.example").read_text()


@pytest.fixture(autouse=True)
def env(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("RINGO_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    return tmp_path / ".env"


def test_the_example_names_every_setting_and_changes_none(env):
    defaults = read_settings()
    env.write_text(EXAMPLE)
    assert read_settings() == defaults
    assert len(re.findall(r"^\w+=$", EXAMPLE, re.MULTILINE)) == len(Settings.model_fields)


def test_a_file_as_people_save_it(env, tmp_path):
    lines = ['DISCORD_TOKEN = "a.b"', "export RINGO_DATA=here", "ringo_operators=1, 2;3", "X=1"]
    env.write_text("\r\n".join([*lines, "RINGO_OFFLINE=Yes", "RINGO_ALGORITHM=MSD"]), "utf-8-sig")
    settings = read_settings()
    assert settings.token.get_secret_value() == "a.b"
    assert "a.b" not in repr(settings)
    assert (settings.data, settings.operators) == (tmp_path / "here", {1, 2, 3})
    assert (settings.offline, settings.algorithm) == (True, "msd")


def test_the_environment_wins_unless_it_is_empty(env, monkeypatch):
    env.write_text("RINGO_CONTACT=file\nRINGO_OFFLINE=1")
    monkeypatch.setenv("RINGO_CONTACT", "environment")
    monkeypatch.setenv("RINGO_OFFLINE", "")
    assert (read_settings().contact, read_settings().offline) == ("environment", True)


@pytest.mark.parametrize("name", ["ALGORITHM", "OFFLINE", "OPERATORS", "CONTACT", "DATA"])
def test_a_bad_value_is_named_but_not_repeated(monkeypatch, name):
    monkeypatch.setenv(f"RINGO_{name}", "~sécret")
    with pytest.raises(RingoError, match=f"^RINGO_{name} must be [^é\n]+$"):
        read_settings()


def test_a_file_in_another_encoding_is_refused(env):
    env.write_text("DISCORD_TOKEN=a.b", "utf-16")
    with pytest.raises(RingoError, match="UTF-8"):
        read_settings()
