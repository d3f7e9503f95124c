"""Accounts, and the credentials that stand for them."""

import time
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, insert, or_, select, update

from store.ids import new_id
from store.record.schema import accounts, credentials

Role = Literal["listener", "editor", "admin"]
Kind = Literal["key", "link", "session"]


@dataclass(frozen=True)
class Account:
    id: str
    name: str
    role: Role
    password_hash: str | None


@dataclass(frozen=True)
class Credential:
    id: str
    account: str
    kind: Kind
    role: Role
    created_at: float


_VALID = (
    select(
        credentials.c.id,
        accounts.c.name,
        credentials.c.kind,
        credentials.c.role,
        credentials.c.created_at,
    )
    .select_from(credentials.join(accounts))
    .where(credentials.c.kind == bindparam("kind"))
    .where(or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > bindparam("now")))
)
_BY_SECRET = _VALID.where(credentials.c.secret_hash == bindparam("secret_hash"))


def has_accounts(db: Connection) -> bool:
    return db.execute(select(accounts.c.id).limit(1)).first() is not None


def find_account(db: Connection, name: str) -> Account | None:
    row = db.execute(select(accounts).where(accounts.c.name == name)).first()
    return Account(*row) if row else None


def add_account(db: Connection, name: str, role: Role) -> Account:
    account = Account(new_id(), name, role, password_hash=None)
    db.execute(insert(accounts).values(vars(account)))
    return account


def save_account(db: Connection, account: Account) -> None:
    db.execute(update(accounts).where(accounts.c.id == account.id).values(vars(account)))


def add_credential(
    db: Connection, account: Account, kind: Kind, role: Role, secret_hash: str, life_s: float | None
) -> Credential:
    credential = Credential(new_id(), account.name, kind, role, time.time())
    db.execute(delete(credentials).where(credentials.c.expires_at < credential.created_at))
    db.execute(
        insert(credentials).values(
            id=credential.id,
            account_id=account.id,
            kind=kind,
            role=role,
            secret_hash=secret_hash,
            created_at=credential.created_at,
            expires_at=life_s and credential.created_at + life_s,
        )
    )
    return credential


def find_credential(db: Connection, kind: Kind, secret_hash: str) -> Credential | None:
    wanted = {"kind": kind, "now": time.time(), "secret_hash": secret_hash}
    row = db.execute(_BY_SECRET, wanted).first()
    return Credential(*row) if row else None


def list_credentials(db: Connection, kind: Kind) -> list[Credential]:
    oldest_first = _VALID.order_by(credentials.c.created_at)
    return [
        Credential(*row) for row in db.execute(oldest_first, {"kind": kind, "now": time.time()})
    ]


def remove_credential(db: Connection, kind: Kind, credential_id: str) -> bool:
    this = delete(credentials).where(credentials.c.kind == kind, credentials.c.id == credential_id)
    return db.execute(this).rowcount > 0
