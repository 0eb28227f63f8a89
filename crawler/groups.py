"""Requests that are given up together, such as a batch or one page's scripts.

A site that fails one group is asked afresh by the next.
"""

import asyncio
import math
import time
from collections import defaultdict
from dataclasses import dataclass, field

from scrapy.exceptions import IgnoreRequest

from crawler.causes import Cause


class Withdrawn(IgnoreRequest):
    """The request's group was called off before it was sent."""


@dataclass
class Origin:
    """A group's dealings with a scheme, host and port, since one port of a host may be closed while another
    works.
    """

    answers: int = 0
    # Whether it gave its robots.txt to an earlier group.
    is_known: bool = False
    # The URL of each failure since the last answer, and when the first of them began.
    failed: list[str] = field(default_factory=list)
    failing_since: float = 0.0
    answered_at: float = -math.inf
    last_contact: float = -math.inf
    backoff: float = 0.0
    abandoned: Cause | None = None
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass
class RequestGroup:
    """Groups of different `owner`s take turns. `failed_before` is the seconds of an outage that it
    inherits.
    """

    owner: str = ""
    failed_before: float = 0.0
    began: float = field(default_factory=time.time)
    is_withdrawn: bool = False
    origins: defaultdict[str, Origin] = field(default_factory=lambda: defaultdict(Origin))

    @property
    def is_failing(self) -> bool:
        return any(site.failed or site.abandoned for site in self.origins.values())

    @property
    def failed_for(self) -> float:
        now = time.monotonic()
        return max((now - site.failing_since for site in self.origins.values() if site.failed), default=0.0)
