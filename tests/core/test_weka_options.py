"""WEKA's option lines, on a catalogue made for the purpose."""

import pytest

from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.core.entries import Entry
from imbexplorer.core.errors import SpecError
from imbexplorer.core.options import Option
from imbexplorer.core.specs import Catalogue, step_text
from imbexplorer.core.weka_lines import WekaClass

SEARCH = 'weka.core.neighboursearch.LinearNNSearch -A "weka.core.EuclideanDistance -R first-last"'
WEKAS = Entry(
    name="Machine",
    title="",
    family="",
    use_when="",
    weka=WekaClass(
        "weka.classifiers.Machine",
        fixed={"-V": "-1", "-A": SEARCH},
        parts=(WekaClass("weka.kernels.Poly", inert=("-C",)), WekaClass("weka.kernels.RBF")),
    ),
    options=(
        Option("cost", "float", 1, "", "", minimum=0, flag="-C"),
        Option("layers", "text", "a", "", "", flag="-H"),
        Option("pruned", "bool", True, "", "", flag="-U"),
        Option("kernel", "choice", "Poly", "", "", choices=("Poly", "RBF"), flag="-K"),
        Option("exponent", "float", 1, "", "", flag="Poly -E"),
        Option("gamma", "float", 0.01, "", "", flag="RBF -G"),
    ),
)
OURS = Entry(name="machine", title="", family="", use_when="", options=(Option("cost", "float", 1, "", ""),))
BOTH = Catalogue("classifier", (OURS, WEKAS))


@pytest.mark.parametrize(
    ("line", "canonical"),
    [
        ("Machine", "Machine"),
        ("machine", "machine"),
        ("MACHINE", "machine"),
        ("Machine:cost=2", "machine:cost=2"),
        ("machine -C 2", "Machine -C 2"),
        ("weka.classifiers.Machine", "Machine"),
        ("weka.classifiers.Machine:cost=2", "Machine -C 2"),
        ("Machine -U -C 1.0E+2 -H 3,4", "Machine -C 100 -H 3,4 -U"),
        ('Machine -H "a+b, c"', 'Machine -H "a+b, c"'),
        ('Machine -K "weka.kernels.Poly -E 2.0 -C 250007"', 'Machine -K "Poly -E 2"'),
        ("Machine -K 'RBF -G 1'", 'Machine -K "RBF -G 1"'),
        ("Machine -K RBF", "Machine -K RBF"),
        ("Machine -V -1.0 -num-decimal-places 4 -A LinearNNSearch", "Machine"),
        (r'Machine -A "weka.core.neighboursearch.LinearNNSearch -A \"EuclideanDistance -R first-last\""', "Machine"),
    ],
)
def test_lines(line, canonical):
    spec = BOTH.parse(line)
    assert (spec.text, spec.canonical) == (line, canonical)
    assert BOTH.parse(canonical) == BOTH.parse(step_text(*BOTH.fields(line)[0])) == spec


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Machine -Z 1", "no option '-Z'"),
        ("Machine -C", "-C needs a value"),
        ("Machine -C -1", "-C must be a number of at least 0"),
        ("Machine -C 1 -C 2", "-C is given twice"),
        ("Machine -V 5", "-V 5 is not supported, only -V -1"),
        ("Machine -K Puk", "-K Puk is not supported"),
        ('Machine -K "Poly -G 1"', "Poly has no option '-G'"),
        ('Machine -K "Poly -E 2', "quote is not closed"),
        (r'Machine -A "LinearNNSearch -A \"EuclideanDistance -D\""', "is not supported"),
        ("Machine -A KDTree", "-A KDTree is not supported"),
        ("weka.classifiers.trees.LMT -I 2", "WEKA's weka.classifiers.trees.LMT is not supported"),
    ],
)
def test_refusals(line, message):
    with pytest.raises(SpecError, match=message):
        BOTH.parse(line)


def test_lists_expand():
    assert [spec.text for spec in BOTH.expand("Machine -C [2, 3]")] == ["Machine -C 2", "Machine -C 3"]
    listed = step_text(WEKAS, {"pruned": "[true,false]"})
    assert [spec.text for spec in BOTH.expand(listed)] == ["Machine", "Machine -U"]


def test_every_option_of_wekas_classifiers_has_a_flag():
    entries = [entry for entry in CLASSIFIERS if entry.weka]
    assert entries and all(option.flag for entry in entries for option in entry.options)
