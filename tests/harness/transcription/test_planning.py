"""How a run gets its transcripts. Whisper is replaced here; test_transcriber.py runs it."""

import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier
from types import SimpleNamespace

import pytest
import recordings

import toys
from harness import BenchError, Checkpoint, UnavailableError
from harness.cli.run_report import report_plan
from harness.registry import Selection
from harness.results.store import Store
from harness.runner.execute import execute
from harness.runner.plan import Plan, make_plan
from harness.settings import cache_dir
from harness.transcription import choose
from harness.transcription.whisper import WhisperTranscripts

READER = toys.model(inputs=("text",))


class Constant(toys.Model):
    def fit(self, train, validation):
        pass

    def predict(self, inputs):
        return [[0.5, 0.5]] * len(inputs)


def words(audio):
    return f"größe {audio.duration}"


@pytest.fixture(autouse=True)
def heard(monkeypatch, tmp_path):
    """What has been transcribed, into an empty cache."""
    heard = []

    class Transcriber:
        stops_after, closed = None, False

        def __init__(self, checkpoint, language, device):
            self.settings = language, device

        def batches(self, recordings):
            return [[audio] for audio in recordings]

        def transcribe(self, batch, progress):
            if len(heard) == self.stops_after:
                raise KeyboardInterrupt
            heard.extend((audio, *self.settings) for audio in batch)
            return list(map(words, batch))

        def close(self):
            Transcriber.closed = True

    module = SimpleNamespace(Transcriber=Transcriber)
    monkeypatch.setitem(sys.modules, "harness.transcription.transcriber", module)
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    return heard


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return recordings.samples(tmp_path_factory.mktemp("audio"))


@pytest.fixture
def whisper(tmp_path):
    folder = tmp_path / "whisper"
    folder.mkdir()
    config = {"is_multilingual": True, "lang_to_id": {"<|de|>": 1, "<|it|>": 2}}
    (folder / "generation_config.json").write_text(json.dumps(config))
    return str(folder)


def plan(*tasks, models=(READER,), named=True, dry_run=False, **options):
    planned = make_plan(
        [Selection(task, True) for task in tasks],
        [Selection(model, named) for model in models],
        toys.config(device="cpu", **options),
    )
    if not dry_run:
        assert all(run.record for run in planned.runs)  # which needs their transcripts
    return planned


def test_each_sample_gets_its_own_text_in_the_tasks_language(samples, whisper, heard, capsys):
    both = toys.model(inputs=("audio", "text"))
    (run,) = plan(recordings.task(samples), models=[both], transcriber=whisper).runs
    test = run.job(0, 0).test
    assert test.text == [words(audio) for audio in test.audio]
    assert {(language, device) for _, language, device in heard} == {("de", "cpu")}
    assert run.record.identity.transcripts.startswith("local@")
    assert whisper not in run.record.model_dump_json()
    printed = capsys.readouterr()
    assert (printed.out, "transcribing 18 recordings" in printed.err) == ("", True)


def test_only_a_model_that_needs_text_is_given_it(samples, whisper):
    listener = toys.model(name="listener", inputs=("audio",), optional_inputs=("text",))
    runs = plan(recordings.task(samples), models=[READER, listener], transcriber=whisper).runs
    assert [list(run.examples.columns) for run in runs] == [["text"], ["audio"]]
    assert runs[1].record.identity.transcripts is None


def test_an_interrupted_command_resumes_and_a_moved_corpus_is_not_heard_again(
    samples, whisper, heard, tmp_path
):
    listener = sys.modules["harness.transcription.transcriber"].Transcriber
    listener.stops_after = 5
    with pytest.raises(KeyboardInterrupt):
        plan(recordings.task(samples), transcriber=whisper)
    assert listener.closed
    listener.stops_after = None
    first = plan(recordings.task(samples), transcriber=whisper).runs[0]
    moved = recordings.samples(tmp_path, [f"renamed{n}.wav" for n in range(18)])
    second = plan(recordings.task(moved), transcriber=whisper).runs[0]
    assert len(heard) == 18
    assert first.record.identity == second.record.identity


def test_commands_that_run_together_hear_each_recording_once(samples, whisper, heard):
    audio = [sample.inputs["audio"] for sample in samples]
    audio = list({each.digest[:2]: each for each in audio}.values())[:2]  # under different locks
    transcripts, both = WhisperTranscripts(audio, Checkpoint(whisper).pinned(), "de"), Barrier(2)
    module = sys.modules["harness.transcription.transcriber"]

    class InStep(module.Transcriber):
        def transcribe(self, batch, progress):
            both.wait(timeout=20)
            return super().transcribe(batch, progress)

    module.Transcriber = InStep
    with ThreadPoolExecutor(2) as commands:
        texts = list(commands.map(transcripts.texts, ["cpu", "cpu"]))

    assert texts == [list(map(words, audio))] * 2
    assert len(heard) == 2


def test_another_language_or_revision_is_heard_anew(samples, whisper, heard):
    plan(recordings.task(samples), transcriber=whisper)
    plan(recordings.task(samples, "it"), transcriber=whisper)
    Path(whisper, "model.safetensors").write_text("other weights")
    plan(recordings.task(samples, "it"), transcriber=whisper)
    assert len(heard) == 3 * 18


