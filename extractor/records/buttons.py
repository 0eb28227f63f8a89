"""The buy button of a page, told from the links to its basket, its menus and its other records' buttons."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from extractor.furniture import is_furniture
from extractor.phrases import Phrases, lowered
from extractor.records.zones import Zones
from extractor.stream import Stream

MAX_BUTTON, MAX_CONTROLS, MIN_MENU = 45, 200, 5
# An offer to notify counts as this many fragments further from the title than a buy button.
NOTIFY_BEHIND = 40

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
    "缺货登记,有货时通知,"
    "入荷お知らせ,再入荷,재입고 알림"
)
_CONTROLS = Phrases([(word, words is _BUY) for words in (_BUY, _NOTIFY) for word in words.split(",")])
_NOT_BUYING = re.compile(
    r"wish|list[ae]?\b|favo|compar|how to|c[oó]mo|d[oó]nde|где|(?:\bnot|n't|cannot|unable to|failed to) add"
)
_CALLED_ADD = re.compile(r"add[-_]?(?:to[-_]?)?(?:cart|basket|bag)|buy[-_]?(?:now|button|btn)")
_CALLED_BUY = re.compile(rf"{_CALLED_ADD.pattern}|(?:btn|button)[-_]?(?:buy|cart)")
_BUYING_WORD = re.compile("cart|b(?:uy|asket|ag)")
# The words of a control that opens the basket, and where a link to it leads.
_OPENS_BASKET = re.compile(
    r"\W*(?:(?:my|your|view|show|go to|shopping|mein|zum|mon|mi) )*"
    r"(?:cart|basket|bag|trolley|checkout|warenkorb|panier|cesta|carrito|carrello|корзина|(?:我的)?购物车)[\W\d]*"
)
_BASKET_PAGE = re.compile(r'href="[^"?]*\b(?:cart|basket|bag|checkout)(?:/|\.\w+)?"')
_MENU = re.compile(r"(?<![a-z])(?:menu|navbar|navigation|shortcuts?|modal|popup)(?![a-z])")
_KEYS = re.compile(r"\b(?:shift|alt|ctrl|opt|cmd)\s*[+,]")
_BUYS_BY_SCRIPT = re.compile(
    r'(?:javascript:|onclick=")(?:return )?(?:buy|add_?(?:to_?)?(?:cart|basket))\w*\('
)
_SAID, _HREF = re.compile(r' (?:value|alt|title|aria-label)="([^"]*)"'), re.compile(r' href="[^"]*"')
_DISABLED = re.compile(r' disabled="|aria-disabled="true|class="(?:[^"]*[ _-])?disabled?[ "]')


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
        for one, buys, element in islice(controls(stream, anchor), MAX_CONTROLS)
        if zones.weight(one.at)
        and zones.weight_in(element)
        and not (zones.hides(element) or _is_a_shortcut(stream, one.at))
        and not any(
            is_furniture(stream.page, stream.tree, e) or _MENU.search(stream.names(e))
            for e in zones.parts_around(element)
        )
    ]

    def distance(pair: tuple[Control, bool]) -> float:
        one, buys = pair
        away = (one.at - anchor if one.at >= anchor else 3 * (anchor - one.at)) + NOTIFY_BEHIND * (not buys)
        return (away + 1) / zones.weight(one.at) ** 3

    return min(seen, key=distance)[0] if seen else None


def controls(stream: Stream, title: int = 0) -> Iterator[tuple[Control, bool, int]]:
    """Each control, whether it is one for buying, and its element.

    Above the `title`, one that is merely called "btn-cart" opens the basket.
    """
    page = stream.page
    for hit in _CONTROLS.find(stream.lower):
        at, buys = stream.at(hit.start), _CONTROLS.meanings[hit.key][0]
        text = stream.fragments[at]
        if len(text) <= MAX_BUTTON and not _NOT_BUYING.search(text.lower()) and not _in_menu(stream, at):
            off = any(_DISABLED.search(page.attributes[e]) for e in stream.ancestors(at, 3))
            yield Control(at, text, buys and not off), buys, stream.owners[at]
    for element in _pressable(stream):
        attributes = lowered(page.attributes[element])
        if 'type="hidden"' in attributes or (page.tags[element] == "input" and 'type="text"' in attributes):
            continue
        said = " ".join(_SAID.findall(attributes))
        worded = said and any(_CONTROLS.meanings[hit.key][0] for hit in _CONTROLS.find(said))
        inside = stream.fragments_in(element)
        names = _CALLED_ADD if inside.start <= title else _CALLED_BUY
        called = _BUYING_WORD.search(attributes) and (
            names.search(_HREF.sub("", attributes)) or _BUYS_BY_SCRIPT.search(attributes)
        )
        if called or (worded and not _NOT_BUYING.search(said)):
            text = stream.inner_text(inside[:5]) or page.attribute(element, "value")
            opens = _OPENS_BASKET.fullmatch(text.lower()) or _BASKET_PAGE.search(attributes)
            if opens and not (worded or (inside.start > title and _CALLED_ADD.search(attributes))):
                continue
            if _NOT_BUYING.search(f"{text.lower()} {stream.names(element)}"):
                continue
            live = not (notifies(text) or _DISABLED.search(attributes))
            yield Control(min(inside.start, len(stream) - 1), text, live), True, element


def notifies(text: str) -> bool:
    """Whether these words offer to tell when the thing is back."""
    return any(not _CONTROLS.meanings[hit.key][0] for hit in _CONTROLS.find(lowered(text)))


def _is_a_shortcut(stream: Stream, at: int) -> bool:
    """Whether the keys to press follow it, as in a list of keyboard shortcuts."""
    after = range(at, min(len(stream), at + 3))
    return any(stream.page.tags[stream.owners[n]] == "kbd" for n in after) or bool(
        _KEYS.search(stream.lower, stream.starts[at], stream.starts[after.stop] + 1)
    )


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
    if stream.names(stream.owners[at]) or any(page.tags[e] == "button" for e in stream.ancestors(at, 3)):
        return False
    return len(after) == MIN_MENU - 1 and all(map(looks, after)) and len(set(map(looks, after))) == 1


def _pressable(stream: Stream) -> list[int]:
    """Buttons, and the links and pictures that may be named as buy buttons."""
    tags, attributes = stream.page.tags, stream.page.attributes
    buttons = [e for e in stream.by_tag("input", "button") if 'type="hidden"' not in attributes[e]]
    others = [e for e in stream.page.by_attribute("cart", "Cart", "buy") if tags[e] in ("a", "img")]
    return [*buttons, *others] if len(stream) else []
