"""Reading a written page, as a run of that one page would."""

import json

from extractor.parsed import ParsedPage
from extractor.records.pack import pack_of
from extractor.records.reading import read
from extractor.records.scanning import CompiledPack
from ranker.records.templates import Templates
from tests.shops import page

KITS = {name: CompiledPack(pack_of(name)) for name in ("book", "product")}
BUY = "<button>Add to cart</button>"


def records(html, pack="product", url=""):
    templates = Templates(KITS[pack].pack)
    return [
        {name: one.value for name, one in templates.chosen("", draft).items()}
        for draft in read(KITS[pack], ParsedPage(html), url)
    ]


def record(body, pack="product", *, title="Ridge Tent", above="", head="", url="", language="en"):
    html = page(f"{above}<main><h1>{title}</h1>{body}</main>", title, head, language)
    (found,) = records(html, pack, url)
    return found


def linked_data(*things):
    return f'<script type="application/ld+json">{json.dumps({"@graph": things})}</script>'
