import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractor.lists.anchors import keys_in
from extractor.lists.entries import names_in
from extractor.lists.mining import mine
from extractor.lists.parts import parts_of
from extractor.lists.screening import Screen
from extractor.names import keys_of
from extractor.page import Page
from extractor.tree import Tree
from tests.extractor.lists.test_published import FIGURE_1, FILMS
from tests.mined import anchors, attributes, parts

NAMES = ["Ford", "Fiat", "Opel", "Seat", "Audi", "Saab"]


SEEDS = ("Fiat", "Seat")


def lists(markup, seeds=SEEDS, only=None):
    return [part.names for part in parts(markup, seeds) if not only or only in part.found_by]


def details(markup, seeds=SEEDS):
    return attributes(markup, seeds)


def each(template, names=NAMES):
    return "".join(template.format(name=name, n=n) for n, name in enumerate(names, 1))


@pytest.mark.parametrize(
    ("source", "markup"),
    [
        ("tags", each("<li>{name}</li>")),
        ("path", each("<li><b>{name}</b></li><li><i>since {n}0s</i></li>")),
        ("table", f"<table><tr><th>No<th>Make{each('<tr><td>{n}<td>{name}')}</table>"),
        ("tags", f"<table><tr>{each('<td>{name}')}</table>"),
        ("class", each('<p class="make">{name}</p><p>since {n}</p>')),
        ("link", each('<a href="/make/{n}">{name}</a><a href="/news/{n}.html">story {n}</a>')),
        ("repeat", each("<li><p>{name}</p><p>cars {n}</p></li>").replace("Opel", "<b>Opel</b>")),
        ("repeat", each("<li><p>{name}</p><p>cars {n}</p></li>").replace("<p>cars 3</p>", "")),
        ("text", "<p>We sell: Ford, Fiat, Opel, Seat, Audi and Saab. Come by.</p>"),
        ("text", f"<p>{'、'.join(NAMES)}等品牌</p>"),
        ("text", "<pre>Ford   Fiat   Opel\nSeat   Audi   Saab</pre>"),
        ("json", f"<script>go({json.dumps({'makes': [{'name': name} for name in NAMES]})})</script>"),
    ],
)
def test_each_source_finds_its_kind_of_list(source, markup):
    assert NAMES in lists(markup, only=source)


@pytest.mark.parametrize(
    "entry", ["{n}. {name}", "{name} ({n}2)", "{name}[{n}]", "F {name}", "{name} {n},204", "{name}*"]
)
def test_clutter_is_taken_off(entry):
    assert NAMES in lists(each(f"<li>{entry}</li>"))


def test_names_that_look_like_clutter_survive():
    names = ["C++", "C#", "007", "Guinea-Bissau", "76人", "Congo (Kinshasa)", "Congo (Brazzaville)", "3M"]
    assert names_in(names) == names


@pytest.mark.parametrize(
    "names",
    [
        ["Apollo 7", "Apollo 8", "Apollo 11", "Apollo 12"],
        ["Boeing 737", "Airbus 320", "Fokker 100", "Embraer 190"],
        ["A+", "B+", "A-", "AB-"],
    ],
)
def test_the_seeds_show_what_belongs_to_a_name(names):
    assert lists(each("<li>{name}</li>", names), names[:2]) == [names]


def test_a_sentence_keeps_the_names_at_its_ends():
    sentence = "<p>Popular makers include Toyota, Ford, Kia, Fiat and Mercedes-Benz.</p>"
    assert ["Toyota", "Ford", "Kia", "Fiat", "Mercedes-Benz"] in lists(sentence, ["Toyota", "Ford"])
    assert lists("<p>法国、德国、日本、美国、刚果共和国</p>", ["法国", "日本"], "text") == [
        ["法国", "德国", "日本", "美国"]
    ]


def test_a_table_gives_its_numbers_as_attributes_under_both_headings():
    head = "<tr><th rowspan=2>Make<th colspan=2>Home<th colspan=2>Away<tr><th>W<th>L<th>W<th>L"
    markup = f"<table>{head}{each('<tr><td>{name}<td>1{n}<td>2{n}<td>3{n}<td>4{n}')}</table>"
    assert lists(markup) == [NAMES]
    assert details(markup)["Ford"] == {"Home W": "11", "Home L": "21", "Away W": "31", "Away L": "41"}


def test_a_headline_is_no_label():
    assert not details(each("<li><b>{name}</b><p>Shock at {name}: sales fall</p></li>"))


def test_a_seed_is_found_in_the_other_chinese_script():
    teams = ["湖人", "熱火", "馬刺", "騎士"]
    assert teams in lists(each("<li>{name}</li>", teams), ["热火", "马刺"])


