"""What a host has asked of us. Importing this does not import Scrapy."""

import time
from dataclasses import dataclass

# No pause exceeds a day, so that one absurd header cannot ban a host for good.
LONGEST_PAUSE = 24 * 3600.0


@dataclass
class Pace:
    """Times are the wall clock's, since other machines go by them. 0 is never."""

    # When a request last began or ended. Counting from the end too keeps a slow connection
    # from shortening the gap that the server sees.
    last_contact: float = 0.0
    crawl_delay: float = 0.0
    crawl_delay_expires: float = 0.0
    # The end of its Retry-After, when it first sent one since it last worked, and when that became too much.
    held_until: float = 0.0
    refusing_since: float = 0.0
    given_up: float = 0.0

    @property
    def gap(self) -> float:
        """The Crawl-delay in force."""
        return self.crawl_delay if self.last_contact < self.crawl_delay_expires else 0.0

    def wait(self, delay: float) -> float:
        """Seconds until the next request is due, if ours are `delay` apart at least."""
        return max(self.last_contact + max(delay, self.gap), self.held_until) - time.time()

    def slow_to(self, seconds: float, expires: float) -> None:
        if seconds >= self.gap:
            self.crawl_delay, self.crawl_delay_expires = seconds, expires

    def learn(self, other: "Pace") -> None:
        """Take in what another process knows."""
        if other.last_contact > self.last_contact:
            self.last_contact, self.refusing_since = other.last_contact, other.refusing_since
        self.held_until = max(self.held_until, other.held_until)
        self.given_up = max(self.given_up, other.given_up)
        if other.gap > self.gap:
            self.slow_to(other.crawl_delay, other.crawl_delay_expires)
