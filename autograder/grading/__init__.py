"""`course grade`.

`run` is the loop: it reads each student's `work`, hands it with the `plan` to a worker, and stores what
comes back. A worker's side starts at `submission`, and marks with `declared` or `ordinary`.
"""
