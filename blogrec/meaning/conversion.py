"""From a sentence-transformers model in the hub's layout to CTranslate2 int8, without torch."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs.common_spec import EmbeddingsMerge
from ctranslate2.specs.model_spec import NumpyVariable
from safetensors import SafetensorError, safe_open

from hadoop.meaning.folder import SENTENCEPIECE, TOKENIZER, DamagedModel, Manifest, file_digest
from hadoop.meaning.tokens import HubTokenizer, SentencePieceTokenizer

# Longer passages cost more than in proportion, and blur what each is about.
_MOST_TOKENS = 128
_ACTIVATIONS = {
    "gelu": specs.Activation.GELU,
    "gelu_new": specs.Activation.GELUTanh,
    "relu": specs.Activation.RELU,
}
_POOLINGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}
_ROWS_AT_ONCE = 10_000
_SAMPLE = "Tokenizers must agree: 分词的结果必须一致，ＡＢＣ naïve Привет 3.14 𠀀!"

# Gives one of the model's files by its name, or None if the model has no such file.
Files = Callable[[str], Path | None]


class UnsupportedModel(Exception):
    pass


def convert(name: str, files: Files, folder: Path) -> Manifest:
    """Asks for the weights last, so that a model is refused before the long download."""
    try:
        config = _bert_config(files)
        pooling = _pooling(files)
        stated = _json(files, "sentence_bert_config.json").get("max_seq_length") or _MOST_TOKENS
        most_tokens = min(stated, config["max_position_embeddings"], _MOST_TOKENS)
        _copy_tokenizer(files, folder)
        with safe_open(_required(files, "model.safetensors"), "numpy") as weights:
            _save(_filled_spec(config, weights), weights, folder)
    except (SafetensorError, ValueError, RuntimeError) as error:
        raise DamagedModel(f"{error}.") from error
    except (LookupError, TypeError, AttributeError) as error:
        raise UnsupportedModel(f"its files are not as expected ({error!r}).") from error
    digests = {path.name: file_digest(path) for path in sorted(folder.iterdir())}
    manifest = Manifest(name, config["hidden_size"], most_tokens, pooling, digests)
    manifest.write(folder)
    return manifest


def _required(files: Files, name: str) -> Path:
    if not (path := files(name)):
        raise UnsupportedModel(f"it has no {name}.")
    return path


def _json(files: Files, name: str) -> Any:
    path = files(name)
    return json.loads(path.read_bytes()) if path else {}


def _bert_config(files: Files) -> dict[str, Any]:
    config: dict[str, Any] = json.loads(_required(files, "config.json").read_bytes())
    kind = ", ".join(config.get("architectures") or ["model of no stated kind"])
    if kind != "BertModel":
        raise UnsupportedModel(f"it is a {kind}.")
    if config.get("position_embedding_type", "absolute") != "absolute":
        raise UnsupportedModel("its positions are relative.")
    if config["hidden_act"] not in _ACTIVATIONS:
        raise UnsupportedModel(f"its activation is {config['hidden_act']}.")
    return config


def _pooling(files: Files) -> str:
    for module in _json(files, "modules.json"):
        kind = module["type"].rpartition(".")[2]
        if kind not in ("Transformer", "Pooling", "Normalize"):
            raise UnsupportedModel(f"it has a {kind} module.")
    config = _json(files, "1_Pooling/config.json")
    modes = [key for key, value in config.items() if key.startswith("pooling_mode_") and value]
    mode = config.get("pooling_mode") or "+".join(_POOLINGS.get(key, key) for key in modes)
    if mode and mode not in _POOLINGS.values():
        raise UnsupportedModel(f"its pooling is {mode}.")
    return mode or "mean"


def _copy_tokenizer(files: Files, folder: Path) -> None:
    path = _required(files, TOKENIZER)
    is_unigram = json.loads(path.read_bytes())["model"].get("type") == "Unigram"
    expected = HubTokenizer(path)(_SAMPLE)
    pieces = files(SENTENCEPIECE) if is_unigram else None
    if pieces and SentencePieceTokenizer(pieces)(_SAMPLE) == expected:
        shutil.copyfile(pieces, folder / SENTENCEPIECE)
    else:
        shutil.copyfile(path, folder / TOKENIZER)


def _filled_spec(config: dict[str, Any], weights: Any) -> Any:
    def tensor(*names: str) -> np.ndarray:
        return np.concatenate([weights.get_tensor(name) for name in names], dtype=np.float32)

    def linear(spec: Any, *names: str) -> None:
        spec.weight = tensor(*(f"{name}.weight" for name in names))
        spec.bias = tensor(*(f"{name}.bias" for name in names))

    def norm(spec: Any, name: str) -> None:
        spec.gamma = tensor(f"{name}.LayerNorm.weight")
        spec.beta = tensor(f"{name}.LayerNorm.bias")

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=_ACTIVATIONS[config["hidden_act"]],
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    words, types = encoder.embeddings
    # Replaced in `_save`.
    words.weight = np.ones((1, config["hidden_size"]), np.float32)
    types.weight = tensor("embeddings.token_type_embeddings.weight")
    encoder.position_encodings.encodings = tensor("embeddings.position_embeddings.weight")
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at, attention = f"encoder.layer.{number}", layer.self_attention
        linear(
            attention.linear[0], *(f"{at}.attention.self.{x}" for x in ("query", "key", "value"))
        )
        linear(attention.linear[1], f"{at}.attention.output.dense")
        norm(attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec


def _save(spec: Any, weights: Any, folder: Path) -> None:
    # The model is given ids, so every process is spared a table of the tokens' spellings.
    spec.register_vocabulary([spec.config.unk_token])
    spec.validate()
    spec.optimize("int8")
    words = spec.encoder.embeddings[0]
    table = weights.get_slice("embeddings.word_embeddings.weight")
    words.weight, words.weight_scale = map(NumpyVariable, _quantized(table))
    spec.save(str(folder))


def _quantized(table: Any) -> tuple[np.ndarray, np.ndarray]:
    """As `optimize` would, but in blocks: on the whole table it takes three times the memory."""
    count, width = table.get_shape()
    rows, scales = np.empty((count, width), np.int8), np.empty(count, np.float32)
    for start in range(0, count, _ROWS_AT_ONCE):
        some = slice(start, min(start + _ROWS_AT_ONCE, count))
        block = table[some].astype(np.float32)
        scales[some] = 127 / np.abs(block).max(axis=1).clip(min=1e-30)
        rows[some] = np.rint(block * scales[some, None])
    return rows, scales
