"""Opens Risros's exports with the tools they are for. It runs in the peers' environment.

python benchmarks/consumers.py RISROS_COMMAND

That environment needs `datasets` and `label-studio-sdk`. The tests cover spaCy.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import datasets
from label_studio_sdk.label_interface import LabelInterface

CONFIG = """<View><Labels name="label" toName="text">
<Label value="positive"/><Label value="negative"/><Label value="neutral"/>
</Labels><Text name="text" value="$text"/></View>"""


def main(risros: str, folder: Path) -> None:
    def run(*arguments: object) -> None:
        home = {"RISROS_HOME": str(folder)}
        subprocess.run([risros, *map(str, arguments), "-p", "p"], env=os.environ | home, check=True)

    run("import", Path(__file__).parents[1] / "tests/inputs/label-studio.json")
    for form, loader in {
        "jsonl": "json",
        "setfit": "json",
        "csv": "csv",
        "parquet": "parquet",
    }.items():
        run("export", "-f", form, "-o", path := folder / f"{form}.{loader}")
        rows = datasets.load_dataset(loader, data_files=str(path), cache_dir=str(folder))["train"]
        print(f"datasets, {form}: {len(rows)} rows, starting {rows.column_names[:4]}")
    run("export", "-f", "label-studio", "-o", path := folder / "tasks.json")
    interface, tasks = LabelInterface(CONFIG), json.loads(path.read_text("utf-8"))
    assert all(interface.validate_task({"data": task["data"]}) for task in tasks)
    assert all(interface.validate_annotation(a) for task in tasks for a in task["annotations"])
    print(f"Label Studio SDK: {len(tasks)} valid tasks")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
