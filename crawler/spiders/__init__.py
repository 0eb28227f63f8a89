"""The spiders: `search` turns queries into URLs, `pages` turns URLs into pages, and `webhook` posts."""