def test_a_dry_run_transcribes_nothing_and_knows_the_key_once_it_can(
    samples, whisper, heard, tmp_path, capsys
):
    task = recordings.task(samples)

    def dry_run():
        report_plan(plan(task, transcriber=whisper, dry_run=True), Store(tmp_path), as_json=True)
        return json.loads(capsys.readouterr().out)["runs"][0]

    assert (dry_run()["to_transcribe"], heard) == (18, [])
    key = plan(task, transcriber=whisper).runs[0].record.identity.key
    assert dry_run().items() >= {"to_transcribe": 0, "key": key}.items()


def test_a_run_that_was_previewed_is_stored_under_the_key_of_its_texts(
    samples, whisper, heard, tmp_path
):
    model = toys.model(Constant, inputs=("text",))
    planned = plan(recordings.task(samples), models=[model], transcriber=whisper, dry_run=True)
    (run,) = Plan.joined([planned]).runs
    assert (run.preview.identity.transcripts.endswith("(yet to be made)"), heard) == (True, [])

    (executed,) = execute([run], toys.config(results=tmp_path / "results", device="cpu"))
    (stored,) = Store(tmp_path / "results").runs()
    assert "(texts " in stored.record.identity.transcripts
    assert (stored.missing, executed.failed, len(heard)) == ([], [], 18)


def test_cached_transcripts_need_no_torch(samples, whisper):
    plan(recordings.task(samples), transcriber=whisper)
    script = (
        "import pickle, sys, recordings, toys\n"
        "task = recordings.task(pickle.load(sys.stdin.buffer))\n"
        "run = toys.plan(task, toys.model(inputs=('text',)), transcriber=sys.argv[1])\n"
        "print(len(run.examples.text), 'torch' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, whisper],
        input=pickle.dumps(samples),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": str(Path(toys.__file__).parent)},
        check=True,
    )
    assert done.stdout.split() == [b"18", b"False"]


@pytest.mark.parametrize(
    ("language", "options", "cause"),
    [
        ("el", {}, "does not know the language 'el', only de, it"),
        ("de", {"folds": (7,)}, "no fold 7"),
        ("de", {"transcripts": Path("t.csv")}, "not both"),
        ("de", {"models": [toys.model(inputs=("audio",))]}, "would change none of these runs"),
        (
            "de",
            {"models": [READER, READER.replace(values={"lexicon": "absent.txt"})]},
            "no file absent.txt",
        ),
    ],
)
def test_refusals_come_before_any_transcribing(samples, whisper, heard, language, options, cause):
    tasks = recordings.task(samples), recordings.task(samples, language)
    with pytest.raises(BenchError, match=cause):
        plan(*tasks, transcriber=whisper, **options)
    assert heard == []


def test_a_folder_that_is_no_whisper_is_refused(samples, tmp_path):
    (tmp_path / "bert").mkdir()
    with pytest.raises(BenchError, match="must be a Whisper checkpoint"):
        plan(recordings.task(samples), transcriber=str(tmp_path / "bert"))


@pytest.mark.parametrize("profile", choose.TRANSCRIBERS)
def test_a_transcriber_that_cannot_be_had_is_never_swapped(samples, monkeypatch, profile):
    def unavailable(checkpoint):
        raise UnavailableError(f"No {checkpoint}.")

    monkeypatch.setattr(Checkpoint, "pinned", unavailable)
    task, listener = recordings.task(samples), toys.model(name="listener", inputs=("audio",))
    with pytest.raises(
        UnavailableError, match=f"(?s){choose.TRANSCRIBERS[profile]}.*--transcripts"
    ):
        plan(task, profile=profile)
    by_glob = plan(task, models=[READER, listener], named=False, profile=profile)
    assert [run.model.name for run in by_glob.runs] == ["listener"]
    assert [skipped.model for skipped in by_glob.skipped] == [READER.name]


def test_smoke_listens_to_nothing_and_says_so(samples, heard):
    (run,) = plan(recordings.task(samples), profile="smoke").runs
    assert run.record.identity.transcripts.startswith("placeholder words, not transcribed")
    assert (len(set(run.examples.text)), heard) == (18, [])


def test_the_users_transcripts_are_keyed_by_their_words_not_their_place(samples, tmp_path):
    def identity(name, last):
        rows = [f"{sample.origin},same" for sample in samples[:-1]]
        (tmp_path / name).write_text("\n".join(["recording,text", *rows, f"S17,{last}"]))
        run = plan(recordings.task(samples), transcripts=tmp_path / name).runs[0]
        return run.record.identity

    assert identity("a.csv", "word") == identity("b.csv", "word")
    assert identity("a.csv", "word").key != identity("a.csv", "other").key


def test_a_transcript_that_was_cut_short_is_heard_again(samples, whisper, heard):
    before = plan(recordings.task(samples), transcriber=whisper).runs[0]
    path = next(cache_dir().glob("transcripts/*/*.txt"))
    path.write_bytes(path.read_bytes()[:-3])
    after = plan(recordings.task(samples), transcriber=whisper).runs[0]

    assert (len(heard), after.record.identity) == (19, before.record.identity)
