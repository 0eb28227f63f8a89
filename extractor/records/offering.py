"""Signs that a thing is on offer where there is no basket: adverts, price comparisons and small shops."""

import re

from extractor.phrases import plain_phrases
from extractor.records.buttons import MAX_BUTTON
from extractor.records.candidates import Candidate
from extractor.records.stock import IN_STOCK, NOTICE_REACH
from extractor.records.zones import Zones
from extractor.stream import Stream

# The seller's box comes after the description, so it may be this many fragments from the title.
SELLER_REACH = 100
# Reviews are replied to as well, so an advert's own "Reply" is this close to its title.
REPLY_REACH = 20

_TO_SELLER = plain_phrases(
    "contact seller,contact the seller,contact advertiser,contact dealer,contact supplier,contact user,"
    "email seller,email the seller,email user,message seller,message the seller,call seller,"
    "chat with seller,reply to ad,reply to this ad,show phone,show number,make offer,make an offer,bid now,"
    "go to shop,go to store,visit shop,view offer,view deal,see offer,"
    "zum shop,zum angebot,nachricht schreiben,anbieter kontaktieren,verkäufer kontaktieren,"
    "contacter le vendeur,voir le numéro,voir l'offre,faire une offre,contactar al vendedor,ver teléfono,"
    "ir a la tienda,ver oferta,contatta il venditore,mostra numero,vai al negozio,ir à loja,ir para a loja,"
    "naar de winkel,naar shop,bied nu,idź do sklepu,do obchodu,till butik,gå til butik,satıcıya git,"
    "показать телефон,показать телефоны,показать номер,написать продавцу,перейти в магазин,показати телефон,"
    "联系卖家,联系商家,去购买,ショップへ,入札する"
)
_DELIVERY_TIME = re.compile(
    r"\b(?:ships?|dispatch(?:ed|es)?|despatched|deliver(?:y|ed)|lieferzeit|lieferung|versandfertig|livraison"
    r"|expédié|entrega|consegna|levertijd|leveranstid|wysyłka|dostawa|dodání)"
    r"(?::| time:?| in| within| sous| en| em| w| do)\s\d[\d –-]{0,7}(?:working |business )?"
    r"(?:h\b|hour|day|week|werk|tag|woche|jour|d[ií]a|giorn|dag|dn)"
    r"|\d+ ?(?:小时|小時|天|日)[内內]?(?:发货|出貨|発送)"
)


def on_offer(stream: Stream, zones: Zones) -> Candidate | None:
    """A live control that leads to the seller, or else a delivery time."""
    if (anchor := zones.anchor) is None:
        return None
    near = range(max(0, anchor - NOTICE_REACH), min(len(stream), anchor + SELLER_REACH))
    start = stream.starts[near.start]
    hits = _TO_SELLER.find(stream.lower[start : stream.starts[near.stop]])
    places = [at for hit in hits if _is_pressed(stream, at := stream.at(start + hit.start), ("a", "button"))]
    replies = [n for n in near if stream.fragments[n].lower() == "reply"]
    if len(replies) == 1 and -REPLY_REACH <= replies[0] - anchor <= 2:
        places += [n for n in replies if _is_pressed(stream, n, ("button",))]
    stop = stream.starts[min(len(stream), anchor + NOTICE_REACH)]
    times = (stream.at(m.start()) for m in _DELIVERY_TIME.finditer(stream.lower, stream.starts[anchor], stop))
    places += [n for n in times if zones.weight(n) == 1]
    shown = next((n for n in places if zones.weight(n) and not zones.is_hidden(n)), None)
    return None if shown is None else Candidate(IN_STOCK, stream.fragments[shown], "layout", 0, shown)


def _is_pressed(stream: Stream, at: int, tags: tuple[str, ...]) -> bool:
    page = stream.page
    return len(stream.fragments[at]) <= MAX_BUTTON and any(
        page.tags[e] in tags and "disabled" not in page.attributes[e] for e in stream.ancestors(at, 3)
    )
