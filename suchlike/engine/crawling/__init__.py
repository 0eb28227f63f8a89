"""The crawl service: a long-lived child that runs the `pages` spider on the store's frontier."""
