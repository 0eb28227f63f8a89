"""The crawl service: a long-lived Scrapy child that draws queued URLs from the store, and its keeper."""
