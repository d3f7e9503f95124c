"""The caller's own account."""

from dataclasses import dataclass

from flask import Response
from pydantic import BaseModel
from werkzeug.exceptions import Forbidden

from server.api.contract import replies, sends
from server.api.guards import blueprint, caller, is_admin
from server.context import library
from server.listeners import passwords
from store.record.accounts import Role

routes = blueprint("account", needs="listener")


@dataclass(frozen=True)
class Me:
    account: str
    role: Role


class NewPassword(BaseModel):
    password: str


@routes.get("/me")
@replies(routes, Me)
def me() -> Me:
    """Whose key or session this is"""
    return Me(caller().account, caller().role)


@routes.put("/me/password")
@routes.input(NewPassword, arg_name="given")
@sends(routes, 204)
def set_password(given: NewPassword) -> Response:
    """Set the password, and sign other browsers out"""
    # A password could carry more than the key's role, and would outlive its revocation.
    if caller().kind == "key" and not is_admin():
        raise Forbidden("Only a signed-in browser or an admin's key can set a password.")
    passwords.set_password(library(), caller().account, given.password, keep_session=caller().id)
    return Response(status=204)
