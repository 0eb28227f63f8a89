"""The errors that callers see. Their messages are written for the user."""


class SuchlikeError(Exception):
    """The job could not run: search blocked, no page readable, store down. The command exits 1."""


class UsageError(SuchlikeError, ValueError):
    """An argument, setting or input file is wrong. The command exits 2."""


class StoreError(SuchlikeError):
    """The store cannot be reached, read or written."""


class RefusedWrite(StoreError):
    """The store will never take this, as with a document that is too large. Trying again cannot help."""


class LeaseLost(SuchlikeError):
    """This process was taken for dead, or its work was cancelled. It must write nothing more."""


class BrokerError(SuchlikeError):
    """The broker cannot be reached."""


class BusyError(SuchlikeError):
    """There is no room for more work just now."""
