"""Whether a thing can be bought, by its page's buy button and by what the page says."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from extractor.records.candidates import Candidate
from extractor.records.phrases import Phrases, lowered, plain_phrases
from extractor.records.scorer import Proposal
from extractor.records.stream import Stream
from extractor.records.zones import Zones

IN_STOCK, OUT_OF_STOCK = "InStock", "OutOfStock"
MAX_BUTTON, MAX_CONTROLS, MIN_MENU = 45, 200, 5
# A notice further than this many fragments from the title and the button is about something else.
NOTICE_REACH = 40

_BUY = (
    "add to cart,add to basket,add to bag,add to trolley,add to shopping,"
    "add to my,add to order,buy now,buy it now,"
    "order now,pre-order now,place bid,加入购物车,"
    "立即购买,放入购物车,直接购买,カートに入れる,カートに追加,かごに入れる,"
    "カゴに入れる,購入手続き,장바구니 담기,바로구매,구매하기,in den warenkorb,"
    "in den einkaufswagen,jetzt kaufen,"
    "ajouter au panier,añadir a la cesta,añadir al carrito,añadir a la bolsa,agregar al carrito,comprar,"
    "aggiungi al carrello,acquista,acheter,adicionar ao carrinho,adicionar ao cesto,in winkelwagen,"
    "in winkelmand,in mijn winkelwagen,aan winkelwagen,do koszyka,"
    "kup teraz,do košíku,do košíka,koupit,kúpiť,kupi,"
    "v košarico,u košaricu,u korpu,lägg i varukorg,lägg i varukorgen,lägg i kundvagn,læg i kurv,"
    "legg i handlekurv,ostoskoriin,lisa korvi,lisa ostukorvi,į krepšelį,pievienot grozam,kosárba,"
    "adaugă în coș,adauga in cos,sepete ekle,в корзину,купить,"
    "купити,до кошика,в кошик,в количката,στο καλάθι,"
    "ke keranjang,beli sekarang,thêm vào giỏ,mua ngay,ใส่ตะกร้า,افزودن به سبد,أضف إلى السلة,הוסף לסל"
)
_NOTIFY = (
    "notify me,email me when,e-mail me when,tell me when,let me know when,alert me,join the waitlist,"
    "back in stock soon,benachrichtigen,benachrichtige mich,prévenez-moi,me prévenir,m'alerter,avísame,"
    "avisadme,avisarme,avise-me,avvisami,houd mij op de hoogte,powiadom mnie,powiadom o dostępności,"
    "hlídat dostupnost,bevaka,meddela mig,gelince haber ver,сообщить о поступлении,到货通知,貨到通知,"
    "入荷お知らせ,再入荷,재입고 알림"
)
_CONTROLS = Phrases([(word, words is _BUY) for words in (_BUY, _NOTIFY) for word in words.split(",")])
_NOT_BUYING = re.compile(r"wish|list[ae]?\b|favo|compar|how to|c[oó]mo|d[oó]nde|где")
_CALLED_BUY = re.compile(
    r"add[-_]?(?:to[-_]?)?(?:cart|basket|bag)|buy[-_]?(?:now|button|btn)|(?:btn|button)[-_]?(?:buy|cart)"
)
_BUYS_BY_SCRIPT = re.compile(
    r'(?:javascript:|onclick=")(?:return )?(?:buy|add_?(?:to_?)?(?:cart|basket))\w*\('
)
_SAID, _HREF = re.compile(r' (?:value|alt|title|aria-label)="([^"]*)"'), re.compile(r' href="[^"]*"')
_DISABLED = re.compile(r' disabled="|aria-disabled="true|class="(?:[^"]*[ _-])?disabled[ "]')
_CALLED_OUT = re.compile(r"(?:^| )(?:out-?_?of-?_?stock|sold-?_?out|unavailable)(?: |$)")
_OPTION = re.compile(
    r"(?<![a-z])(?:sizes|variants|swatch\w*|colou?rs|options|stores|branches)(?![a-z])|"
    r"(?:^| )(?:size|variant|option)(?: |$|[-_]*(?:item|list|option|select|picker|button))"
)
# These turn "in stock" into its opposite.
_NOT_NOW = plain_phrases(
    "not,no,soon,when,back,again,nicht,kein,bald,wieder,pas,plus,bientôt,de nouveau,pronto,volverá,"
    "próximamente,cuando,non,presto,tornerà,não,breve,niet,"
    "binnenkort,weer,nie,wkrótce,není,brzy,inte,ikke,snart,"
    "не,нет,скоро,没,暂无,即将"
)


class Control(NamedTuple):
    """A buy button. One that is not `live` is disabled, or offers to tell when the thing is back."""

    at: int
    text: str
    live: bool


def control(stream: Stream, zones: Zones) -> Control | None:
    """The record's own button: the nearest to its title, and a buy button before an offer to notify."""
    anchor = zones.anchor or 0
    seen = [
        (one, buys)
        for one, buys, element in islice(_controls(stream), MAX_CONTROLS)
        if zones.worth(one.at) and zones.worth_in(element) > 0.5 and not zones.hides(element)
    ]

    def distance(pair: tuple[Control, bool]) -> float:
        one, buys = pair
        away = (one.at - anchor if one.at >= anchor else 3 * (anchor - one.at)) + NOTICE_REACH * (not buys)
        return (away + 1) / zones.worth(one.at) ** 3

    return min(seen, key=distance)[0] if seen else None


