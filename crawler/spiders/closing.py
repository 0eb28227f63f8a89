"""Ending a spider that downloads in its `start`."""

import asyncio


async def last_item_passed() -> None:
    """If `start` ends with an item in the pipeline, Scrapy closes only at a heartbeat, 5 seconds on."""
    await asyncio.sleep(0.1)
