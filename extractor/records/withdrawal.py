"""The sentences by which a page says that its product, or the page itself, is no more."""

import re

from extractor.phrases import plain_phrases

_THING = r"(?:product|item|article|book|title|listing|page|model)"
# What is said of the thing, unless a word follows that limits it to a colour, a place or a way of buying.
_PREDICATE = re.compile(
    r"(?:\b(?:is|are) (?:sold out and |now )?)?(?:\bno longer (?:being )?(?:available|sold|exists?|offered|"
    r"for sale|on sale|stocked|carried|listed|made|manufactured|in our|part of)|"
    r"\b(?:has (?:now )?been|was|is) (?:removed|discontinued|withdrawn|deleted|delisted|retired|archived|"
    r"taken off)|"
    r"\b(?:does not|doesn't) exist|\b(?:could not|couldn't|cannot|can't) be found|\b(?:was )?not found|"
    r"(?:\bnot|\bisn't) available any ?more|(?<=listing )has ended|\bhas reached (?:its )?end of life)"
    r"(?! (?:in (?!our|th(?:e|is) (?:online )?(?:shop|store))|with|to collect|for (?!sale|purchase|order)))"
)
# The others are also said of a table or a class, in a server's error.
_OF_GOODS = re.compile("no longer (?!exist)|discontinued|withdrawn|delisted|retired|any ?more|end of life")
_OF_THE_THING = re.compile(rf"(?:\b(?:this|that|the|requested) |^){_THING}\b")
_OF_ANOTHER = re.compile(
    r"\b(?:which|but|replaces|sizes?|colou?rs?|options?|variants?|offer|code|coupon|delivery|shipping|image|"
    r"service|server|session|link|site|website|feature|version)\b"
)
_APOLOGY = re.compile(r"(?:\W|\b(?:sorry|oops|unfortunately|we're|we are|it)\b)*")
_HAN_THING = "(?:商品|宝贝|寶貝|产品|產品|图书|圖書|本书|本書|页面|頁面|网页|網頁)"
_WHOLE = re.compile(
    rf"\b{_THING} (?:removed|discontinued)\W*$|^discontinued(?: {_THING})?\W*$|"
    r"\bno longer (?:sell|stock|carry|offer) (?:this|that|it)|"
    rf"(?:can't|couldn't|cannot|could not) find (?:this|that|the) {_THING}|"
    r"^(?:error )?4(?:04|10)\b\W*(?:error|not found|gone)?$|"
    rf"(?:{_HAN_THING}[^，。即后後将將会會]{{0,8}}|^(?=.{{3,5}}$))已[^，。]{{0,4}}"
    r"(?:下架|下[柜櫃]|[删刪]除|停售|停[产產]|失效|[绝絕]版|(?:停止|不再)[销銷]售)|"
    rf"{_HAN_THING}[^，。即后後将將会會不]{{0,8}}(?:下架|下[柜櫃]|停售|不存在|找不到)(?![^\W或了啦哦咯喽])|"
    rf"(?:[没沒]有?找到|找不到)[该該此]{_HAN_THING}|"
    r"(?:artikel|produkt|seite)\b[^.]{0,30} (?:nicht gefunden|nicht mehr (?:verfügbar|im sortiment|"
    r"erhältlich)|existiert nicht)|"
    r"(?:produit|article|page)\b[^.]{0,30}(?:n'est plus (?:disponible|en vente)|n'existe p|introuvable)|"
    r"(?:producto|artículo|página)\b[^.]{0,30} (?:ya no (?:está disponible|existe)|no encontrad)|"
    r"(?:prodotto|pagina)\b[^.]{0,30} non (?:è più disponibile|trovat)|販売を?終了|"
    r"(?:商品|ページ)[がは]見つかりません"
)
# What follows one of these in its clause is only supposed.
_SUPPOSED = re.compile(
    r"(?:\b(?:if|when|once|unless|should|in case|falls|wenn|si)\b|如果|如遇|一旦|[如若](?=[该該此本商]))"
    r"[^.,!?，。！]*"
)
# On a product's page, only a text with one of these is examined.
CUES = plain_phrases(
    "no longer,been removed,was removed,discontinued,withdrawn,delisted,retired,archived,taken off,has ended,"
    "end of life,available any,available anymore,not found,"
    "下架,下柜,停售,停产,失效,绝版,删除,停止销售,不再销售,"
    "nicht mehr,n'est plus,ya no,non è più,販売終了,販売を終了"
)
# The thing is named at most so many characters before what is said of it.
MAX_SUBJECT = 80


def says_gone(text: str, name: str | None) -> bool:
    """Both are in lower case. The thing may go by its `name`, or with None by any."""
    text = _SUPPOSED.sub("", text)
    for said in _PREDICATE.finditer(text):
        subject = re.split(r"[.!?] ", text[max(0, said.start() - MAX_SUBJECT) : said.start()])[-1]
        rest = subject.replace(name, "") if name else subject
        by_name = (name is None or rest != subject) and _OF_GOODS.search(said[0])
        is_named = by_name or _OF_THE_THING.search(subject)
        is_alone = _APOLOGY.fullmatch(subject) and len(text[said.end() :].split()) <= 1
        if (is_named and not _OF_ANOTHER.search(rest)) or is_alone:
            return True
    return bool(_WHOLE.search(text))
