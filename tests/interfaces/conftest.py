import json
from types import SimpleNamespace

import pytest

import imbexplorer as imb
from imbexplorer.cli import main
from support import synthetic


@pytest.fixture
def imbx(capsys, tmp_path, monkeypatch):
    """Runs the command in this process, in a folder that holds data.csv (90 c0, 30 c1)."""
    monkeypatch.chdir(tmp_path)
    imb.save(synthetic(nominal=1, missing=0.03), "data.csv")

    def run(*arguments, status=0):
        inline = ["--jobs", "1"] if arguments[0] == "run" and "--jobs" not in arguments else []
        ended = main([*map(str, arguments), *inline])
        out, err = capsys.readouterr()
        assert ended == status, err
        return SimpleNamespace(out=out, err=err, json=json.loads(out) if "--json" in arguments and out else None)

    return run
