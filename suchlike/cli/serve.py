"""`suchlike serve`."""

from typing import Annotated

from typer import Option

from suchlike.cli import options

MIN_TOKEN = 16


def serve(
    address: Annotated[str, Option(help="Any but loopback needs SUCHLIKE_WEB_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free one.")] = 8000,
    allow_private: options.AllowPrivate = False,
) -> None:
    """See, correct and export the results in a browser, and offer them as a JSON API."""
    import os
    import socket

    from suchlike.cli.output import say
    from suchlike.engine.runners import has_cluster
    from suchlike.errors import UsageError, require
    from suchlike.settings import is_loopback
    from suchlike.store import Store
    from suchlike.web import app

    token = os.environ.get("SUCHLIKE_WEB_TOKEN", "").strip()
    require(
        bool(token) or is_loopback(address),
        f"Serving on {address!r} would be open to others. Set SUCHLIKE_WEB_TOKEN to a long secret.",
    )
    require(
        not token or len(token) >= MIN_TOKEN, f"SUCHLIKE_WEB_TOKEN needs at least {MIN_TOKEN} characters."
    )
    family, host = (socket.AF_INET6, f"[{address}]") if ":" in address else (socket.AF_INET, address)
    with Store() as store:
        has_cluster(store)  # raises for settings that do not go together
        try:
            listener = socket.create_server((address, port), family=family)
        except OSError as error:
            raise UsageError(f"Cannot listen on {address} port {port}: {error.strerror}.") from None
        with listener:
            # Or each answer's body waits 40 ms for its headers to be acknowledged.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            say(f"suchlike is at http://{host}:{listener.getsockname()[1]}/ until Ctrl-C.")
            app.serve(app.make_app(store, token, allow_private), listener)
