"""Links that do something, such as filling a basket. A crawler must never ask for them."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from extractor.page import attribute_in

_PLACES = (
    "(?:shopping|my|view)?(?:cart|basket)|shoppingbag|wish ?lists?|favou?rites?|compare|comparison|checkout|"
    "warenkorb|merkzettel|merkliste|wunschliste|vergleich|kasse|panier|favoris|comparer|carrito|favoritos|"
    "comparar|carrello|preferiti|confronta|carrinho|winkelwagen|winkelmand|verlanglijst|koszyk|kosik|"
    "varukorg|handlekurv|ostoskori|sepet|korzina|корзина|избранное|购物车|購物車|カート|장바구니"
)
_DEEDS = (
    "add|remove|delete|del|destroy|(?:up|down)?vote|like|(?:un)?subscribe|buy(?: ?now)?|reorder|cancel|"
    "(?:log|sign) ?(?:out|off)|abmelden|ausloggen|l[öo]e?schen|entfernen|kaufen|d[ée]connexion|supprimer|"
    "ajouter|acheter|voter|eliminar|a[ñn]adir|agregar|comprar|votar|cerrar sesi[óo]n|salir|aggiungi|elimina|"
    "esci|adicionar|sair|uitloggen|verwijderen|wyloguj|usuń|выйти|выход|удалить|купить|退出(?:登录)?|注销|登出|"
    "删除|刪除|收藏|投票|结算|ログアウト|削除|로그아웃|삭제"
)
# Only a whole part of an address counts: "picnic-basket" and "vote-t-shirt" are goods.
_PART = re.compile(
    rf"{_PLACES}|{_DEEDS}|(?:add|remove|delete|move) ?(?:to|from) ?(?:{_PLACES}|bag|list)\b.*|"
    rf"(?:add|remove|delete|update|clear|empty) ?(?:{_PLACES}|item|product|review)|"
    rf"(?:{_PLACES}) ?(?:add|remove|delete|update|clear)|product compare|"
    r"(?:set|switch|change) ?(?:currency|language|locale)|wpnonce|form key|csrf(?: token)?"
)
# Shops also name departments so: basketball is "basket" in Italian, and /buy/ may hold all the goods.
_ALSO_DEPARTMENTS = re.compile(rf"(?!checkout|kasse)(?:{_PLACES})|buy|like|kaufen|acheter|comprar|купить")
_WORDING = re.compile(
    rf"(?:{_DEEDS}|check ?out|compare|wish ?list|vergleichen|merken|comparer|comparar|сравнить)|"
    r"(?:add|save|move) (?:\w+ )?(?:to|for) .*|remove (?:from|this|item)\b.*|vote (?:up|down|for)\b.*|"
    r"(?:in den|auf (?:den|die)|zum|zur) (?:warenkorb|merk|wunsch|vergleich|kasse).*|ajouter (?:au|à).*|"
    r"(?:añadir|agregar|aggiungi|adicionar) (?:al?|ao|alla|ai) .*|in (?:de )?winkel(?:wagen|mand).*|"
    r"(?:dodaj )?do (?:koszyka|košíku)|lägg i .*|sepete ekle|(?:добавить )?в (?:корзину|избранное)|"
    r"se déconnecter|加入.{2,4}|立即[购購][买買]|(?:カート|お気に入り)に.{2,4}|장바구니 ?담기"
)
_VERB_KEYS = re.compile(r"a|act|action|do|op|cmd|task|mode|route|r|controller|(?:main_)?page|fn|func|method")
_MARK = re.compile(r' (?:data-(?:method|turbo-method|confirm|post)|hx-(?:post|delete))="(?!(?i:get)")')
_PATH_AND_QUERY = re.compile(r"(?:[^/?#]*//[^/?#]*)?([^?#]*)\??([^#]*)")
_EXTENSION = re.compile(r"\.\w{2,5}$")
_NOT_WORDS = re.compile(r"[\W_]+")
# A link with more text is a card, which may hold its own button.
MAX_WORDING = 40
# No more of a link's text is read.
MAX_TEXT = 100


def is_action(url: str, *, vouched: bool = False) -> bool:
    """An address is `vouched` for if a sitemap or a product's card has it. Any folder's name will do then.

    >>> is_action("https://shop.example/?add-to-cart=7"), is_action("https://shop.example/picnic-basket")
    (True, False)
    >>> is_action("https://shop.example/basket/scarpa-1", vouched=True)
    False
    """
    path, query = _PATH_AND_QUERY.findall(url)[0]
    *folders, last = unquote(path).rstrip("/").split("/")
    for folder in filter(None, map(_action_in_path, folders)):
        if not (vouched and _ALSO_DEPARTMENTS.fullmatch(folder)):
            return True
    return bool(_action_in_path(last)) or (bool(query) and any(map(_acts, query.split("&"))))


def says_action(text: str, attributes: str) -> bool:
    """Whether a link's text or attributes say that it does something."""
    return _is_a_command(text) or (
        ("-" in attributes or " title=" in attributes)
        and (
            bool(_MARK.search(attributes))
            or _is_a_command(attribute_in(attributes, "title")[:MAX_TEXT])
            or _is_a_command(attribute_in(attributes, "aria-label")[:MAX_TEXT])
        )
    )


# The pages of a site repeat their folders, parameters and menus, so each of those is judged once.
@lru_cache(1 << 12)
def _action_in_path(part: str) -> str:
    """Its words, if they name an action."""
    words = _words(_EXTENSION.sub("", part))
    return words if _PART.fullmatch(words) else ""


@lru_cache(1 << 12)
def _acts(parameter: str) -> bool:
    return any(
        _PART.fullmatch(_words(part))
        for key, value in parse_qsl(parameter, keep_blank_values=True)
        for part in (key, *(re.split("[/.]", value) if _VERB_KEYS.fullmatch(key.lower()) else ()))
    )


@lru_cache(1 << 13)
def _is_a_command(text: str) -> bool:
    return len(words := _words(text)) <= MAX_WORDING and bool(_WORDING.fullmatch(words))


def _words(text: str) -> str:
    return _NOT_WORDS.sub(" ", text).strip().lower()
