"""The face models, and their fusion with the voice."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from encoded_audio import babble
from encoded_video import encode
from manifests import table, write_csv
from torch.nn import functional

from harness import (
    BenchError,
    Checkpoint,
    UnavailableError,
    draw_faces,
    get_model,
    read_video,
    write_stand_in_video,
)
from harness.cli import main
from harness.testing import Trial
from harness.testing.trial import NUMBER, THREE_CLASSES, TRAIN, VALIDATION
from harness_plugins.models.backbones.image import ImageEncoder
from harness_plugins.models.video.faces import crops

RATE = 5
WALL = np.full((72, 96, 3), 90, np.uint8)


def face(expression, seed=0):
    return draw_faces(np.random.default_rng(seed), expression, 1)[0]


@pytest.fixture
def video_of(tmp_path):
    def write(*frames):
        path = tmp_path / f"{len([*tmp_path.iterdir()])}.mp4"
        write_stand_in_video(path, frames, RATE)
        return read_video(path)

    return write


def with_videos(samples, videos):
    """`videos` replace those in some rows."""
    column = [videos.get(row, video) for row, video in enumerate(samples.video)]
    return replace(samples, columns={**samples.columns, "video": column})


@pytest.mark.parametrize("expression", range(8))
def test_the_cascade_finds_every_drawn_face(expression):
    for seed in range(5):
        left, top, right, bottom = crops.find_face(face(expression, seed), "haar", None)
        assert 0.1 < left < 0.4 < 0.6 < right < 0.9
        assert top < 0.3 < 0.7 < bottom


def test_the_crop_is_the_face_wherever_it_is_and_frames_without_one_are_skipped(video_of):
    def placed(left):
        return np.pad(face(0), [(28, 0), (left, 100 - left), (0, 0)], "edge")

    video = video_of(placed(0), np.full_like(placed(0), 90), placed(100))
    first, second = crops.faces(video, "haar", None, RATE, None, size=32).astype(float)
    assert np.abs(first - second).mean() < 15
    assert first[0].mean() > first[2].mean() + 20  # skin, in RGB
    assert len(crops.faces(video, "none", None, RATE, None, size=32)) == 3


def test_the_ssd_sees_a_small_frame_and_its_best_box_is_cut_from_the_large(video_of, monkeypatch):
    class Network:
        answers = iter([0.9, 0.5])

        def setInput(self, blob):
            assert blob.shape == (1, 3, 300, 300)
            assert blob[0, :, 0, 0].tolist() == [30 - 104, 20 - 177, 10 - 123]

        def forward(self):
            best = [0, 1, next(self.answers), 0.5, 0.5, 0.6, 1.2]  # it runs off the frame
            return np.array([[[[0, 1, 0.4, 0, 0, 0.5, 0.5], best]]])

    monkeypatch.setattr(crops, "_ssd", lambda folder: Network())
    frame = np.tile(np.uint8([10, 20, 30]), (64, 320, 1))
    frame[32:, 160:192] = detail = np.random.default_rng(0).integers(0, 256, (32, 32, 3))
    (crop,) = crops.faces(video_of(frame, frame), "ssd", None, RATE, None, size=32)
    assert np.array_equal(crop.transpose(1, 2, 0), detail)


@pytest.mark.slow
@pytest.mark.parametrize("turned", [False, True])
def test_the_cascade_finds_the_real_face_also_in_a_phones_file(turned, real_data, tmp_path):
    video = read_video(real_data("video") / "01-01-01-01-01-01-01.mp4").excerpt(0, 1)
    if turned:
        stored = [np.rot90(frame, -1) for frame in video.frames(RATE)]
        path = encode(
            tmp_path / "a.mov", stored, RATE, prepare=lambda s: s.set_display_rotation(90)
        )
        video = read_video(path)
    boxes = [crops.find_face(frame, "haar", None) for frame in video.frames(RATE)]
    np.testing.assert_allclose(boxes, [[0.35, 0.2, 0.63, 0.72]] * RATE, atol=0.04)


def test_the_thesis_files_are_asked_for_and_nothing_takes_their_place(tmp_path):
    def check(name, **values):
        get_model(name).resolve(overrides=values).check_available()

    (tmp_path / "deploy.prototxt").write_text("no layers")
    for values in ({}, {"ssd": tmp_path}):
        with pytest.raises(UnavailableError, match="--set ssd=FOLDER"):
            check("face_efficientnet", **values)
    with pytest.raises(UnavailableError, match=r"--set video\.ssd=FOLDER"):
        check("audio_video_fusion")
    (tmp_path / "res10_300x300_ssd_iter_140000_fp16.caffemodel").write_text("no weights")
    with pytest.raises(UnavailableError, match="VGGFace2"):
        check("face_forest", ssd=tmp_path)
    with pytest.raises(BenchError, match="damaged"):
        crops.find_face(WALL, "ssd", tmp_path)


def test_the_recipe_is_the_thesis():
    params = get_model("face_efficientnet").resolve()
    assert "efficientnet_b3" in params.image_encoder.name
    assert (params.image_size, params.hidden, params.dropout) == (128, 1024, 0.5)
    assert (params.optimizer, params.lr, params.batch_size, params.epochs) == ("adam", 1e-3, 32, 10)
    assert (params.train_on, params.freeze_image_encoder) == ("both", False)


@pytest.mark.parametrize(
    ("name", "values"),
    [("face_forest", {}), ("face_efficientnet", {"epochs": 40, "lr": 0.01, "dropout": 0})],
)
def test_it_learns_the_expression_and_averages_the_frames_with_a_face(name, values, video_of):
    trial = Trial(get_model(name), THREE_CLASSES, **values)
    assert trial.predict().argmax(axis=1).tolist() == [0, 1, 2, 0, 1, 2]

    one, other = face(0), face(1)
    pairs = [(one, one), (other, other), (one, other), (WALL, one), (WALL, WALL)]
    test = with_videos(trial.test, dict(enumerate(video_of(*pair) for pair in pairs)))
    first, second, both, half_seen, unseen, _ = trial.predict(test)
    np.testing.assert_allclose([both, half_seen], [(first + second) / 2, first], atol=1e-6)
    np.testing.assert_allclose(unseen, 1 / 3)
    assert trial.fitted.context.fallbacks == {test.ids[4]: "no face"}


def test_without_any_face_a_number_is_the_training_mean(video_of):
    trial = Trial(get_model("face_forest"), NUMBER)
    blank = with_videos(trial.test.take([0]), {0: video_of(WALL, WALL)})
    assert trial.predict(blank).tolist() == [17]


@pytest.mark.parametrize(
    ("rows", "share", "cause"),
    [(range(7), 0.25, "in 7 of the 24 training videos"), (range(1, 24, 3), 0.5, "of 'middle'")],
)
def test_a_fit_that_finds_too_few_faces_is_refused(rows, share, cause, video_of):
    trial = Trial(get_model("face_forest"), THREE_CLASSES, max_faceless=share)
    examples = with_videos(trial.examples(range(24)), dict.fromkeys(rows, video_of(WALL, WALL)))
    with pytest.raises(BenchError, match=cause):
        trial.new_model().fit(examples.take(TRAIN), examples.take(VALIDATION))


@pytest.mark.parametrize(
    ("heard", "seen", "weight"), [(0.01, 0.7, 0.2), (0.7, 0.01, 0.8), (0.9, 0.6, 0.5)]
)
def test_the_fusion_takes_the_best_weight_that_is_nearest_a_half(heard, seen, weight):
    """Each member gives the right class that probability."""
    trial = Trial(get_model("audio_video_fusion"), members="majority,majority")
    model, truth = trial.new_model(), trial.examples(VALIDATION).targets
    right = np.array([heard, seen])[:, None]
    model.member_predictions = lambda *_: np.where(np.eye(2)[truth, None], right, 1 - right)
    weights = json.loads(trial.fit(model).context.artifacts["fusion.json"])["weights"]
    assert weights == pytest.approx({"audio": weight, "video": 1 - weight})


def test_the_fusion_predicts_a_sample_without_a_face_from_its_sound(video_of):
    trial = Trial(get_model("audio_video_fusion"), members="shortcut_length,face_forest")
    model, test = trial.fitted, with_videos(trial.test, {0: video_of(WALL, WALL)})
    model.weights = np.array([0.3, 0.7])
    heard, seen = model.member_predictions(model.members, test).swapaxes(0, 1)
    np.testing.assert_allclose(model.predict(test), [heard[0], *(0.3 * heard + 0.7 * seen)[1:]])

    model.members[0].context.fallbacks[test.ids[1]] = "no speech"  # which says nothing of a face
    np.testing.assert_allclose(model.predict(test)[1], 0.3 * heard[1] + 0.7 * seen[1])


@pytest.mark.slow
def test_a_user_learns_of_each_video_without_a_face_or_a_sound(tmp_path, capsys):
    def bench(*words, status=0):
        capsys.readouterr()
        assert main([*map(str, words)]) == status
        return capsys.readouterr()[bool(status)]

    for n in range(20):
        frames = [face(n % 2, n) if n else WALL] * 2
        write_stand_in_video(tmp_path / f"{n}.mp4", frames, RATE, babble(n, 0.4))
    write_stand_in_video(mute := tmp_path / "mute.mp4", [face(1, 99)] * 2, RATE)
    rows = table(20, video="{}.mp4".format, label=lambda n: "ab"[n % 2])
    options = ["--manifest", write_csv(tmp_path / "m.csv", rows), "--profile", "smoke"]

    results = ["--results", tmp_path / "results", "--seeds", 2, "--folds", "0,1,2,3,4"]
    assert "no face in 1 sample" in bench("run", *options, "--model", "face_forest", *results)

    fusion = ["--model", "audio_video_fusion", "--set", "members=shortcut_silence,face_forest"]
    bench("fit", *options, *fusion, "--out", saved := tmp_path / "model")
    files = [tmp_path / f"{n}.mp4" for n in range(3)]
    report = json.loads(bench("predict", saved, *files, "--json"))
    assert [c.split(":")[0] for c in report["caveats"] if "face" in c] == [
        f"{files[0]} has no face"
    ]
    listed = json.loads(bench("predict", saved, *options[:2], "--json"))["predictions"][:3]
    assert [p["probabilities"] for p in listed] == [
        pytest.approx(p["probabilities"]) for p in report["predictions"]
    ]
    assert "mute.mp4: is damaged, or has no audio track" in bench("predict", saved, mute, status=2)


@pytest.mark.slow
def test_vggface2s_file_computes_the_caffe_resnet(tmp_path):
    """The reference goes by the published layers' names, and makes up the weights as it goes."""
    weights, generator = {"classifier.bias": torch.zeros(8631)}, torch.Generator().manual_seed(0)

    def layer(x, name, width, size=1, stride=1):
        shape = width, x.shape[1], size, size
        kernel = torch.randn(shape, generator=generator) / np.prod(shape[1:]) ** 0.5
        norm = 0.5 + torch.rand(4, width, generator=generator)
        parts = ("running_mean", "running_var", "weight", "bias")
        weights[f"{name}.weight"] = kernel
        weights.update({f"{name}_bn.{part}": row for part, row in zip(parts, norm, strict=True)})
        return functional.batch_norm(functional.conv2d(x, kernel, None, stride, size // 2), *norm)

    images = torch.rand(2, 3, 64, 64, generator=generator)
    x = 255 * images - torch.tensor([131.0912, 103.8827, 91.4953]).view(3, 1, 1)
    x = functional.max_pool2d(layer(x, "conv1_7x7_s2", 64, 7, 2).relu(), 3, 2, ceil_mode=True)
    for stage, blocks in enumerate([3, 4, 6, 3], start=2):
        for block in range(1, blocks + 1):
            name, width = f"conv{stage}_{block}", 16 * 2**stage
            stride = 2 if block == 1 and stage > 2 else 1
            y = layer(x, f"{name}_1x1_reduce", width, stride=stride).relu()
            y = layer(layer(y, f"{name}_3x3", width, 3).relu(), f"{name}_1x1_increase", 4 * width)
            x = layer(x, f"{name}_1x1_proj", 4 * width, stride=stride) if block == 1 else x
            x = (x + y).relu()

    torch.save(weights, file := tmp_path / "resnet50_ft_dag.pth")
    encoder = ImageEncoder(Checkpoint(str(file)).pinned()).eval()
    torch.testing.assert_close(encoder(images), x.mean(dim=(2, 3)), rtol=1e-3, atol=1e-2)
    del weights["conv5_3_3x3.weight"]
    torch.save(weights, file)
    with pytest.raises(BenchError, match="not all of it"):
        ImageEncoder(Checkpoint(str(file)))
