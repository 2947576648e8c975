"""An OpenID Connect provider on this machine, which believes any address that is typed."""

import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

_FORM = "<form method=post><input name=email aria-label=Email><button>Authorize</button></form>"


class _Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        described = {"issuer": issuer, "jwks_uri": f"{issuer}/keys"}
        described |= {f"{part}_endpoint": f"{issuer}/{part}" for part in ("authorization", "token")}
        pages = {
            "/.well-known/openid-configuration": described,
            "/keys": self.server.keys.as_dict(),
        }
        self._send(json.dumps(pages[self.path]) if self.path in pages else _FORM)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            token = jwt.encode(
                {"alg": "RS256"}, self.server.codes.pop(form["code"]), self.server.keys
            )
            return self._send(
                json.dumps({"access_token": "-", "token_type": "Bearer", "id_token": token})
            )
        asked, now = dict(parse_qsl(urlsplit(self.path).query)), int(time.time())
        self.server.codes[code := secrets.token_hex()] = {
            **{"iss": self.server.issuer, "aud": asked["client_id"], "nonce": asked["nonce"]},
            **{"sub": form["email"], "email": form["email"], "iat": now, "exp": now + 600},
        }
        self._send(
            "", f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
        )

    def _send(self, body, onward=None):
        self.send_response(303 if onward else 200)
        kind = "text/html" if body == _FORM else "application/json"
        self.send_header(*(("Location", onward) if onward else ("Content-Type", kind)))
        self.end_headers()
        self.wfile.write(body.encode())


@contextmanager
def issuer():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Provider) as server:
        server.issuer, server.codes = f"http://127.0.0.1:{server.server_port}", {}
        server.keys = KeySet([RSAKey.generate_key()])
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.issuer
        server.shutdown()
