"""A Celery that takes no settings from the environment, where they are meant for some other program.

This is the only module that goes past Celery's documented interface, and why it has an upper bound.
"""

import os
from typing import Any

from celery import Celery
from celery.loaders.base import BaseLoader

# Celery's command line reads these too, without the CELERY_ prefix.
_BARE_VARIABLES = ("APP", "BROKER_URL", "CONFIG_MODULE", "LOADER", "RESULT_BACKEND")


class Loader(BaseLoader):  # type: ignore[misc]
    def read_configuration(self, env: str = "") -> None:
        """CELERY_CONFIG_MODULE is not read."""


class Application(Celery):  # type: ignore[misc]
    """As a client, it leaves the environment as it is: the caller may have a Celery of its own."""

    backend_cls = "disabled"
    builtin_fixups = ()

    # The attribute `conf.broker_url` would give CELERY_BROKER_URL. The item does not.
    def connection_for_read(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_read(url or self.conf["broker_url"], **options)

    def connection_for_write(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_write(url or self.conf["broker_url"], **options)

    @staticmethod
    def busy_processes() -> list[int]:
        """In a worker: the pids of the pool's processes that have a task."""
        from celery.worker import state

        return [request.worker_pid for request in list(state.active_requests) if request.worker_pid]

    def take_over(self, *arguments: str) -> None:
        """Give this process to a command of Celery's, such as `worker`."""
        for name in [name for name in os.environ if name.startswith("CELERY_") or name in _BARE_VARIABLES]:
            del os.environ[name]
        self.set_default()
        self.start(list(arguments))
