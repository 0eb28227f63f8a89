import gzip

from hypothesis import given
from hypothesis import strategies as st

from suchlike.engine.collect.warc_records import DAMAGED, split_records
from tests.archives import warc_record

PAGES = st.lists(
    st.sampled_from(["", "<p>Mars", "\r\n\r\nWARC/1.0\r\n", "火星" * 900]), min_size=1, max_size=6
)


def split(content, size):
    return list(split_records(content[at : at + size] for at in range(0, len(content), size)))


def records_of(pages):
    return [warc_record(f"http://a.example/{number}", page) for number, page in enumerate(pages)]


@given(PAGES, st.sampled_from(["plain", "each", "whole"]), st.integers(3, 5000))
def test_records_come_whole_however_they_are_packed_and_cut_into_blocks(pages, packing, size):
    records = records_of(pages)
    content = b"".join(map(gzip.compress, records) if packing == "each" else records)
    assert split(gzip.compress(content) if packing == "whole" else content, size) == [
        one[:-4] for one in records
    ]


@given(PAGES, st.data())
def test_a_damaged_member_costs_only_its_own_record(pages, data):
    records = records_of(pages)
    packed = [bytearray(gzip.compress(record, mtime=0)) for record in records]
    hit = data.draw(st.integers(0, len(records) - 1))
    packed[hit][data.draw(st.integers(12, len(packed[hit]) - 12))] ^= 0xFF
    wanted = [DAMAGED if number == hit else record[:-4] for number, record in enumerate(records)]
    assert split(b"".join(packed), data.draw(st.integers(3, 5000))) == wanted
