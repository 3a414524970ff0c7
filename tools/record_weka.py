"""Record WEKA's answers for the tests, in one JVM. It needs a JDK; tests/weka_oracle.py describes the fixtures.

    python tools/record_weka.py ibk --jar weka.jar -c IBk -c "IBk -K 3" -r none -r "SMOTE -P 200" -d samples -d sick

Cases are added to tests/fixtures/weka/NAME.json. With no -c, the filters' rows are recorded; with no -d, every case
in the fixture is recorded again.
"""

import argparse
import base64
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import weka_oracle as oracle

import imbexplorer as imb

GROUPS = {"samples": oracle.SAMPLES, "real": tuple(oracle.REAL), "quick": oracle.QUICK}
PACKAGES = {
    "weka.classifiers.bayes": ("NaiveBayes",),
    "weka.classifiers.functions": ("Logistic", "MultilayerPerceptron", "SMO"),
    "weka.classifiers.lazy": ("IBk",),
    "weka.classifiers.rules": ("OneR", "ZeroR"),
    "weka.classifiers.trees": ("J48",),
    "weka.filters.supervised.instance": ("ClassBalancer", "Resample", "SMOTE", "SpreadSubsample"),
}


def with_package(line):
    return next((f"{package}.{line}" for package, names in PACKAGES.items() if line.split(" ")[0] in names), line)


def arff_path(name, folder):
    """WEKA reads its own samples itself, which puts our reader to the test too."""
    if name in oracle.SAMPLES:
        return oracle.sample_path(name)
    path = folder / f"{name}.arff"
    if not path.exists():
        imb.save(oracle.dataset(name), path)
    return path


def ask(cases, jar, smote_jar):
    """WEKA's whole answer to each (data, filters, classifier, wants the model)."""
    with tempfile.TemporaryDirectory() as folder:
        jobs = []
        for data, filters, classifier, model in cases:
            lines = "" if filters == "none" else " + ".join(map(with_package, filters.split(" + ")))
            fields = arff_path(data, Path(folder)), lines, with_package(classifier), "model" if model else ""
            jobs.append("\t".join(map(str, fields)) + "\n")
        java = ["java", "-XX:+UseSerialGC", "-Duser.language=en", "--add-opens=java.base/java.lang=ALL-UNNAMED"]
        command = [*java, "-cp", jar, Path(__file__).with_name("WekaOracle.java"), smote_jar]
        output = subprocess.run(command, input="".join(jobs), stdout=subprocess.PIPE, encoding="utf-8", check=True)
    answers = [json.loads(line) for line in output.stdout.splitlines() if line.startswith('{"weka"')]
    for answer in answers:
        answer |= {key: base64.b64decode(answer[key]).decode() for key in ("model", "error") if key in answer}
    return answers


def compact(data, answer):
    dataset = oracle.dataset(data)
    kept = {key: answer[key] for key in ("error", "model") if key in answer}
    if "rows" in answer:
        rows = np.array(answer["rows"]).reshape(-1, len(dataset.attributes))
        counts = np.bincount(rows[:, -1].astype(int), minlength=len(dataset.class_counts))
        return {"counts": counts.tolist(), "digest": oracle.digest(rows, answer["weights"])}
    if "confusion" not in answer:
        return kept
    y = dataset.frame[dataset.class_name].cat.codes.to_numpy()
    scores = np.array(answer["scores"])[y >= 0] * (np.array(list(dataset.class_counts.values())) > 0)
    truth = oracle.true_share(scores, y[y >= 0])
    cells = np.ndenumerate(np.round(answer["confusion"], 6))
    confusion = [[*place, int(weight) if weight.is_integer() else weight] for place, weight in cells if weight]
    return {"confusion": confusion, "truth": round(truth, 12), "predicted": oracle.pack(answer["predicted"]), **kept}


def write(fixture, path):
    """A line for each case."""
    head = json.dumps({key: value for key, value in fixture.items() if key != "answers"}, indent=1)
    answers = sorted(fixture["answers"].items())
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(answer, separators=(',', ':'))}" for key, answer in answers)
    path.write_text(f'{head[:-2]},\n "answers": {{\n{lines}\n }}\n}}\n', encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name", help="of the fixture")
    parser.add_argument("--jar", required=True, help="the current WEKA's weka.jar")
    parser.add_argument("--smote-jar", default="/usr/share/java/weka.jar", help="WEKA 3.6's, which has SMOTE")
    parser.add_argument("-d", "--data", action="append", default=[], help=f"a data set, or {', '.join(GROUPS)}")
    parser.add_argument("-r", "--filters", action="append", help="none, or lines joined by ' + '")
    parser.add_argument("-c", "--classifier", action="append", help="an option line")
    parser.add_argument("--model", action="store_true", help="also record the model of all rows as text")
    parser.add_argument("--whole", type=Path, help="also write every score and row to this JSON file, for debugging")
    options = parser.parse_args()

    path = oracle.FIXTURES / f"{options.name}.json"
    empty = {"weka": "", "agreement": 1, "exceptions": {}, "answers": {}}
    fixture = oracle.read_fixture(options.name) if path.exists() else empty
    names = [name for given in options.data for name in GROUPS.get(given, [given])]
    cases = list(itertools.product(names, options.filters or ["none"], options.classifier or [""], [options.model]))
    cases = cases or [(*key.split(" | "), "model" in answer) for key, answer in fixture["answers"].items()]
    whole = {}
    for case, answer in zip(cases, ask(cases, options.jar, options.smote_jar), strict=True):
        key = oracle.key_of(*case[:3])
        whole[key], fixture["answers"][key], fixture["weka"] = answer, compact(case[0], answer), answer["weka"]
        if "error" in answer:
            print(f"{key}: {answer['error']}")
    write(fixture, path)
    if options.whole:
        options.whole.write_text(json.dumps(whole))


if __name__ == "__main__":
    main()
