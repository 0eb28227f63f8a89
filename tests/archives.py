"""WARC and ZIM files of the tests' own pages, and a route that serves a file in ranges."""

import gzip
import re

from libzim.writer import Creator, Hint, Item, StringProvider

from tests.servers import Reply


def warc_record(url, page, status="200 OK", day=1):
    block = f"HTTP/1.1 {status}\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{page}".encode()
    head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n"
    head += f"WARC-Date: 2024-01-{day:02}T00:00:00Z\r\nContent-Length: {len(block)}\r\n\r\n"
    return head.encode() + block + b"\r\n\r\n"


def members(pages, day=1):
    """One gzip member for each page, as crawlers write them."""
    return [gzip.compress(warc_record(url, page, day=day), mtime=0) for url, page in pages.items()]


def warc(pages, day=1):
    return b"".join(members(pages, day))


class _Entry(Item):
    def __init__(self, path, content):
        super().__init__()
        self.path, self.content = path, content

    def get_path(self):
        return self.path

    get_title = get_path

    def get_mimetype(self):
        return "text/css" if self.path.endswith(".css") else "text/html"

    def get_contentprovider(self):
        return StringProvider(self.content)

    def get_hints(self):
        return {Hint.FRONT_ARTICLE: True}


def write_zim(path, pages, **metadata):
    with Creator(path).config_nbworkers(1) as creator:
        for name, content in pages.items():
            creator.add_item(_Entry(name, content))
        creator.add_redirection("Alias", "Alias", next(iter(pages)), {})
        for name, value in metadata.items():
            creator.add_metadata(name, value)
    return path


def in_ranges(content):
    def answer(visit):
        start, last = map(int, re.findall(r"\d+", visit.headers["range"]))
        part = content[start : last + 1]
        headers = {"Content-Range": f"bytes {start}-{start + len(part) - 1}/{len(content)}"}
        return Reply(part, 206 if part else 416, headers, "application/octet-stream")

    return answer
