"""The spiders: `search` turns queries into URLs, and `pages` turns URLs into pages."""