def test_figure_1_gives_the_rating_link_and_image():
    said = details(FIGURE_1, ["观音山", "创战纪"])
    assert said["让子弹飞"] == {"评分": "9.6", "link": "0.htm", "image": "0.jpg"}
    assert {name: said[name]["评分"] for name in FILMS} == FILMS


def test_a_missing_cell_does_not_take_a_value_from_the_next_row():
    rows = each("<tr><td>{name}<td>19{n}0").replace("<td>1930", "")
    said = details(f"<table><tr><th>Make<th>Founded{rows}</table>")
    assert (said["Seat"], said.get("Opel")) == ({"Founded": "1940"}, None)


@given(
    st.text("abcXY湖人é1", min_size=2, max_size=6),
    st.sampled_from([str, str.upper, str.lower, lambda name: "".join(f"&#{ord(c)};" for c in name)]),
)
def test_the_quick_test_never_drops_a_page_that_lists_a_seed(seed, spell):
    assert Screen(anchors([seed])).passes(f"<li>{spell(seed)}</li>")


trees = st.recursive(st.just([]), lambda inner: st.lists(inner, max_size=4), max_leaves=15)


@given(trees)
def test_the_tree_arrays_agree_with_a_stack(shape):
    def written(children):
        return f"<div>{''.join(map(written, children))}<br></div>"

    page = Page(written(shape))
    tree, stack = Tree(page), []
    for position, tag in enumerate(page.tags):
        if tag.startswith("/"):
            assert tree.end[stack.pop()] == position
        elif tag != "br":
            assert tree.parent[position] == (stack[-1] if stack else 0)
            stack.append(position)
        assert not stack or tree.owner[position] == stack[-1]


@pytest.mark.parametrize(
    "written", ["Land <nobr>Rover</nobr>", "<b>L</b>and Rover", "Land Ro<wbr>ver", "Land Ro&shy;ver"]
)
@pytest.mark.parametrize("seeds", [("Fiat", "Seat"), ("Fiat", "Land Rover")])
def test_a_name_is_whole_across_inline_tags(written, seeds):
    assert lists(each("<li>{name}</li>", [*NAMES, written]), seeds) == [[*NAMES, "Land Rover"]]


def test_a_badge_is_no_part_of_a_name():
    assert NAMES in lists(each("<li>{name}</li>").replace("Opel", 'Opel <span class="badge">New</span>'))


def test_ruby_readings_are_no_part_of_a_name():
    names = ["東京", "大阪", "京都", "奈良"]
    items = ("".join(f"<ruby>{char}<rt>よみ</rt></ruby>" for char in name) for name in names)
    assert lists(each("<li>{name}</li>", items), names[:2]) == [names]


def test_the_last_name_of_a_run_may_be_longer():
    assert lists("<p>Fiat, Ford, Seat, Opel, Land Rover</p>") == [
        ["Fiat", "Ford", "Seat", "Opel", "Land Rover"]
    ]


def test_neighbouring_links_are_not_one_name():
    markup = "<p>Fiat, Ford, Seat, Kia, <a>Opel</a> <a>Audi</a>, Saab</p>"
    assert lists(markup, only="text") == [["Fiat", "Ford", "Seat", "Kia", "Opel"]]


def test_parts_of_addresses_are_no_names():
    slugs = ["Fiat", "Seat", "Land-Rover", "Alfa-Romeo", "Opel"]
    markup = each('<a href="/makes/{name}/all">more</a>', slugs) + each("<li>{name}</li>")
    assert lists(markup + f"<script>go({json.dumps([slug.lower() for slug in slugs])})</script>") == [NAMES]


def test_lists_that_are_built_like_a_seeds_are_kept():
    more = ["Kia", "Mini", "Tata", "Lada"]
    assert lists(f"<ul>{each('<li>{name}')}</ul><ul>{each('<li>{name}', more)}</ul>") == [NAMES + more, NAMES]


def test_a_label_is_throughout_its_list_and_a_news_article_is_no_link():
    markup = each('<li><a href="/2019/03/0{n}/story">{name}</a><p>Seats: {n}</p></li>')
    said = details(
        markup.replace("</p>", "</p><p>Report: sales fall</p>", 1).replace("2</p>", "2</p><p>Report: up</p>")
    )
    assert said["Ford"] == {"Seats": "1"}


@pytest.mark.parametrize(
    "markup",
    [
        '<script type="text/javascript">x = "javascript:" + y</script><a href="javascript:;">Go</a>',
        "<p>Please enable JavaScript to see this page.</p>",
        '<a href="/java/">More</a><a href="/javascript/">Yet more</a>',
    ],
)
def test_the_quick_test_drops_a_page_that_has_one_seed_at_most(markup):
    assert not Screen(anchors(["Java", "Python"])).passes(markup)


