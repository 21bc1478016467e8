"""Long work can be watched and stopped, and does not hold up other threads."""

import os
import signal
import subprocess
import threading
import time
from pathlib import Path
from typing import Any

import pytest
import tomli_w

import anholon


def test_ctrl_c_stops_the_search_while_other_threads_run(endless: dict[str, Any]) -> None:
    started = threading.Event()

    def interrupt() -> None:
        # This thread runs only if the audit has released the GIL.
        started.wait()
        time.sleep(0.2)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        anholon.audit(endless, timeout=3600, progress=lambda done, total: started.set())
    assert anholon.prove("1 + 1", 2)
    # The abandoned search ends too: the process falls idle.
    for _ in range(300):
        before = time.process_time()
        time.sleep(0.2)
        if time.process_time() - before < 0.005:
            return
    pytest.fail("the search went on")


@pytest.mark.skipif(os.name != "posix", reason="it needs a named pipe")
def test_ctrl_c_stops_the_command(endless: dict[str, Any], command: Path, tmp_path: Path) -> None:
    pipe = tmp_path / "endless.toml"
    os.mkfifo(pipe)
    words = [command, "audit", pipe, "--timeout", "3600"]
    with subprocess.Popen(words, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        pipe.write_text(tomli_w.dumps(endless))  # This waits until the command reads.
        process.send_signal(signal.SIGINT)
        assert process.wait() in (130, -signal.SIGINT)  # A shell shows both as 130.


def test_a_timeout_leaves_claims_undecided(endless: dict[str, Any]) -> None:
    last = anholon.audit({**endless, "claim": endless["claim"][:50]}, timeout=0.01).claims[-1]
    assert last.verdict == "undecided" and "time" in last.message
    with pytest.raises(ValueError, match="positive"):
        anholon.audit(endless, timeout=0)


def test_progress_ends_at_the_total(root: Path) -> None:
    seen = []
    anholon.audit(root / "examples/nonholonomic.toml", progress=lambda *counts: seen.append(counts))
    assert seen == sorted(seen) and seen[-1][0] == seen[-1][1] > 0
