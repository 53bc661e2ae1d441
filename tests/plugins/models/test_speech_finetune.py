from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from scipy.special import softmax

from harness import BenchError, Checkpoint, Inputs, read_audio, write_stand_in_audio
from harness.registry import built_in
from harness.testing import Trial
from harness_plugins.models.backbones import speech, whisper_layers
from harness_plugins.models.backbones.speech_encoder import SpeechEncoder, window_frames

SPEC = built_in().models["wav2vec2_finetune"]
RATE = 16_000
WAVEFORM = speech.RANDOM_SIZES | {"num_hidden_layers": 2}
SIZES = {
    "wav2vec2": WAVEFORM,
    "hubert": WAVEFORM,
    "wavlm": WAVEFORM | {"do_stable_layer_norm": True, "feat_extract_norm": "layer"},
    "data2vec-audio": WAVEFORM,
    "whisper": whisper_layers.RANDOM_SIZES,
    "wav2vec2-bert": {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2}
    | {"num_attention_heads": 2},
}
EXTRACTORS = {"whisper": "Whisper", "wav2vec2-bert": "SeamlessM4T"}
KINDS = [pytest.param(k, marks=[] if k == "wav2vec2" else pytest.mark.slow) for k in SIZES]


def saved(kind, folder):
    torch.manual_seed(0)
    model = transformers.AutoModel.from_config(
        transformers.AutoConfig.for_model(kind, **SIZES[kind])
    )
    extractor = getattr(transformers, f"{EXTRACTORS.get(kind, 'Wav2Vec2')}FeatureExtractor")()
    for part in (model, extractor):
        part.save_pretrained(folder)
    return Checkpoint(str(folder)).pinned(), model.eval(), extractor


def noise(path, seconds, seed=0):
    values = np.random.default_rng(seed).normal(0, 0.1, round(seconds * RATE))
    write_stand_in_audio(path, values * np.linspace(0.5, 1, len(values)) ** 4, RATE)
    return read_audio(path)


@pytest.mark.parametrize("kind", KINDS)
def test_the_cached_frames_and_the_encoder_give_the_checkpoints_own_states(kind, tmp_path):
    checkpoint, model, extractor = saved(kind, tmp_path / "model")
    audio = noise(tmp_path / "a.wav", 30 if kind == "whisper" else 1.015)  # which need no padding
    inputs = extractor(audio.load(), sampling_rate=RATE, return_tensors="pt")
    expected = (model.encoder if kind == "whisper" else model)(**inputs).last_hidden_state[0]

    (frames,) = window_frames(audio, checkpoint, 30, "cpu")
    found = SpeechEncoder(checkpoint).eval()(torch.tensor(frames))
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_the_lowest_layer_trains_and_padding_changes_nothing(kind, tmp_path):
    checkpoint, *_ = saved(kind, tmp_path / "model")
    trial = Trial(SPEC, encoder=checkpoint, layers=1)
    before = SpeechEncoder(checkpoint, layers=1).state_dict()
    after = trial.fitted.network.encoder.state_dict()
    assert not [name for name in after if "layers.1." in name and "pos_conv" not in name]
    assert any(not after[name].equal(before[name]) for name in after if "layers.0." in name)

    clips = [noise(tmp_path / f"{n}.wav", seconds, n) for n, seconds in enumerate([0.01, 0.4, 3])]
    together = Inputs(list("abc"), {"audio": clips})
    alone = [trial.predict(together.take([row]))[0] for row in range(3)]
    np.testing.assert_allclose(trial.predict(together), alone, atol=1e-6)
    assert np.ptp(alone, axis=0).min() > 1e-4


def test_a_long_recording_is_never_read_whole_and_all_its_windows_count(tmp_path):
    trial, long = Trial(SPEC, window_seconds=1), noise(tmp_path / "long.wav", 20)
    model, shapes = trial.new_model(), []
    train = trial.examples(range(6))
    train = replace(train, columns={"audio": [long] * 4 + list(train.audio)[4:]})
    with torch.nn.modules.module.register_module_forward_pre_hook(
        lambda module, args: shapes.append(len(args[0])) if type(module) is SpeechEncoder else None
    ):
        model.fit(train, trial.examples(range(6, 8)))
        whole = model.predict(Inputs(["long"], {"audio": [long]}))[0]

    assert max(shapes) == RATE // (40 * 16)
    seconds = [long.excerpt([(start, start + 1)]) for start in range(20)]
    each = model.predict(Inputs(list(map(str, range(20))), {"audio": seconds}))
    np.testing.assert_allclose(whole, softmax(np.log(each).mean(axis=0)), atol=1e-6)


def test_a_checkpoint_that_does_not_fit_is_refused(tmp_path):
    with pytest.raises(BenchError, match="has 1 layers, not 3"):
        Trial(SPEC, layers=3).fit()
    transformers.BertConfig().save_pretrained(tmp_path)
    with pytest.raises(BenchError, match="is no speech encoder"):
        Trial(SPEC, encoder=str(tmp_path)).fit()
