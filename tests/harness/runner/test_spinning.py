"""How long OpenMP's threads spin, as the library itself reports it."""

import re
import subprocess
import sys

import pytest

from harness.data.stand_in import write_stand_in
from harness.registry import installed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere OpenMP is not GNU's")

OPTIONS = "--task bonn --model spectral_svm --profile smoke --data corpus"
IN_THE_COMMAND = "-m", "harness", "--debug", "run", *OPTIONS.split()
IN_A_WORKER = (
    "-c",
    "import harness; harness.run('bonn', 'spectral_svm', profile='smoke', data='corpus')",
)


@pytest.mark.parametrize(
    ("words", "policy", "spins"),
    [(IN_THE_COMMAND, None, "1000"), (IN_A_WORKER, None, "1000"), (IN_THE_COMMAND, "PASSIVE", "0")],
)
def test_threads_spin_briefly_unless_the_user_has_chosen(
    tmp_path, monkeypatch, words, policy, spins
):
    write_stand_in(installed().tasks["bonn"].corpus, tmp_path / "corpus")
    monkeypatch.setenv("OMP_DISPLAY_ENV", "verbose")
    for name in "GOMP_SPINCOUNT", "OMP_WAIT_POLICY":
        monkeypatch.delenv(name, raising=False)
    if policy:
        monkeypatch.setenv("OMP_WAIT_POLICY", policy)
    done = subprocess.run([sys.executable, *words], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert set(re.findall(r"GOMP_SPINCOUNT = '(\d+)'", done.stderr)) == {spins}
