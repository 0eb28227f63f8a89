import pytest

from extractor.decoding import decode

SIMPLIFIED, TRADITIONAL = "<li>湖人<li>开拓者<li>金州勇士", "<li>湖人<li>拓荒者<li>金州勇士隊"
PAGES = [("gb2312", SIMPLIFIED), ("big5", TRADITIONAL), ("shift_jis", "<li>東京<li>さいたま市")]


@pytest.mark.parametrize(("label", "text"), PAGES)
@pytest.mark.parametrize("resaved", [False, True])
def test_a_page_reads_alike_as_served_and_as_saved_in_utf8_with_its_old_tag(label, text, resaved):
    page = f'<meta charset="{label}">{text}'
    assert decode(page.encode("utf-8" if resaved else label)) == page


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_cut_character_spoils_nothing_else(encoding):
    page = f'<meta charset="{encoding}">{SIMPLIFIED}'.encode(encoding)
    assert decode(page[:-1] + b" " + page).count("<li>湖人<li>开拓者<li>金州勇") == 2


def test_the_header_outranks_the_tag_and_a_byte_order_mark_outranks_both():
    page = '<meta charset="windows-1252"><li>Łódź'
    assert decode(page.encode("iso-8859-2"), "text/html; charset=iso-8859-2") == page
    for encoding in ("utf-8-sig", "utf-16"):
        assert decode(page.encode(encoding), "text/html; charset=gbk") == page


@pytest.mark.parametrize("label", ["nonsense", "iso-2022-kr", "x-user-defined", "utf-16", "hex"])
def test_an_odd_label_is_no_error(label):
    assert isinstance(decode(b"<p>\xff\xfe\x81", f"text/html; charset={label}"), str)
    assert decode(f'<meta charset="{label}">'.encode()).strip("\ufffd") in ("", f'<meta charset="{label}">')


def test_undeclared_utf8_with_one_accent():
    assert decode("<li>Citroën".encode()) == "<li>Citroën"
