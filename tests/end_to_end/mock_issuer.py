"""An OpenID Connect issuer on loopback, which signs in whoever the test names without asking."""

import base64
import hashlib
import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID = "kerfline-test"


def new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class Issuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.published_key = self.signing_key = new_key()
        self.claims = {}
        self.requests = {}

    def settings(self):
        return {"KERFLINE_OIDC_ISSUER": self.url, "KERFLINE_OIDC_CLIENT_ID": CLIENT_ID}

    def will_sign_in(self, email, **claims):
        self.claims = {"sub": f"id of {email}", "email": email, "email_verified": True} | claims


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, body, status=200, location=None):
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(content)

    def do_GET(self):
        issuer, target = self.server, urlsplit(self.path)
        if target.path == "/authorize":
            request, code = dict(parse_qsl(target.query)), secrets.token_hex()
            issuer.requests[code] = request
            self.answer({}, 302, f"{request['redirect_uri']}?{urlencode({'code': code, 'state': request['state']})}")
        elif target.path == "/keys":
            key = jwt.algorithms.RSAAlgorithm.to_jwk(issuer.published_key.public_key(), as_dict=True)
            self.answer({"keys": [key | {"kid": "1", "use": "sig"}]})
        else:
            self.answer(
                {
                    "issuer": issuer.url,
                    "authorization_endpoint": f"{issuer.url}/authorize",
                    "token_endpoint": f"{issuer.url}/token",
                    "jwks_uri": f"{issuer.url}/keys",
                    "response_types_supported": ["code"],
                    "subject_types_supported": ["public"],
                    "id_token_signing_alg_values_supported": ["RS256"],
                }
            )

    def do_POST(self):
        issuer, form = self.server, dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        request = issuer.requests.pop(form["code"], {})
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        if request.get("code_challenge") != challenge.decode() or request["redirect_uri"] != form["redirect_uri"]:
            return self.answer({"error": "invalid_grant"}, 400)
        now = int(time.time())
        claims = {"iss": issuer.url, "aud": CLIENT_ID, "iat": now, "exp": now + 300, "nonce": request["nonce"]}
        token = jwt.encode(claims | issuer.claims, issuer.signing_key, "RS256", {"kid": "1"})
        return self.answer({"access_token": "unused", "token_type": "Bearer", "id_token": token})


@contextmanager
def running(server):
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
