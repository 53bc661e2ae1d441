import pytest

from harness import BenchError, Signal
from harness.io.eeg_channels import choose_channels

ELECTRODES = "EEG FP1-REF,T3-LE,Fpz-Cz,C3:M2,C4A1,T8-P8-0,EEG.AF3,RAW_TP9,O1 (uV),Fc5.,F3-A1A2"
OTHERS = (
    "LEOG,VEOG,E1-M2,E2-M1,EEG EKG1-REF,EEG ROC-REF,PHOTIC-REF,EEG 26-REF,DIG DTRIG,STI 014,"
    "STI101,Status,EXG1,GSR1,Erg1,Plet,Temp,EDA,SpO2,CO2,DC01,X1,Accel X,AccZ,Gyro_X,COUNTER,"
    "EEG.Counter,CQ_F7,POW.F7.Theta,Alpha_TP9,HSI_AF7,Right AUX,Battery,Aux1,MISC 001,diagnosis,"
    "Hz"
)


def chosen(names):
    return {*choose_channels(dict.fromkeys(names, "eeg"), ())}


def test_every_electrode_of_every_montage_is_eeg():
    from mne.channels import get_builtin_montages, make_standard_montage

    for montage in get_builtin_montages():
        if not montage.startswith("artinis"):  # near-infrared
            names = {*make_standard_montage(montage).ch_names} - {"Ref"}
            assert chosen([*names, "Status"]) == names


def test_electrodes_however_written():
    assert chosen(ELECTRODES.split(",")) == {*ELECTRODES.split(",")}


def test_what_is_not_eeg():
    assert chosen(["C3", "C4", *OTHERS.split(",")]) == {"C3", "C4"}


@pytest.mark.parametrize("form", ["{}", "Ch{}", "channel_{}", "EEG {:03}", "EEG{}"])
def test_numbered_channels_are_eeg_where_none_is_named(form):
    names = {form.format(n) for n in range(3)}
    assert chosen([*names, "Trigger", "EXG1"]) == names
    assert chosen([*names, "Cz"]) == {"Cz"}


def test_a_stated_type_counts():
    types = {"LA1": "seeg", "Grid 4": "ecog", "Cz": "eeg", "Fp1": "eog"}
    assert choose_channels(types, ()) == ["Cz", "Grid 4", "LA1"]


@pytest.mark.parametrize("form", ["{}", "EEG {}-LE", "{}A1", "F7-{}", "{}-O1", "RAW_{}"])
def test_old_and_new_names_give_one_order(form):
    old, new = (
        [form.format(name) for name in names.split()]
        for names in ("T3 T4 T5 T6 Pz P4 TP7 FT8", "T7 T8 P7 P8 Pz P4 TP7 FT8")
    )
    orders = {
        tuple(map(names.index, choose_channels(dict.fromkeys(names, "eeg"), wanted)))
        for names in (old, new)
        for wanted in ((), old, new, new[::-1])
    }
    assert [len(order) for order in orders] == [8]


@pytest.mark.parametrize(("recorded", "wanted"), [("FT3", "FT7"), ("TP8", "TT6"), ("T3h", "T7h")])
def test_only_the_four_renamed_electrodes_have_two_names(recorded, wanted):
    with pytest.raises(BenchError, match=f"has no channel {wanted.lower()}"):
        choose_channels({recorded: "eeg"}, [wanted])


def test_contacts_that_have_both_names_stay_apart():
    contacts = [f"T{number}" for number in range(1, 11)]
    assert choose_channels(dict.fromkeys(contacts, "seeg"), ()) == contacts
    assert choose_channels(dict.fromkeys(contacts, "seeg"), ["T7"]) == ["T7"]
    with pytest.raises(BenchError, match="has no channel t3"):
        choose_channels({"T7": "seeg"}, ["T3", "T7"])


def test_a_signal_gives_its_channels_in_the_order_asked_for():
    signal = Signal([[0, 1], [2, 3], [4, 5]], 100, channels=["pz", "t3", "t5"])
    chosen = signal.with_channels(["P7", "Pz"])
    assert (chosen.channels, chosen.values.tolist()) == (("t5", "pz"), [[4, 5], [0, 1]])
    with pytest.raises(BenchError, match="has no channel t8"):
        signal.with_channels(["T8"])
