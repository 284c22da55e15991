"""Time and memory to read large tables, each in a process of its own.

python benchmarks/table_reading.py [--scale 0.1]
"""

import argparse
import resource
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from joblib.externals.loky import ProcessPoolExecutor

SHAPES = [(1_000_000, 14), (7_000, 2_000)]  # about 100 MB each


def read(path: Path) -> tuple[float, float]:
    from neatcore.tables import TableOptions, load_file, select

    started = time.process_time()
    select(load_file(path), TableOptions()).check()
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="of the number of rows")
    scale, random = parser.parse_args().scale, np.random.default_rng(0)
    print("| Rows | Columns | File | CPU time | Peak memory |\n|---|---|---|---|---|")
    for rows, columns in SHAPES:
        with TemporaryDirectory() as folder, ProcessPoolExecutor(1) as fresh:
            path, rows = Path(folder, "table.csv"), int(rows * scale)
            header = ",".join(f"x{n}" for n in range(columns))
            values = random.normal(size=(rows, columns))
            np.savetxt(path, values, "%.4f", ",", header=header, comments="")
            seconds, memory = fresh.submit(read, path).result()
            size = path.stat().st_size / 1e6
        print(f"| {rows:,} | {columns:,} | {size:.0f} MB | {seconds:.1f} s | {memory:.0f} MB |")


if __name__ == "__main__":
    main()
