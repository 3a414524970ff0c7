import re
import runpy
import tomllib
from importlib import metadata
from pathlib import Path

import arff
import pytest

from support import ROOT

NOTICES = runpy.run_path(str(ROOT / "packaging/notices.py"))


def test_every_dependency_has_the_text_of_its_licence():
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = [re.match(r"[\w-]+", requirement)[0] for requirement in requirements]
    texts = {name: NOTICES["licence_text"](metadata.distribution(name)) for name in names}
    assert [name for name, text in texts.items() if len(text) < 500] == []
    assert all(words in texts["PySide6-Essentials"] for words in ("The Qt Company", "GNU GENERAL", "GNU LESSER"))


def test_only_what_the_app_holds_is_listed():
    text = NOTICES["notices"]([Path(arff.__file__)])
    assert "Copyright (c) 2011 Renato de Pontes Pereira" in text
    assert "pytest" not in text


def test_a_library_without_a_licence_stops_the_build(tmp_path):
    (tmp_path / "METADATA").write_text("Name: bare\nLicense: MIT\n")
    with pytest.raises(LookupError, match="bare comes without its licence"):
        NOTICES["licence_text"](metadata.PathDistribution(tmp_path))
