"""Loading a checkpoint's tokenizer, and checking that it belongs to the checkpoint's weights."""

from typing import Any

from tokenizers import Tokenizer

from core.errors import UserError
from core.tagger.checkpoint import Checkpoint

_MIN_EMBEDDING_COVERAGE = 0.5
"""The least share of embedding rows that have a token. Some models pad the table generously."""


def load_tokenizer(checkpoint: Checkpoint) -> Tokenizer:
    """Return the `tokenizers` object, without importing `transformers` if possible."""
    if not (path := checkpoint.folder / "tokenizer.json").is_file():
        tokenizer = getattr(load_auto_tokenizer(checkpoint), "backend_tokenizer", None)
        if not isinstance(tokenizer, Tokenizer):
            raise UserError(
                f"The tokeniser of {checkpoint.name} gives no character offsets. "
                "Choose a model with a tokenizer.json."
            )
        return tokenizer
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # The library raises the base class.
        raise _build_load_error(checkpoint, error) from error
    # Special tokens are never read from a review, so those past the embeddings do no harm.
    added_tokens = tokenizer.get_added_tokens_decoder().items()
    added_ends = [token_id + 1 for token_id, token in added_tokens if not token.special]
    base_size = tokenizer.get_vocab_size(with_added_tokens=False)
    _validate_vocabulary(checkpoint, max([base_size, *added_ends]))
    return tokenizer


def load_auto_tokenizer(checkpoint: Checkpoint) -> Any:
    """Return the `transformers` tokenizer."""
    from transformers import AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder, trust_remote_code=False)
    except Exception as error:
        raise _build_load_error(checkpoint, error) from error
    _validate_vocabulary(checkpoint, tokenizer.vocab_size)
    return tokenizer


def _validate_vocabulary(checkpoint: Checkpoint, token_count: int) -> None:
    """Without vocabulary files, `transformers` silently builds a tokenizer of special tokens."""
    row_count = checkpoint.config.get("vocab_size", token_count)
    if not _MIN_EMBEDDING_COVERAGE * row_count <= token_count <= row_count:
        raise UserError(
            f"The tokeniser of {checkpoint.name} has {token_count:,} tokens, but its embeddings "
            f"have {row_count:,} rows, so its files are missing or belong to another model. "
            f"{checkpoint.repair_hint}"
        )


def _build_load_error(checkpoint: Checkpoint, error: Exception) -> UserError:
    return UserError(
        f"The tokeniser of {checkpoint.name} is missing or damaged ({type(error).__name__}). "
        f"{checkpoint.repair_hint}"
    )
