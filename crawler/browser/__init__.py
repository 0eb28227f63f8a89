"""Running a page's scripts in a Chromium that reaches the web only through Scrapy."""
