import shutil

import pytest
from tokenizers import Tokenizer

from core.errors import UserError
from core.tagger.backbone import load_backbone
from core.tagger.checkpoint import fetch
from core.tagger.tokenizer import load_auto_tokenizer, load_tokenizer
from tests import tiny


@pytest.fixture
def checkpoint(encoder, tmp_path):
    return fetch(str(shutil.copytree(encoder, tmp_path / "encoder")))


@pytest.mark.parametrize("load", [load_backbone, load_auto_tokenizer])
@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
def test_directory_without_tokenizer_is_refused(tmp_path, kind, load):
    for path in tiny.save_encoder(tmp_path, kind).glob("tokenizer*"):
        path.unlink()
    with pytest.raises(UserError, match=r"has 5 tokens, but its embeddings have \d+ rows"):
        load(fetch(str(tmp_path)))


def test_token_past_the_embeddings_is_refused_unless_special(checkpoint):
    path = str(checkpoint.folder / "tokenizer.json")
    tokenizer = Tokenizer.from_file(path)
    tokenizer.add_special_tokens(["<extra>"])
    tokenizer.save(path)
    assert load_tokenizer(checkpoint).token_to_id("<extra>") == checkpoint.config["vocab_size"]
    tokenizer.add_tokens(["minibar"])
    tokenizer.save(path)
    with pytest.raises(UserError, match="belong to another model"):
        load_backbone(checkpoint)


@pytest.mark.parametrize("file_name", ["tokenizer.json", "config.json", "model.safetensors"])
def test_truncated_file_is_reported(checkpoint, file_name):
    path = checkpoint.folder / file_name
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(UserError, match=r"damaged.*Save the model"):
        load_backbone(checkpoint)
