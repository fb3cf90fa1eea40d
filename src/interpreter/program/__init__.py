"""The IR: what `lower` produces and both engines run.

`expressions` and `machine` define it, `types` gives its numbers their names, `build` makes
expressions with constants folded and ranges known, and `evaluator` says what each one evaluates to.
"""
