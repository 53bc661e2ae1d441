import shutil

import pytest
import recordings

from harness import BenchError, Sample, join_audio
from harness.transcription.supplied import TranscriptOptions, supplied_transcripts

CHAT = (
    "@UTF8\n@Begin\n@ID:\teng|x|PAR|||ProbableAD||Participant|||\n"
    "*INV:\tand then ?\n*PAR:\tthe &-uh kettle boils .\n@End\n"
)


@pytest.fixture
def samples(tmp_path):
    return recordings.samples(tmp_path / "audio", ["a/One.wav", "b/two.2.wav"])


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def texts(path, samples, **options):
    return supplied_transcripts(path, samples, TranscriptOptions(**options)).texts("cpu")


def refusal(path, samples):
    with pytest.raises(BenchError) as error:
        texts(path, samples)
    return str(error.value)


@pytest.mark.parametrize(
    "table",
    [
        "recording,text\none,schön\ntwo.2,gut so\n",
        "\ufeffMy notes\r\n\r\n File ; Transcript \r\nTWO.2.WAV;gut  so\r\n;\r\nOne.wav;schön\r\n",
        'id,audio,text\n7,D:\\x\\one.mp3,scho\u0308n\n8,b/two.2.wav,"gut\nso"\n',
        "name\ttext\none\tschön\ntwo.2\tgut so\n".encode("cp1252"),
    ],
)
def test_a_table_however_it_was_saved(tmp_path, samples, table):
    assert texts(write(tmp_path, {"t.csv": table}) / "t.csv", samples) == ["schön", "gut so"]


def test_a_folder_or_its_archive_gives_only_the_participants_words(tmp_path, samples):
    folder = write(tmp_path / "t", {"x/ONE.TXT": "schön\r\n", "two.2.cha": CHAT, "._one.txt": "?"})
    archive = tmp_path / shutil.make_archive(tmp_path / "packed", "zip", folder)
    first, second = texts(folder, samples)
    assert (first, second.rstrip(" .")) == ("schön", "the kettle boils")
    assert texts(archive, samples) == [first, second]


def test_the_options_that_a_refusal_names_are_followed(tmp_path, samples):
    chat, russian = "*CHI:\tmore juice .\n*MOT:\tno .\n", "мне грустно"
    folder = write(tmp_path / "t", {"one.txt": russian.encode("cp1251"), "two.2.CHA": chat})
    write(tmp_path, {"t.csv": f"name,text\none,{russian}\ntwo.2,да\n".encode("cp1251")})

    assert "--chat-speaker" in refusal(folder, samples)
    first, second = texts(folder, samples, chat_speaker="CHI", encoding="cp1251")
    assert (first, second.rstrip(" .")) == (russian, "more juice")
    assert texts(tmp_path / "t.csv", samples, encoding="cp1251") == [russian, "да"]


def test_every_problem_is_listed_at_once(tmp_path):
    samples = recordings.samples(tmp_path, ["a.wav", "b.wav", "c.wav", "d.wav"])
    write(tmp_path, {"t.csv": "recording,text\na,yes\na,no\nb,\nx,stray\n"})
    assert refusal(tmp_path / "t.csv", samples).splitlines()[1:-1] == [
        "  row 4 (b): is empty",
        "  a.wav has differing transcripts: row 2 (a), row 3 (a)",
        "  c.wav has no transcript",
        "  d.wav has no transcript",
        "  no recording is named like 1 transcript: row 5 (x)",
    ]


def test_spare_transcripts_are_named_but_not_read(tmp_path, samples, capsys):
    folder = write(tmp_path / "t", {"one.txt": "a", "two.2.txt": "b", "three.cha": "broken"})
    assert texts(folder, samples) == ["a", "b"]
    assert "three.cha" in capsys.readouterr().err


def test_namesakes_are_told_apart_by_their_folders_or_refused(tmp_path):
    samples = recordings.samples(tmp_path, ["p1/story.wav", "p2/story.wav"])
    folder = write(tmp_path / "t", {"p2/story.txt": "second", "p1/story.txt": "first"})
    assert texts(folder, samples) == ["first", "second"]
    flat = write(tmp_path / "flat", {"story.txt": "whose?"})
    assert "story.txt: fits p1/story.wav and p2/story.wav" in refusal(flat, samples)


def test_a_recording_goes_by_its_file_or_by_its_loaders_name(tmp_path):
    clips = [recordings.sound(tmp_path / f"clip{n}.wav", n) for n in range(3)]
    samples = [
        Sample({"audio": clips[0]}, "ill", origin="manifest.csv row 2"),
        Sample({"audio": join_audio(clips[1:])}, "ill", origin="PT/whole.wav"),
    ]
    folder = write(tmp_path / "t", {"clip0.txt": "a", "whole.txt": "b", "clip1.txt": "a part"})
    assert texts(folder, samples) == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent.csv", "does not exist"),
        ("audio", "holds no .txt or .cha"),
        ("other.csv", "needs the columns `recording` and `text`"),
        ("both.csv", "has both 'text' and 'transcript'"),
    ],
)
def test_what_holds_no_clear_transcripts_is_refused(tmp_path, samples, name, cause):
    write(tmp_path, {"other.csv": "who,what\none,a\n", "both.csv": "id,text,transcript\none,a,b\n"})
    assert cause in refusal(tmp_path / name, samples)
