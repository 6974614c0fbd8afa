"""The staged table, walked by the runtimes' own C and MicroPython, against stock XGBoost."""

import json
import shutil

import numpy as np
import pytest
import xgboost

from enose.base.programs import run_program
from enose_codegen import EnoseError, pack_forest, read_forest, snap_booster
from tests.support import ROOT, SANITIZE, STRICT_C, tool

STAGE_ROUNDS = (3, 4, 12)

C_MAIN = """
#include <stdio.h>
#include "enose_model.h"
#include "enose_trees.h"
static const uint8_t table[] = {%s};
int main(void) {
    int16_t x[%d];
    while (fread(x, sizeof x, 1, stdin)) {
        int32_t scores[ENOSE_TREES_OUTPUTS] = {0};
        for (uint8_t stage = 0; stage < 3; stage++) {
            const uint8_t *first = enose_trees_find(table, (size_t)stage * ENOSE_TREES_OUTPUTS);
            enose_trees_add(first, x, scores, ENOSE_TREES_OUTPUTS);
            for (int i = 0; i < ENOSE_TREES_OUTPUTS; i++) printf("%%ld ", (long)scores[i]);
        }
    }
    return 0;
}
"""

MICROPYTHON_MAIN = """
import json, micropython
from array import array
from enose.trees import Trees
table, rows, outputs = json.load(open("job.json"))
trees = Trees(memoryview(bytes([0] + table))[1:], 3)
for row in rows:
    x, scores = array("i", row), array("i", [0] * outputs)
    for stage in range(3):
        micropython.heap_lock()
        trees.add(stage, x, scores)
        micropython.heap_unlock()
        print(*scores)
"""


@pytest.fixture(scope="module", params=[(2, 40, None), (4, 32767, None), (3, 900, 20)])
def packed(request):
    """A table, rows in the device's order, and XGBoost's scores after each stage."""
    classes, size, shift = request.param
    rng = np.random.default_rng(classes)
    x = rng.integers(-size - 1, size + 1, (300, 9))
    y = (x[:, 1] > size / 3) + (x[:, 4] > x[:, 7]) * (classes - 2)
    y[:30] = rng.integers(classes, size=30)
    model = xgboost.XGBClassifier(n_estimators=12, max_depth=4, n_jobs=1).fit(x, y)
    snapped = snap_booster(model, shift)
    forest = read_forest(snapped.json, STAGE_ROUNDS)
    order = forest.features[::-1]
    table = pack_forest(forest, snapped.shift, {feature: slot for slot, feature in enumerate(order)})
    booster, rows = xgboost.Booster(model_file=bytearray(snapped.json)), xgboost.DMatrix(x)
    margins = [booster.predict(rows, output_margin=True, iteration_range=(0, end)) for end in STAGE_ROUNDS]
    return table, x[:, order].astype("<i2"), (np.stack(margins, axis=1) * 2**snapped.shift).ravel().tolist()


def test_c_walker_gives_xgboost_scores_after_every_stage(packed, tmp_path):
    table, rows, expected = packed
    defines = table.c_defines | {"ENOSE_UPDATABLE": 1}  # so the table is not narrowed
    files = {
        "enose_model.h": "".join(f"#define {name} {value}\n" for name, value in defines.items()),
        "main.c": C_MAIN % (",".join(map(str, table.data)), rows.shape[1]),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    for path in (ROOT / "firmware/c/core").glob("enose_*.[ch]"):
        shutil.copy(path, tmp_path)
    run_program([tool("gcc"), *STRICT_C, *SANITIZE, "main.c", "enose_trees.c", "enose_flash.c"], cwd=tmp_path)
    assert list(map(int, run_program([tmp_path / "a.out"], stdin=rows.tobytes()).split())) == expected


def test_micropython_walker_gives_xgboost_scores_without_allocating(packed, tmp_path):
    table, rows, expected = packed
    shutil.copytree(ROOT / "firmware/micropython/enose", tmp_path / "enose")
    job = [list(table.data), rows.tolist(), table.c_defines["ENOSE_TREES_OUTPUTS"]]
    (tmp_path / "job.json").write_text(json.dumps(job))
    printed = run_program([tool("micropython"), "-c", MICROPYTHON_MAIN], cwd=tmp_path)
    assert list(map(int, printed.split())) == expected


def test_a_forest_off_the_grid_is_refused():
    model = xgboost.XGBRegressor(n_estimators=2, n_jobs=1).fit([[0], [1], [2]], [0.1, 0.7, 0.3])
    with pytest.raises(EnoseError, match="Snap it first"):
        pack_forest(read_forest(model), 8, {0: 0})
