"""Writers of small EEG files."""

import numpy as np


def write_edf(path, channels, *, seconds=2, unit="uV", records=None, filters=""):
    """EDF, or BDF if the name says so. `channels` maps labels to whole numbers of `unit`."""
    is_bdf, count = path.suffix.lower() == ".bdf", len(channels)
    fixed = [("X X X X", 80), ("Startdate X X X X", 80), ("01.01.20", 8), ("00.00.00", 8)]
    fixed += [(256 * (count + 1), 8), ("", 44), (records or seconds, 8), (1, 8), (count, 4)]
    each = [("", 80), (unit, 8), (-32768, 8), (32767, 8), (-32768, 8), (32767, 8), (filters, 80)]
    fields = [
        *fixed,
        *((label, 16) for label in channels),
        *(field for field in each for _ in channels),
        *((len(values) // seconds, 8) for values in channels.values()),
        ("", 32 * count),
    ]
    header = "".join(str(value).ljust(width) for value, width in fields).encode("latin-1")
    by_record = np.hstack([np.reshape(values, (seconds, -1)) for values in channels.values()])
    samples = by_record.astype("<i4").view("u1").reshape(-1, 4)[:, : 3 if is_bdf else 2]
    path.write_bytes((b"\xffBIOSEMI" if is_bdf else b"0       ") + header + samples.tobytes())
    return path


def write_fif(path, channels, rate, types="eeg"):
    """`channels` maps names to microvolts."""
    import mne

    info = mne.create_info(list(channels), rate, types)
    volts = np.array(list(channels.values())) / 1e6
    mne.io.RawArray(volts, info, verbose="error").save(path, verbose="error")
    return path


def write_eeglab(path, channels, rate=64, *, fdt=False, trials=1):
    """With `fdt`, the values lie in a second file."""
    from scipy.io import savemat

    values = np.array(list(channels.values()), dtype="<f4")
    if fdt:
        path.with_suffix(".fdt").write_bytes(values.T.tobytes())
    fields = {
        "data": path.with_suffix(".fdt").name if fdt else values,
        "chanlocs": np.rec.fromarrays([list(channels)], names=["labels"]),
        "nbchan": len(values),
        "pnts": values.shape[1] // trials,
        "trials": trials,
        "srate": float(rate),
        "event": [],
    }
    savemat(path, fields, appendmat=False)
    return path


def write_brainvision(path, channels, rate=64, *, common="", marker=1):
    """`common` is more lines for the header, and `marker` the position of the only marker."""
    data, markers = path.with_suffix(".eeg"), path.with_suffix(".vmrk")
    data.write_bytes((10 * np.transpose(list(channels.values()))).astype("<f4").tobytes())
    markers.write_text(
        "Brain Vision Data Exchange Marker File, Version 1.0\n[Common Infos]\nCodepage=UTF-8\n"
        f"DataFile={data.name}\n[Marker Infos]\nMk1=Stimulus,S  1,{marker},1,0\n"
    )
    header = [
        "Brain Vision Data Exchange Header File Version 1.0",
        f"[Common Infos]\nCodepage=UTF-8\nDataFile={data.name}\nMarkerFile={markers.name}",
        f"DataFormat=BINARY\nDataOrientation=MULTIPLEXED\n{common}",
        f"NumberOfChannels={len(channels)}\nSamplingInterval={1e6 / rate}",
        "[Binary Infos]\nBinaryFormat=IEEE_FLOAT_32\n[Channel Infos]",
        *(f"Ch{n}={name},,0.1,µV" for n, name in enumerate(channels, start=1)),
    ]
    path.write_text("\n".join(header) + "\n", encoding="utf-8")
    return path


def noise(seed, rate=64, seconds=2):
    """Whole microvolts, with the same power in each hertz whatever the rate."""
    return np.random.default_rng(seed).normal(0, 5 * rate**0.5, rate * seconds).round()


def wave(hertz, rate=64, seconds=2):
    return np.round(1000 * np.sin(2 * np.pi * hertz * np.arange(rate * seconds) / rate))
