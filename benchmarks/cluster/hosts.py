"""Loopback hosts with made-up pages, in a process of their own that notes when each request arrives."""

import asyncio
import json
import random
import subprocess
import sys
import time
from collections import defaultdict
from functools import cache
from pathlib import Path

NAMES = [f"Maker {first}{second}" for first in "ABCDEFGHIJ" for second in "klmnopqrst"]
SEEDS = NAMES[:2]
ADDRESSES = [f"127.2.0.{number}" for number in range(1, 251)]
# Its robots.txt asks for ten seconds between requests.
SLOW = "127.2.1.1"
# A page is about 2 KB with no stories, and 100 KB and 2,500 tags with this many.
STORIES = 280
# A prime, so that every host has every kind of page.
KINDS = 211


def page(number, stories):
    """One page in five lists the seeds."""
    chance = random.Random(number)
    words = [f"w{chance.getrandbits(24):x}" for _ in range(500)]
    names = SEEDS + chance.sample(NAMES[2:], 30) if number % 5 == 0 else words[:32]
    rows = "".join(f'<li><a href="/m/{name}">{name}</a> <em>{len(name)}</em></li>' for name in names)
    text = "".join(
        f'<div class="story"><h3><a href="/s/{word}">{word}</a></h3>'
        f"<p>{' '.join(chance.choices(words, k=34))}</p></div>"
        for word in words[:stories]
    )
    return f"<html><title>Page {number}</title><body><ul>{rows}</ul>{text}</body></html>".encode()


class Hosts:
    def __init__(self, latency=0.0, stories=0):
        words = [sys.executable, Path(__file__), str(latency), str(stories)]
        self._process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._port = int(self._process.stdout.readline())
        self._folders = 0

    def urls(self, count, addresses):
        """No call gives an earlier one's, so no run can reuse another's pages."""
        self._folders += 1
        return [
            f"http://{addresses[n % len(addresses)]}:{self._port}/{self._folders}/{n}" for n in range(count)
        ]

    def arrivals(self):
        """The times of each host's requests since the last call."""
        print(file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()


async def serve(latency, stories):
    arrivals, body_of = defaultdict(list), cache(page)
    for number in range(KINDS):
        body_of(number, stories)

    async def talk(reader, writer):
        address = writer.get_extra_info("sockname")[0]
        try:
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split()[1]
                arrivals[address].append(time.time())
                if path == b"/robots.txt":
                    body = b"User-agent: *\nCrawl-delay: 10\n" * (address == SLOW)
                else:
                    body = body_of(int(path.rpartition(b"/")[2]) % KINDS, stories) + path
                await asyncio.sleep(latency)
                head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n" % len(body)
                writer.write(head + body)
                await writer.drain()
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    port = (await asyncio.start_server(talk, SLOW, 0)).sockets[0].getsockname()[1]
    await asyncio.start_server(talk, ADDRESSES, port)
    print(port, flush=True)
    while await asyncio.to_thread(sys.stdin.readline):
        print(json.dumps(arrivals), flush=True)
        arrivals.clear()


if __name__ == "__main__":
    asyncio.run(serve(float(sys.argv[1]), int(sys.argv[2])))
