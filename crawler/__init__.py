"""The web in, pages out: search engines, spiders and the manners they keep."""
