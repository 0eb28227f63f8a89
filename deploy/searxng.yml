# The secret key comes from SEARXNG_SECRET.
use_default_settings: true
search:
  formats: [html, json]
server:
  # It would allow four JSON requests an hour.
  limiter: false
