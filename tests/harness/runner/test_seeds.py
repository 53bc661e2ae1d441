"""A deterministic model is fitted once a fold, and gives what fitting every seed would."""

import pytest

import toys
from harness.results.store import Store
from harness.runner.seeds import COPY_NOTE

ALL = [(seed, fold) for seed in range(4) for fold in range(3)]


class Counted(toys.NearestMean):
    fits = []  # noqa: RUF012  # the seed of each
    failing = ()  # numbers of fits

    def fit(self, train, validation):
        self.fits.append(self.context.seed)
        if len(self.fits) in self.failing:
            raise MemoryError
        super().fit(train, validation)


@pytest.fixture(autouse=True)
def _no_fits_yet():
    Counted.fits.clear()


def model(noise=0, deterministic=True):
    return toys.model(Counted, values={"noise": noise}, deterministic=deterministic)


def test_one_fit_a_fold_and_one_check_give_every_seed(tmp_path):
    result = toys.run(tmp_path, of=model(), seeds=4)
    assert Counted.fits == [0, 0, 0, 1]

    fitted = toys.run(tmp_path / "fitted", of=model(deterministic=False), seeds=4)
    assert toys.outputs(result) == toys.outputs(fitted)
    assert (result.attempted, result.run.unranked_because) == (ALL, None)


def test_a_copy_has_the_provenance_and_the_files_of_its_fit(tmp_path):
    run = toys.run(tmp_path, of=model(), seeds=4).run
    folder = Store(tmp_path).folder(run.record.identity)
    copy, fit = folder / "seed3-fold2", folder / "seed0-fold2"

    assert run.units[3, 2].provenance == run.units[0, 2].provenance
    assert (copy / "means.txt").read_text() == (fit / "means.txt").read_text()
    assert (copy / COPY_NOTE).read_text() == "seed0-fold2\n"
    assert len(list(folder.glob(f"*/{COPY_NOTE}"))) == len(ALL) - len(Counted.fits)


def test_more_seeds_later_need_the_check_once(tmp_path):
    for seeds in 1, 2, 4:
        result = toys.run(tmp_path, of=model(), seeds=seeds)

    assert Counted.fits == [0, 0, 0, 1]
    assert sorted(result.run.units) == ALL


def test_a_false_declaration_is_found_and_every_seed_is_fitted(tmp_path, capsys):
    toys.run(tmp_path, of=model(noise=0.1), seeds=3)
    assert "declared deterministic, but two seeds predicted differently" in capsys.readouterr().err
    result = toys.run(tmp_path, of=model(noise=0.1), seeds=4)

    honest = toys.run(tmp_path / "honest", of=model(noise=0.1, deterministic=False), seeds=4)
    assert toys.outputs(result) == toys.outputs(honest)


def test_the_declaration_does_not_cover_other_parameters(tmp_path):
    toys.run(tmp_path, of=model(noise=0.1), overrides={"noise": 0}, seeds=4)

    assert len(Counted.fits) == len(ALL)


@pytest.mark.parametrize(("failing", "failed", "fits"), [(2, (0, 1), 7), (4, (1, 0), 12)])
def test_a_failed_fit_or_check_is_not_copied_over(tmp_path, monkeypatch, failing, failed, fits):
    monkeypatch.setattr(Counted, "failing", [failing])
    result = toys.run(tmp_path, of=model(), seeds=4)

    assert (result.failed, len(Counted.fits)) == ([failed], fits)
    assert sorted(toys.run(tmp_path, of=model(), seeds=4).run.units) == ALL
