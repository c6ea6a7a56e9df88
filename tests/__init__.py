"""The tests. Like the command, they give OpenBLAS one thread, since its idle ones take whole cores."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
