"""The words by which a list says that it has nothing in it. The patterns are for lower case."""

import re

_EITHER = (
    r"\b(?:no|0) (?:matching )?results?\b|nothing (?:was )?found|keine treffer|aucun (?:résultat|produit)|"
    r"nessun prodotto|[暂暫][无無]商品"
)
# This is taken for proof that a list's goods have left, so it has nothing that an error page says too.
EMPTY_LIST = re.compile(
    rf"(?:{_EITHER}|\b(?:no|0) (?:matching |more )?(?:products?|items?|results?|books?|articles?)\b)"
    r"(?! in your)|category is (?:currently )?empty|keine (?:produkte|artikel)|aucun article|"
    r"no hay productos|"
    r"(?:暂无|暫無|没有|沒有)(?:找到|更多)?(?:相[关關]的?)?(?:商品|[产產]品|[结結]果)|商品[がは]ありません"
)
# This discards the goods that a page of results shows, so it has nothing that a basket says too: "0 items".
EMPTY_SEARCH = re.compile(
    rf"{_EITHER}|\b(?:no|0|zero) (?:search |matching )?(?:results?|match(?:es)?|hits)\b|"
    r"nothing (?:was |could be )?(?:found|match|came up|turned up)|nothing to (?:show|display)|"
    r"\b(?:we(?: have|.ve| have got|.ve got| found)|returned|turned up) nothing\b(?! but| to hide)|"
    r"there(?: is|.s| was) nothing(?: for\b|[.!])|"
    r"came (?:up|back) empty|(?:not|n.t) (?:turn up|give|yield) any(?:thing| results)|"
    r"\bwe do(?: not|n.t) (?:have|stock|carry|sell) any(?:thing| results| products| items)|"
    r"\b(?:no|0) \w+ (?:were |was )?(?:found|match)|\bno matching|(?:not|n.t) (?:find|match|return) any|"
    r"\bwe (?:could ?not|couldn.t|(?:are|were) unable to) find|"
    r"\bno \w+ that match|search again what you|"
    r"\b(?:keine|0) (?:\w+ )?(?:treffer|(?:such)?ergebnis|\w+ gefunden)|nichts gefunden|"
    r"sin resultados|no se (?:han )?encontr|nessun risultato|"
    r"nenhum resultado|geen (?:resultaten|producten)|brak wyników|не найдено|ничего не наш|"
    r"[没沒]有?(?:找到|搜到|搜索到|相[关關]|符合)|未(?:找|搜索)到|找不到|[无無](?:相[关關]|搜索[结結]果)|"
    r"見つかりません|該当する.{0,6}(?:ありません|ございません)|결과가 없"
)