def test_unclosed_formatting_is_not_copied_into_every_paragraph():
    markup = each("<li>{name}</li>") + "".join(f'<p><font color="#{n:06}">line</p>' for n in range(1000))
    assert len(Page(markup).tags) < 20_000
    assert NAMES in lists(markup)


@pytest.mark.parametrize(
    ("head", "source", "site", "link"),
    [
        ('<base href="http://b.example/x/">', "saved/1.html", "", "http://b.example/x/Ford"),
        ('<link rel="canonical" href="http://b.example/y/1">', "saved/1.html", "", "http://b.example/y/Ford"),
        ("", "saved/b.example/z/1.html", "b.example", "https://b.example/z/Ford"),
        ("", "saved/1.html", "", "Ford"),
    ],
)
def test_a_saved_pages_links_are_absolute_if_it_says_its_address(head, source, site, link):
    said = attributes(head + each('<li><a href="{name}">{name}</a>'), ["Fiat"], source, site)
    assert said["Ford"]["link"] == link


def test_a_link_spells_out_a_seed():
    markup = each('<li><a href="/wiki/{name}_Motors">{name}</a></li>')
    assert lists(markup, ["Fiat Motors", "Seat"]) == [[name.replace("Fiat", "Fiat Motors") for name in NAMES]]


def test_a_box_is_split_at_its_labelled_rows():
    rows = {"Makers": NAMES, "Towns": ["Turin", "Wolfsburg", "Detroit", "Martorell"]}
    markup = "".join(
        f"<tr><th>{label}<td><ul>{each('<li>{name}', names)}</ul>" for label, names in rows.items()
    )
    found = parts(f"<table><tr><th colspan=2>The motor trade{markup}</table>", SEEDS)
    assert [(one.names, one.heading, len(one.divisions)) for one in found] == [
        (NAMES + rows["Towns"], "The motor trade", 2),
        (NAMES, "Makers | The motor trade", 0),
    ]


def test_a_heading_among_the_names_that_it_is_over_is_none():
    groups = {"Volume makers": NAMES, "Small makers": ["Lotus", "Morgan", "Noble", "Ariel"]}
    markup = "".join(
        f"<ul><li><b>{label}</b>{each('<li>{name}', names)}</ul>" for label, names in groups.items()
    )
    assert not {name for names in lists(markup) for name in names} & groups.keys()


def test_the_other_field_of_each_record_is_no_part_of_the_list():
    markup = each('<li><a href="/make/{n}">{name}</a> <a href="/town/{n}">Town of {name}ville</a></li>')
    assert lists(markup) == [NAMES]


def test_numbers_are_a_list_only_when_the_seeds_are():
    codes = ["200", "301", "404", "500"]
    markup = f"<table><tr><th>Code<th>Make{each('<tr><td>{name}<td>Make {n}x', codes)}</table>"
    assert codes not in [one.texts for one in mine(markup).lists]
    assert lists(markup, codes[:2]) == [codes]


def test_a_long_row_of_spans_is_no_prose():
    names = [f"Place{letter}{other}" for letter in "abcdef" for other in "uvwxyz"]
    assert names in lists(f"<div>{each('<span>{name}</span> ', names)}</div>", names[-2:])


@given(
    st.lists(
        st.text("abXY湖人é -'", min_size=2, max_size=9).filter(lambda name: len(keys_of([name])[0]) > 1),
        min_size=4,
        max_size=8,
    ),
    st.sampled_from(["{name}", "{n}. {name}", "{name} (since 19{n}0)", "{name}, Inc", "{name}[{n}]"]),
)
def test_the_index_has_the_keys_by_which_the_filter_finds_a_list(names, entry):
    for one in mine(each(f"<li>{entry}</li>", names)).lists:
        assert set(anchors(names).hits(one).values()) <= keys_in(one)


@given(
    st.lists(
        st.sampled_from(
            [
                "<li>",
                "<td>",
                "<tr>",
                "<table>",
                "<th>",
                "<b>",
                "</b>",
                "<a href=x>",
                "</a>",
                "<br>",
                "<h2>",
                "</h2>",
                "<p>",
                "<pre>",
                "<sup>",
                "<select><option>",
                "<img>",
                "Fiat",
                "Seat",
                "Key:",
                ", ",
                " ",
                "1",
                "湖人、",
            ]
        ),
        max_size=60,
    )
)
def test_any_markup_gives_lists_whose_sequences_agree(pieces):
    for one in mine("<p>" + "".join(pieces)).lists:
        sizes = {
            len(own) for own in (one.links, one.depths, one.tags, one.classes, *one.cells.values()) if own
        }
        assert sizes <= {len(one.texts)}
        assert all(0 <= start < stop <= len(one.texts) for start, stop, _ in one.headings)


