"""The keys of `Request.meta` that spiders set for the middlewares."""

from typing import Final

# An origin that the user configured. While the request stays on it, its address need not be public.
TRUSTED_ORIGIN: Final = "trusted_origin"
# True to abandon the download unless the answer is HTML.
HTML_ONLY: Final = "html_only"
# True to send the request without asking robots.txt.
DONT_OBEY_ROBOTSTXT: Final = "dont_obey_robotstxt"
# The Target whose validators go to the address that gave them.
VALIDATORS_OF: Final = "validators_of"
# True to have a retry raised as `Postponed`, so that other requests can go first.
RETRY_LAST: Final = "retry_last"
# The request's RequestGroup. Without one, the whole crawl is its group.
GROUP: Final = "group"
# Anything by which a spider knows the request. The request for its robots.txt inherits it.
TICKET: Final = "ticket"
# Set by the robots middleware for the throttle: the seconds that the site asks for, and when that expires.
CRAWL_DELAY: Final = "crawl_delay"
