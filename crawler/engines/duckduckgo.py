"""DuckDuckGo's pages for browsers without JavaScript, in the html and lite layouts."""

from crawler.engines.base import CAPTCHA, Engine
from crawler.engines.exchange import Call, Cursor, Reply, ResultPage
from crawler.engines.links import is_bing_ad, is_on, parameters, split
from crawler.engines.markup import parsed
from crawler.items import Search

MAX_QUERY_LENGTH = 499
HITS = ".web-result:not(.result--ad) a.result__a, tr:not(.result-sponsored) > td > a.result-link"
# From page 2 on, a Previous form with the same fields comes first.
NEXT_FIELDS = "(//input[@type='submit'][starts-with(@value, 'Next')])[1]/ancestor::form[1]//input[@name]"


class DuckDuckGo(Engine):
    name = "duckduckgo"
    default_url = "https://html.duckduckgo.com"
    domain = "duckduckgo.com"
    public_delay = 3.0
    scraped = True
    # It answers an empty search with 303.
    follows_redirects = False

    def call(self, search: Search, cursor: Cursor) -> Call:
        # The region is "anywhere" for every language, because the Chinese regions have no second page.
        form = cursor or {"q": search.query[:MAX_QUERY_LENGTH], "b": "", "kl": "wt-wt"}
        layout = "lite" if is_on(self.base_url, "lite.duckduckgo.com") else "html"
        return Call(f"{self.base_url}/{layout}/", form, self._headers_in(search.language))

    def _refusal(self, reply: Reply) -> ResultPage | None:
        if reply.status == 202 or parsed(reply.text).css("form#challenge-form"):
            return CAPTCHA
        return ResultPage("empty") if reply.status == 303 else None

    def _parse(self, reply: Reply, search: Search, cursor: Cursor) -> ResultPage:
        page = parsed(reply.text)
        targets = (_unwrap(link) for link in page.css(HITS).xpath("@href").getall())
        fields = page.xpath(NEXT_FIELDS).css("[type=hidden]")
        return self._page(
            (url for url in targets if not _is_ad(url)),
            {field.attrib["name"]: field.attrib.get("value", "") for field in fields} or None,
            says_empty=bool(page.css(".no-results, .result--no-result")),
        )


def _unwrap(link: str) -> str:
    """The target of //duckduckgo.com/l/?uddg=https%3A%2F%2Fexample.org%2F&rut=..."""
    return parameters(link).get("uddg", link) if split(link).path == "/l/" else link


def _is_ad(url: str) -> bool:
    return is_bing_ad(url) or (is_on(url, "duckduckgo.com") and split(url).path == "/y.js")
