"""Record the class counts that WEKA's filters give: python tests/remedies/record_weka.py WEKA_JAR"""

import json
import subprocess
import sys
from pathlib import Path

LABELS = ["a", "unused", "b", "c"]
SIZES = [100, 0, 7, 30]
LINES = [
    "SMOTE",
    *(f"SMOTE -P {percent}" for percent in (30, 150, 200, 275.5)),
    *(f"SMOTE -C {number} -K 3 -P 50 -S 7" for number in (1, 3, 4, "last")),
    "SpreadSubsample",
    *(f"SpreadSubsample -M {spread}" for spread in (0.5, 1.0, 1.5, 5, 20)),
    *("SpreadSubsample -X 20", "SpreadSubsample -M 2 -X 5.9", "SpreadSubsample -M 0.0 -X 0.0 -S 1"),
]


def record(jar):
    rows = [f"{row},{label}" for label, size in zip(LABELS, SIZES, strict=True) for row in range(size)]
    arff = "\n".join(["@relation r", "@attribute x numeric", f"@attribute y {{{','.join(LABELS)}}}", "@data", *rows])
    counts = {}
    for line in LINES:
        command = ["java", "-cp", jar, *f"weka.filters.supervised.instance.{line} -c last".split()]
        output = subprocess.run(command, input=arff, text=True, capture_output=True, check=True).stdout
        classes = [row.split(",")[1] for row in output.partition("@data")[2].split()]
        counts[line] = [classes.count(label) for label in LABELS]
    version = subprocess.check_output(["java", "-cp", jar, "weka.core.Version"], text=True).split()[0]
    return {"weka": version, "labels": LABELS, "before": SIZES, **counts}


if __name__ == "__main__":
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in record(sys.argv[1]).items())
    Path(__file__).with_name("weka_counts.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
