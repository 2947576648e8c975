"""The settings of a server that people sign in to."""

import os
import secrets
from dataclasses import dataclass, fields
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from core.errors import UserError
from risros import home
from risros.files import replacing


@dataclass(frozen=True)
class SignIn:
    """Each is a variable of the same name, after RISROS_."""

    url: str
    oidc_issuer: str
    oidc_client_id: str
    oidc_client_secret: str
    allowed: str
    """Addresses, and domains after an @, parted by commas."""

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    def admitted(self, claims: dict[str, object]) -> str | None:
        """The address of the person whom the provider describes, if they may enter."""
        given = str(claims.get("email") or "")
        # Some letters outside ASCII have a lower case inside it, and so could pass for another's.
        if not given.isascii() or str(claims.get("email_verified", True)).lower() != "true":
            return None
        email, allowed = given.lower(), self.allowed.lower().replace(",", " ").split()
        name, _, domain = email.partition("@")
        return email if name and (email in allowed or f"@{domain}" in allowed) else None

    def for_streamlit(self) -> dict[str, str]:
        return {
            "redirect_uri": f"{self.url}/oauth2callback",
            "cookie_secret": _cookie_secret(),
            "client_id": self.oidc_client_id,
            "client_secret": self.oidc_client_secret,
            "server_metadata_url": f"{self.oidc_issuer}/.well-known/openid-configuration",
        }


def sign_in() -> SignIn | None:
    """None where none of it is set."""
    names = [f"RISROS_{field.name.upper()}" for field in fields(SignIn)]
    given = {name: os.environ.get(name, "").strip() for name in names}
    if not any(given.values()):
        return None
    if missing := [name for name, value in given.items() if not value]:
        raise UserError(f"Sign-in is only partly set up. Set {', '.join(missing)} too.")
    for name in names[:2]:
        given[name] = given[name].rstrip("/")
        parts = urlsplit(given[name])
        if parts.scheme != "https" and not (parts.scheme == "http" and is_local(parts.hostname)):
            raise UserError(f"{name} must start with https://, unless it is on this machine.")
    if urlsplit(given["RISROS_URL"]).path:
        raise UserError("RISROS_URL cannot have a path. Give Risros a host name of its own.")
    return SignIn(*given.values())


def is_local(address: str | None) -> bool:
    try:
        return address == "localhost" or ip_address(address or "").is_loopback
    except ValueError:
        return False


def check_address(address: str | None) -> None:
    if not is_local(address) and not sign_in():
        raise UserError(
            f"On {address or 'every address'}, anyone on the network could read the reviews. "
            "Set up sign-in as docs/sharing.md says, or listen on 127.0.0.1."
        )


def _cookie_secret() -> str:
    if not (file := home.folder() / "cookie.secret").exists():
        with replacing(file) as out:
            Path(out.name).chmod(0o600)
            out.write(secrets.token_hex(32).encode())
    return file.read_text()
