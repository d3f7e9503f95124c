"""Who may call the API. Every blueprint runs one of these before each request."""

from apiflask import APIBlueprint
from flask import g, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from server.context import browser_session, library
from server.listeners.access import allows, authenticate
from store.record.accounts import Credential, Role


def blueprint(name: str, needs: Role) -> APIBlueprint:
    tag = {"name": name, "description": f"Needs at least the role `{needs}`."}
    routes = APIBlueprint(name, __name__, url_prefix="/api/v1", tag=tag)
    routes.before_request(lambda: _admit(needs))
    return routes


def caller() -> Credential:
    credential: Credential = g.credential
    return credential


def is_admin() -> bool:
    return caller().role == "admin"


def _admit(needs: Role) -> None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    # Any other scheme is a proxy's own sign-in, which the browser adds beside our cookie.
    if scheme.lower() == "bearer":
        credential = authenticate(library(), "key", secret.strip())
        fault = "The key is unknown or has been revoked."
    else:
        credential = browser_session()
        fault = "Send `Authorization: Bearer KEY`. `audiowords key create NAME` prints a key."
    if credential is None:
        raise Unauthorized(fault, www_authenticate=WWWAuthenticate("bearer"))
    if not allows(credential.role, needs):
        raise Forbidden(f"This needs the role {needs}, and yours is {credential.role}.")
    g.credential = credential
