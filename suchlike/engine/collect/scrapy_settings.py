"""The crawler's settings, with the pipeline that stores what it yields. `scrapy.cfg` names this module."""

from crawler.settings import *  # noqa: F403
from suchlike.engine.collect.item_pipeline import StorePipeline

ITEM_PIPELINES = {StorePipeline: 300}
