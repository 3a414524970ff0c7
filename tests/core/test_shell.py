"""Quoted words pass through each real shell that this computer has."""

import base64
import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbexplorer.core.shell import quote, quote_anywhere, unescape

WORDS = [
    *("--seed", "007", "1e3", "-r", "--missing=-1.5", "--%", "", "smote:k=3,percent=[1,2]", "a+b", "two  words"),
    *('{"low":{"it\'s":5}}', 'rename:name=x,to="a & b"', "%PATH%", "5%", "$HOME", "!x!", "`x`", "a^b|c<d>(e);#f", "@a"),
    *("C:\\My data\\a.csv", "C:\\My data\\", "\\\\server\\share", "“a” „b ‘c’", "a\r\nb", "~", "Стекло 建筑", "a&b"),
    *("escaped:'&amp;", "&copy 5%"),
]
PRINT_ARGUMENTS = "import json, sys; print(json.dumps(sys.argv[1:]))"


def powershell(program, line):
    """Legacy is how Windows PowerShell 5.1 hands over arguments."""
    script = f"$PSNativeCommandArgumentPassing = 'Legacy'; & {line}"
    return [program, "-NoProfile", "-EncodedCommand", base64.b64encode(script.encode("utf-16-le")).decode()]


SHELLS = {
    "sh": lambda line: ["sh", "-c", line],
    "cmd": lambda line: f'cmd /s /c "{line}"',
    "pwsh": lambda line: powershell("pwsh", line),
    "powershell": lambda line: powershell("powershell", line),
}


@pytest.mark.parametrize("quoting", [quote, quote_anywhere])
@pytest.mark.parametrize("shell", SHELLS)
def test_words_reach_the_program_unchanged(shell, quoting, tmp_path):
    if not shutil.which(shell) or (quoting is quote and (shell == "sh") == (sys.platform == "win32")):
        pytest.skip("this shell is absent, or is not this system's own")
    (tmp_path / "show.py").write_text(PRINT_ARGUMENTS)
    line = " ".join([f'"{sys.executable}"', "show.py", *map(quoting, WORDS)])
    printed = subprocess.run(SHELLS[shell](line), cwd=tmp_path, capture_output=True, check=True, input=b"").stdout
    assert list(map(unescape, json.loads(printed))) == WORDS


def test_only_awkward_words_are_escaped():
    words = ["--seed", "smote:percent=200", "smote:k=3,percent=200", '{"low":{"high":5}}']
    expected = """--seed smote:percent=200 "smote:k=3,percent=200" "escaped:{'low':{'high':5}}\""""
    assert " ".join(map(quote_anywhere, words)) == expected


@given(st.text("\"'&;#$%amp1\\ "))
def test_escaping_loses_nothing(word):
    assert unescape(quote_anywhere(word).strip('"')) == word
