"""Translating the Hugging Face client's exceptions into errors that name the cause and the cure."""

import errno
import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from core.errors import UserError

_DEFAULT_PROBE_TIMEOUT_SECONDS = 5
_MAX_PROBE_TIMEOUT_SECONDS = 3_600
_DISK_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EFBIG)
_LOGIN = "run `hf auth login` or set HF_TOKEN"
_HTTP_STATUS_CURES = {
    401: f"The token may be invalid: {_LOGIN}",
    403: "Check the proxy and the token's permissions",
    404: "Check the model's name and HF_ENDPOINT",
}

SAFETENSORS_ONLY = (
    "Risros loads Hugging Face encoders with safetensors weights in one file, and never pickles."
)


def get_probe_timeout() -> int:
    """Return the seconds within which the hub must answer the first request of a download."""
    value = os.environ.get("RISROS_HUB_TIMEOUT") or str(_DEFAULT_PROBE_TIMEOUT_SECONDS)
    if not (value.isdecimal() and 1 <= int(value) <= _MAX_PROBE_TIMEOUT_SECONDS):
        raise UserError(
            f"Invalid RISROS_HUB_TIMEOUT={value}: expected whole seconds from 1 to "
            f"{_MAX_PROBE_TIMEOUT_SECONDS}."
        )
    return int(value)


@contextmanager
def wrap_hub_errors(name: str, revision: str | None) -> Iterator[None]:
    """Raise a failure to get model `name` as `UserError`. Other exceptions pass through."""
    try:
        yield
    except Exception as error:
        if (message := _describe_error(error, name, revision)) is None:
            raise
        raise UserError(message) from error


def _describe_error(error: Exception, name: str, revision: str | None) -> str | None:
    import httpx2
    from huggingface_hub import constants, errors

    if isinstance(error, errors.LocalEntryNotFoundError) and isinstance(error.__cause__, Exception):
        error = error.__cause__  # The client fell back on the cache, and reports only that miss.
    host = urlsplit(constants.ENDPOINT).netloc.rpartition("@")[2]
    match error:
        case errors.GatedRepoError():
            return (
                f"The model {name} is gated. Accept its terms at https://huggingface.co/{name}, "
                f"then {_LOGIN}."
            )
        case errors.RepositoryNotFoundError() | errors.HFValidationError():
            return (
                f"Unknown model {name}. Use xlm-r, m-bert, a model folder or a Hugging Face "
                f"encoder's name. For a private model, {_LOGIN}."
            )
        case errors.RevisionNotFoundError():
            return (
                f"{host} has no revision {revision or 'main'} of the model {name}. "
                "Copy the Hugging Face cache from a machine that has it, or choose another model."
            )
        case errors.RemoteEntryNotFoundError():
            file_name = error.response.url.path.rpartition("/")[2]
            return f"The model {name} has no {file_name}. {SAFETENSORS_ONLY}"
        case errors.OfflineModeIsEnabled():
            cause = "it is not in the cache, and offline mode is on. Unset HF_HUB_OFFLINE"
        case errors.FileMetadataError():
            cause = "the response is not a model hub's. Check the proxy or network sign-in page"
        case errors.HfHubHTTPError(response=response):
            cure = _HTTP_STATUS_CURES.get(response.status_code, "Wait a few minutes")
            cause = f"it answered HTTP {response.status_code} {response.reason_phrase}. {cure}"
        case httpx2.TimeoutException():
            cause = "the transfer timed out. On a slow connection, raise HF_HUB_DOWNLOAD_TIMEOUT"
        case TimeoutError():
            cause = (
                f"it did not answer within {get_probe_timeout()} s. "
                "Check the connection, or raise RISROS_HUB_TIMEOUT"
            )
        case OSError() if error.filename or error.errno in _DISK_ERRNOS:
            cause = (
                f"cannot write to the cache {constants.HF_HUB_CACHE} ({error.strerror}). "
                "Free some space, or set HF_HOME to a writable directory"
            )
        case httpx2.ProxyError():
            cause = f"the proxy refused ({_summarize(error)}). Check HTTPS_PROXY"
        case httpx2.ConnectError() if _is_tls_error(error):
            cause = f"TLS failed ({_summarize(error)}). Behind a proxy, set SSL_CERT_FILE"
        case httpx2.ConnectError():
            cause = f"it cannot be reached ({_summarize(error)}). Check the connection"
        case httpx2.HTTPError() | OSError():
            cause = f"the transfer failed ({_summarize(error)}). Check the connection"
        case _:
            return None
    return f"Could not download the model {name} from {host}: {cause}, then try again."


def _is_tls_error(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, ssl.SSLError) or _is_tls_error(error.__cause__ or error.__context__)
    )


def _summarize(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
