"""Making, checking and revoking the HTTP API's tokens."""

import secrets
from hashlib import sha256

from core.errors import UserError
from core.projects import Project
from db import tokens
from db.tokens import Token
from risros import home


def create(name: str, project: Project | None, writes: bool) -> str:
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise UserError("Give the token a name of 1 to 100 characters, on one line.")
    secret = f"risros_{secrets.token_urlsafe(32)}"
    with home.write() as db:
        if name in {token.name for token in tokens.every(db)}:
            raise UserError(
                f"There is already a token called {name}. Revoke it, or choose another."
            )
        tokens.add(db, name, _digest(secret), project.id if project else None, writes)
    return secret


def every() -> list[Token]:
    with home.read() as db:
        return tokens.every(db)


def find(secret: str) -> Token | None:
    with home.read() as db:
        return tokens.with_digest(db, _digest(secret))


def revoke(name: str) -> None:
    with home.write() as db:
        if not tokens.delete(db, name):
            raise UserError(f"There is no token called {name}. List them with risros tokens.")


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()