@pytest.mark.parametrize("number", ["F.{n}.", "2.{n}.", "2.{n}", "10.3.{n}."])
def test_a_section_s_number_is_no_part_of_its_name(number):
    markup = "<ul>" + "".join(f"<li>{number.format(n=n)} {name}" for n, name in enumerate(NAMES, 8))
    assert lists(markup) == [NAMES]
    assert set(keys_of(NAMES)) <= keys_in(mine(markup).lists[0])


def test_words_around_the_seeds_are_taken_from_the_other_names_too():
    markup = "<ul>" + "".join(f'<li><a href="/{name}.html">Cars by {name}</a>' for name in NAMES)
    assert lists(markup) == [NAMES]


def test_a_trusted_name_does_not_bring_in_its_record_s_other_field():
    towns = ["Detroit", "Turin", "Mainz", "Madrid", "Munich", "Lund"]
    rows = (
        f'<li><a href="/make/{n}">{name}</a> <a href="/town/{n}">{town}</a>'
        for n, (name, town) in enumerate(zip(NAMES, towns, strict=True))
    )
    (mined,) = mine("<ul>" + "".join(rows)).lists
    assert [part.names for part in parts_of(mined, anchors(SEEDS, towns[:4]))] == [NAMES]


def test_an_item_heads_the_list_within_it():
    menu = {"Cars": NAMES, "Boats": ["Yawl", "Ketch", "Sloop", "Punt"]}
    markup = "".join(f"<li><a>{top}</a><ul>{each('<li>{name}', own)}</ul>" for top, own in menu.items())
    headings = {part.heading: part.names for part in parts(f"<h2>Contents</h2><ul>{markup}</ul>", SEEDS)}
    assert headings["Cars | Contents"] == NAMES


@pytest.mark.parametrize(("second", "wanted"), [("Make", [NAMES]), ("Dealer", [])])
def test_a_list_goes_on_only_into_a_table_that_is_headed_alike(second, wanted):
    row = "<tr><td><p><code>{name}</code></p>" + f"<div>{'It makes cars, and some vans. ' * 4}</div>" * 4
    tables = [
        f"<table><tr><th>{heading}{each(row, names)}</table>"
        for heading, names in (("Make", NAMES[:3]), (second, NAMES[3:]))
    ]
    assert lists("".join(tables)) == wanted


@pytest.mark.parametrize("corner", ["", "v t e"])
def test_boxes_are_not_headed_alike_for_a_corner_that_they_share(corner):
    row = "<tr><td><p><code>{name}</code></p>" + f"<div>{'It makes cars, and some vans. ' * 4}</div>" * 4
    boxes = {"Make": NAMES[:3], "Dealer": NAMES[3:]}
    tables = (f"<table><tr><th>{corner}<th>{title}{each(row, own)}</table>" for title, own in boxes.items())
    assert not lists("".join(tables))
    assert not lists("".join(f"<table><tr><th>{each(row, own)}</table>" for own in boxes.values()))


@pytest.mark.parametrize(
    ("item", "heading"),
    [
        ("Cars<ul><li>Kia<li>Lada</ul><ul>{}</ul>", "Cars"),
        ("Boats<ul><li>Yawl<li>Punt</ul>Cars<ul>{}</ul>", ""),
        ("<div>Boats<ul><li>Yawl<li>Punt</ul></div><ul>{}</ul>", ""),
        ("New<h3>Cars</h3><ul>{}</ul>", "Cars"),
        ("<b>Old</b><p>Sold out</p><h3>Cars</h3><ul>{}</ul>", "Cars"),
    ],
)
def test_an_item_s_other_lists_and_headings_are_no_part_of_a_heading(item, heading):
    found = parts(f"<ul><li>{item.format(each('<li>{name}'))}</ul>", SEEDS)
    assert {one.heading.partition(" | ")[0] for one in found if one.names == NAMES} <= {heading}
    assert any(set(NAMES) <= set(one.names) for one in found)


@pytest.mark.parametrize(
    "name", ["<exit>", "vector<int>", "exit [code(s)]", "Ctrl-[", '"Weird Al" Yankovic', "《晴天》伴奏"]
)
def test_a_name_keeps_both_signs_of_a_pair(name):
    assert names_in([name, f"• {name};"]) == [name, name]


def test_a_sign_whose_pair_was_cut_off_is_taken_off():
    assert names_in(["max(", "Ford (", "forall {", "Cars >", "《晴天》"]) == [
        "max",
        "Ford",
        "forall",
        "Cars",
        "晴天",
    ]
