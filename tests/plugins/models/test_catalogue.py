"""The presets' names, which boards, published figures and users' scripts refer to."""

from itertools import product

from harness.registry import built_in


def names(*parts):
    """Every way to join one choice from each part. A part's choices have "|" between them."""
    return {"".join(choice) for choice in product(*(part.split("|") for part in parts))}


ILIAS = [
    names("bert_cls|mentalbert|italian_bert"),
    names("mbert|mmentalbert", "_nrc|_liwc|_empath|_lda|_top2vec", "|_ls"),
    names("xattn_", "concat|gmu|mlb|mutan|mfb|mfh|block"),
    names("xattn_mtl", "|_gender", "|_education", "|_age") - {"xattn_mtl"},
    names("xattn_no_", "attention_no_fusion|attention|concatenation|feed_forward"),
    names("xattn_not_shared"),
    names("bert|biobert|bioclinicalbert|convbert|roberta|albert|xlnet", "|_coattention"),
    names("mtl_bert", "|_de"),
    names("resnet50|wide_resnet50|alexnet|squeezenet", "_logmel|_mfcc|_stft"),
    names("densenet201|resnext50|vgg16", "_logmel|_mfcc|_stft"),
    names("googlenet|mobilenet_v2|mnasnet|efficientnet_b2|vit", "_logmel|_mfcc"),
    names("resnet18|efficientnet_b7", "_stft"),
    names("bert_vit_", "concat|gmu|crossmodal", "|_mfcc"),
    names("bert_vit_", "coattention|gated_attention"),
    names("mbert_", "egemaps|vit|egemaps_vit"),
    names("ot_", "coattention|attention_fusion", "_global|_deep|_deep_global", "|_ls"),
    names("ot_", "no_context|no_gate|no_transport|repeated_mean|no_fusion"),
    names("darts"),
    names("darts_bert_", "tucker|mfb|mfh|block|concat"),
    names("eeg_cnn"),
    names("eeg_multimodal", "|_concat|_small_filter|_large_filter"),
]
VERKHOLYAK = [
    names("frame_lstm|dialogue_lstm", "|_cca|_self"),
    names("lexicon_", "sentiwordnet|sentiws|combined", "|_fixed"),
    names("lexicon_", "vote|ensemble"),
    names("dialogue_text|dialogue_fusion|integrated|integrated_self"),
    names("tfidf|fasttext|polarity|fasttext_polarity", "_svm"),
    names("is10_logreg|is13_logreg|is13_pca_svm|lld_lstm|bimodal_fusion"),
    names("face_forest|face_efficientnet|audio_video_fusion"),
    names("word2vec|fasttext|multilingual_bert", "_logreg|_forest|_bayes"),
]
BASELINES = [
    names("majority"),
    names("dwt_random_forest|stft_random_forest|alpha_band_forest|symlet_gbm|dwt_kmeans_mlp"),
    names("emd_moments_mlp|emd_svm|matrix_determinant_mlp|permutation_entropy_svm"),
    names("wavelet_energy_mlp|eeg_bilstm|eeg_cnn3|eeg_cnn13"),
    names("tfidf_logreg|char4_logreg|fasttext_bagging|bilstm_attention|bert_pauses"),
    names("egemaps_svm|compare_svm|androids_bs1|androids_bs2|demcnn|cnn_lstm_mfcc"),
    names("gated_lstm|late_fusion_vote|tensor_fusion"),
]
OUR_OWN = [
    names("spectral|scattering|burst|augmented", "_svm"),
    names("coherence_ridge|stacked|calibrated|recentred"),
    names("text|speech|roberta|whisper|whisper_trimmed", "_probe"),
    names("wav2vec2_finetune|llm_zero_shot"),
    names("shortcut_", "mains_band|keyword|length|silence|interviewer"),
]


def test_every_preset_exists_under_its_name():
    expected = set().union(*ILIAS, *VERKHOLYAK, *BASELINES, *OUR_OWN)

    assert expected - built_in().models.specs.keys() == set()
