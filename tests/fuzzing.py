"""Seeds and counts the inputs of each test that is marked `fuzz(quick=N, share=N)`.

A fuzzer takes its `quick` number of inputs. With RULESRUN_FUZZ=N, those that were selected divide
N among them by their shares. RULESRUN_FUZZ_SEED gives other inputs.
"""

import math
import os
import random
import signal

import pytest

TOTAL = int(os.environ.get("RULESRUN_FUZZ") or 0)
SEED = os.environ.get("RULESRUN_FUZZ_SEED") or "1"
LONGEST = 20  # seconds of CPU time for one input; not counted in the quick run


@pytest.fixture
def inputs(request):
    """A source of chance for each input, which depends on nothing but its number and the seed."""
    own = request.node.get_closest_marker("fuzz").kwargs
    marks = filter(None, (item.get_closest_marker("fuzz") for item in request.session.items))
    shares = sum(mark.kwargs["share"] for mark in marks)
    count = max(own["quick"], math.ceil(TOTAL * own["share"] / shares))
    tried = 0

    def each():
        nonlocal tried
        for tried in range(1, count + 1):
            if TOTAL:
                signal.setitimer(signal.ITIMER_PROF, LONGEST)
            yield random.Random(f"{SEED} {request.node.name} {tried}")

    if TOTAL:
        signal.signal(signal.SIGPROF, lambda *_: pytest.fail(f"input {tried} hangs"))
    yield each()
    if TOTAL:
        signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{request.node.name}: {tried:,} inputs of {count:,}, from seed {SEED}")  # noqa: T201
