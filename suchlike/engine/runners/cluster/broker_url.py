"""SUCHLIKE_BROKER as Celery's settings.

Kombu would check no certificate for a bare `rediss://`, and would crash on most options in the URL.
"""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import certifi

from suchlike.errors import UsageError

_TRANSPORT = {"socket_connect_timeout": 5, "socket_timeout": 30, "socket_keepalive": True}
_SECONDS = ("socket_timeout", "socket_connect_timeout", "health_check_interval")
_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_CHOICES: dict[str, dict[str, object]] = {
    "ssl_cert_reqs": {
        prefix + level: level for prefix in ("", "cert_") for level in ("required", "optional", "none")
    },
    "ssl_check_hostname": {"true": True, "false": False},
}


def connection_settings(url: str) -> dict[str, Any]:
    address, _, query = url.partition("?")
    options = {name: _value(name, text) for name, text in parse_qsl(query, keep_blank_values=True)}
    tls = {name: options.pop(name) for name in list(options) if name.startswith("ssl_")}
    secure = address.startswith("rediss:")
    if tls and not secure:
        raise UsageError(f"In SUCHLIKE_BROKER, {min(tls)} needs rediss://.")
    return {
        # Kombu takes a semicolon, even in a password, for the start of a second URL.
        "broker_url": address.replace(";", "%3B"),
        "broker_transport_options": _TRANSPORT | options,
        "broker_use_ssl": secure and _verified(tls),
    }


def _verified(tls: dict[str, object]) -> dict[str, object]:
    return {
        "ssl_cert_reqs": "required",
        "ssl_check_hostname": tls.get("ssl_cert_reqs") != "none",
        "ssl_ca_certs": tls.get("ssl_ca_certs") or _authorities(),
    } | tls


def _authorities() -> str:
    path = os.environ.get("SSL_CERT_FILE") or certifi.where()
    if not Path(path).is_file():
        raise UsageError(f"SSL_CERT_FILE must be a file, and {path!r} is not.")
    return path


def _value(name: str, text: str) -> object:
    if name in _SECONDS:
        with suppress(ValueError):
            if 0 < float(text) < math.inf:
                return float(text)
        wanted = "a number of seconds above 0"
    elif name in _FILES:
        if Path(text).is_file():
            return text
        wanted = "a file"
    elif name in _CHOICES:
        if text.lower() in _CHOICES[name]:
            return _CHOICES[name][text.lower()]
        wanted = f"one of {', '.join(_CHOICES[name])}"
    else:
        known = ", ".join([*_SECONDS, *_FILES, *_CHOICES])
        raise UsageError(f"SUCHLIKE_BROKER has the unknown option {name!r}. It takes {known}.")
    raise UsageError(f"In SUCHLIKE_BROKER, {name} must be {wanted}, and {text!r} is not.")
