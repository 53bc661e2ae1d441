"""Reading Mumtaz's corpus: `MDD S12 EO.edf` is patient 12, with eyes open."""

from pathlib import Path

import mne

from harness import SYNTHETIC_MARK, BenchError, CorpusFile, CorpusFiles, Problems, Sample

from ..eeg import SCALP_CHANNELS, first_minute, in_windows, parsing, recording_date, without_copies
from ..reading import check_counts, corpus_not_found
from . import COUNTS

ADVICE = "`bench data fetch mumtaz` downloads the whole corpus."

EYES_OPEN = r"(?:\d+_)?(?P<group>H|MDD)[ _]*S(?P<number>\d+)[ _]*EO\.edf"
GROUPS = {"H": "control", "MDD": "depression"}  # numbers restart in each
SEXES = {1: "male", 2: "female"}  # as mne codes them
RATE = 256

# Two recordings, nine weeks apart, whose headers have one patient code. They may be of one person.
KEPT_WITH = {"MDD S25": "MDD S24"}


def load(root: Path, window_seconds: int | None = None) -> list[Sample]:
    files, problems = CorpusFiles(root), Problems("mumtaz", ADVICE)
    if not (found := files.find(EYES_OPEN)):
        raise corpus_not_found(files, "recordings with eyes open", "H S1 EO.edf", problems)

    samples = []
    for file in found:
        with problems.at(file.name), parsing("EDF file"):
            samples.append(_read(file))
    problems.raise_if_any()
    # H S15 comes twice, H S30 is H S27, and MDD S34 is MDD S33.
    samples = without_copies(sorted(samples, key=lambda sample: sample.name))
    check_counts(samples, (sample.target for sample in samples), COUNTS, problems)
    problems.raise_if_any()
    return in_windows(samples, window_seconds)


def _read(file: CorpusFile) -> Sample:
    raw = mne.io.read_raw_edf(file.path, encoding="latin1", verbose="error")
    if raw.info["sfreq"] != RATE:
        raise BenchError(f"is at {raw.info['sfreq']:g} Hz, not {RATE}")
    # Most controls have two more channels than most patients, so models get only the scalp's.
    names = [name.lower() for name in raw.ch_names]
    picks = [names.index(f"eeg {channel}-le") for channel in SCALP_CHANNELS]
    values, subject = raw.get_data(picks, units="uV", verbose="error"), raw.info["subject_info"]
    synthetic = subject.get("his_id") == SYNTHETIC_MARK

    group = file.match["group"].upper()
    person = f"{group} S{int(file.match['number'])}"
    return Sample(
        {"eeg": first_minute(values, RATE, SCALP_CHANNELS, synthetic=synthetic)},
        GROUPS[group],
        group=KEPT_WITH.get(person, person),
        person=person,
        origin=file.name,
        name=person,
        # No age: every patient's date of birth is the placeholder 1 January 2001.
        attributes={"gender": SEXES.get(subject.get("sex"), "")},
        recording={"number of channels": len(names), **recording_date(raw.info["meas_date"])},
    )
