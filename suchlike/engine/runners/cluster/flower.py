"""Flower, never open to the network without a password."""

import os

from suchlike.engine.runners.cluster import broker
from suchlike.errors import UsageError
from suchlike.settings import is_loopback

_COLUMNS = "name,kwargs,state,result,received,runtime,worker,uuid"


def watch(address: str, port: int) -> None:
    login = os.environ.get("SUCHLIKE_FLOWER_AUTH", "")
    user, _, password = login.partition(":")
    if login and not (user and password and "," not in login):
        raise UsageError("SUCHLIKE_FLOWER_AUTH must be user:password, with no comma.")
    if not login and not is_loopback(address):
        raise UsageError(
            f"Flower on {address!r} would be open to others. Set SUCHLIKE_FLOWER_AUTH=user:password."
        )
    app = broker.celery_app()
    # These arguments stay inside the process, so the password does not show in `ps`.
    options = [f"--address={address}", f"--port={port}", f"--tasks_columns={_COLUMNS}"]
    try:
        app.take_over("flower", *options, *[f"--basic_auth={login}"] * bool(login))
    except OSError as error:
        raise UsageError(f"Cannot listen on {address} port {port}: {error.strerror}.") from None