def _controls(stream: Stream) -> Iterator[tuple[Control, bool, int]]:
    page = stream.page
    for hit in _CONTROLS.find(stream.lower):
        at, buys = stream.at(hit.start), _CONTROLS.meanings[hit.key][0]
        text = stream.fragments[at]
        if len(text) <= MAX_BUTTON and not _NOT_BUYING.search(text.lower()) and not _in_menu(stream, at):
            off = any(_DISABLED.search(page.attributes[e]) for e in stream.around(at, 3))
            yield Control(at, text, buys and not off), buys, stream.owners[at]
    for element in _pressable(stream):
        attributes = lowered(page.attributes[element])
        if 'type="hidden"' in attributes or (page.tags[element] == "input" and 'type="text"' in attributes):
            continue
        said = " ".join(_SAID.findall(attributes))
        worded = said and any(_CONTROLS.meanings[hit.key][0] for hit in _CONTROLS.find(said))
        called = _CALLED_BUY.search(_HREF.sub("", attributes)) or _BUYS_BY_SCRIPT.search(attributes)
        if called or (worded and not _NOT_BUYING.search(said)):
            inside = stream.inside(element)
            text = stream.shown(inside[:5]) or page.attribute(element, "value")
            if _NOT_BUYING.search(f"{text.lower()} {stream.names(element)}"):
                continue
            notifies = any(not _CONTROLS.meanings[hit.key][0] for hit in _CONTROLS.find(lowered(text)))
            live = not (notifies or _DISABLED.search(attributes))
            yield Control(min(inside.start, len(stream) - 1), text, live), True, element


def _in_menu(stream: Stream, at: int) -> bool:
    """Whether it is one of a long row of like links, or their bare heading, as "Buy online" in a footer."""
    page = stream.page

    def looks(n: int) -> object:
        link = stream.link(n)
        return link and (stream.tree.path[link], page.attribute(link, "class"))

    after = range(at + 1, min(len(stream), at + MIN_MENU))
    if link := stream.link(at):
        near = (*range(max(0, at - MIN_MENU), at), *after)
        others = [n for n in near if looks(n) == looks(at) and stream.fragments[n] != stream.fragments[at]]
        return len(others) >= MIN_MENU and not _CALLED_BUY.search(page.attributes[link])
    if stream.names(stream.owners[at]) or any(page.tags[e] == "button" for e in stream.around(at, 3)):
        return False
    return len(after) == MIN_MENU - 1 and all(map(looks, after)) and len(set(map(looks, after))) == 1


def _pressable(stream: Stream) -> list[int]:
    """Buttons, and the links and pictures that may be named as buy buttons."""
    named = stream.mentioning("cart", "Cart", "buy")
    others = [e for e in named if stream.page.tags[e] in ("a", "img")]
    return [*stream.tagged("input", "button"), *others] if len(stream) else []


def called_out(stream: Stream) -> Iterator[Candidate]:
    """Notices in any language, by the names of their elements."""
    for element in stream.mentioning("stock", "sold", "unavailable"):
        if _CALLED_OUT.search(stream.names(element)) and 0 < len(inside := stream.inside(element)) <= 2:
            yield Candidate(OUT_OF_STOCK, stream.shown(inside), "layout", 0.5, inside[0])


def judged(stream: Stream, found: list[Proposal], button: Control | None, anchor: int) -> list[Proposal]:
    """What is said of stock, in the light of the button and of each other."""
    said = [_as_meant(stream, one) for one in found]
    centres = [anchor, *([button.at] if button else [])]
    notices = [
        one.at
        for one, signs in said
        if one.value == OUT_OF_STOCK and one.at is not None and not (signs["of_option"] or signs["margin"])
        if min(abs(one.at - n) for n in centres) <= NOTICE_REACH
    ]
    # A script may enable a button once a size is chosen, so a dead one says less than a live one.
    live = bool(button and button.live and button.at not in notices)
    for one, signs in said:
        signs["against_button"] = live and one.value == OUT_OF_STOCK and one.at is not None
        signs["against_notice"] = one.value == IN_STOCK and bool(notices) and not live
    if button:
        shown = Candidate(IN_STOCK if live else OUT_OF_STOCK, button.text, "layout", 0, button.at)
        strength = 1.0 if live else 0.6
        agreeing = [signs for one, signs in said if one.value == shown.value]
        for signs in agreeing:
            signs["control"] = strength
        said.append(Proposal(shown, {"control": strength}))
    return said


def _as_meant(stream: Stream, proposal: Proposal) -> Proposal:
    one, signs = proposal
    if one.at is None:
        return proposal
    elements = stream.around(one.at, 3)
    signs["of_option"] = any(
        stream.page.tags[e] in ("label", "option") or _OPTION.search(stream.names(e)) for e in elements
    )
    if one.value == IN_STOCK and any(_NOT_NOW.find(re.split(r"[.,!(]| - ", lowered(one.raw))[0])):
        one = one._replace(value=OUT_OF_STOCK)
    return Proposal(one, signs)
