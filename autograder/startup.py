"""Settings that make one of our own processes quicker. They must come before its slow imports."""

import atexit
import gc
import os
import sys


def hasten() -> None:
    # jsonschema tries this optional package, which builds a parser for two seconds to check IRIs.
    # No notebook schema has one.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Most objects come from imports and last for good. Searching them for garbage takes half a second.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Exercises use small matrices, so more threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
