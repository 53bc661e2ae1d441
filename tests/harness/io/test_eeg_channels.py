import pytest

from harness.io.eeg_channels import choose_channels

ELECTRODES = "EEG FP1-REF,T3-LE,Fpz-Cz,C3:M2,C4A1,T8-P8-0,EEG.AF3,RAW_TP9,O1 (uV),Fc5.,F3-A1A2"
OTHERS = (
    "LEOG,VEOG,E1-M2,E2-M1,EEG EKG1-REF,EEG ROC-REF,PHOTIC-REF,EEG 26-REF,DIG DTRIG,STI 014,"
    "STI101,Status,EXG1,GSR1,Erg1,Plet,Temp,EDA,SpO2,CO2,DC01,X1,Accel X,AccZ,Gyro_X,COUNTER,"
    "EEG.Counter,CQ_F7,POW.F7.Theta,Alpha_TP9,HSI_AF7,Right AUX,Battery,Aux1,MISC 001,diagnosis"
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
