"""Pairs that look like synonyms and are not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypinyin import lazy_pinyin

from ranker.synonyms.mining import Mining
from ranker.synonyms.opposites import affirmed
from ranker.synonyms.reasons import reasons
from ranker.synonyms.shop import Click, Shop
from ranker.synonyms.sound import syllables
from ranker.synonyms.terms import pair_of, squeezed


def judged(titles, *pairs, clicks=()):
    """Whether each pair is accepted with no labels, and why."""
    mining = Mining(Shop(titles, (), clicks), asked=[pair_of(*pair) for pair in pairs])
    return list(zip(mining.train({}).scores(mining.features) > 0.5, reasons(mining), strict=False))


@pytest.mark.parametrize(
    ("denial", "other", "opposite"),
    [
        ("cordless drill", "corded drill", True),
        ("unscented", "scented", True),
        ("non-stick", "stick", True),
        ("strapless", "strapped", True),
        ("无糖可乐", "有糖可乐", True),
        ("不含税", "含税", True),
        ("cordless", "cordles", False),
        ("non-slip", "anti-slip", False),
        ("不粘锅", "不沾锅", False),
    ],
)
def test_an_affix_makes_opposites(denial, other, opposite):
    assert (squeezed(other) in affirmed(denial)) == opposite


def test_opposites_are_refused_however_alike_their_clicks():
    clicks = [Click(f"{word} lumber", "1", "", 5) for word in ("untreated", "treated")]
    [(accepted, reason)] = judged([], ("untreated", "treated"), clicks=clicks)
    assert not accepted and "opposites" in reason


def test_a_brand_goes_with_its_main_partner_and_not_with_a_competitor():
    titles = [f"{brand} 手机 {n}" for brand in ("星河(Galax)", "蓝鸟(Bluebird)") for n in range(6)]
    titles += [f"Galax/蓝鸟 手机壳 {n}" for n in range(2)]
    own, rival = judged(titles, ("galax", "星河"), ("galax", "蓝鸟"))
    assert own[0] and not rival[0] and "competitors" in rival[1]


def test_two_words_with_products_of_their_own_are_look_alikes_and_not_a_slip():
    titles = [f"{word} for the kitchen {n}" for word in ("blender", "bender") for n in range(8)]
    clicks = [Click(title.split()[0], title, title, 3) for title in titles]
    clicks.append(Click("blendr", titles[0], titles[0], 1))
    slip, words = judged(titles, ("blender", "blendr"), ("blender", "bender"), clicks=clicks)
    assert slip[0] and not words[0] and "look-alikes" in words[1]


@pytest.mark.parametrize(
    ("word", "other", "sold", "accepted"),
    [
        ("planter", "platter", 3, False),
        ("sweater", "heater", 0, False),
        ("sprinkler", "sprinler", 0, True),
        ("sprinkler", "sprinkeller", 0, True),
    ],
)
def test_shared_clicks_do_not_make_a_slip_of_another_word(word, other, sold, accepted):
    titles = [f"garden {word} {n}" for n in range(200)] + [f"{other} set {n}" for n in range(sold)]
    clicks = [Click(f"garden {typed}", titles[0], titles[0], 3) for typed in (word, other)]
    [(given, reason)] = judged(titles, (word, other), clicks=clicks)
    assert (given, "look-alikes" in reason) == (accepted, not accepted)


def test_models_and_goods_that_fill_one_slot_are_siblings():
    titles = [f"{use}收纳盒 家用 加厚 {n}" for use in ("厨房", "玩具") for n in range(8)]
    titles += ["filter for kx200/kx200b", "hose for kx200/kx200b"]
    for accepted, reason in judged(titles, ("厨房收纳盒", "玩具收纳盒"), ("kx200", "kx200b")):
        assert not accepted and "siblings" in reason


def test_a_name_with_a_further_word_is_an_accessory():
    [(accepted, reason)] = judged(["家用 跑步机/跑步机垫", "静音 跑步机"], ("跑步机", "跑步机垫"))
    assert not accepted and "accessory" in reason


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["银行", "行", "重庆", "重", "长", "音乐", "t ", "5"])).map("".join))
def test_words_sound_as_they_do_in_the_whole_term(term):
    assert syllables(term) == " ".join(lazy_pinyin(term)).split()
