"""Pages of many records: which group is chosen, how it is aligned, and the pack `any`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import suchlike
from tests.shops import page

JOBS = [("Night baker", "Leeds"), ("Bus driver", "York"), ("Head gardener", "Bath"), ("Piano tuner", "Hull")]
MENU = "".join(f"<li><a href=/d/{n}>Department {n}</a> <span>({n})</span>" for n in range(30))


def rows(body, pack="any", *names, **options):
    found = suchlike.extract(html=page(body, **options), html_url="https://a.example/", pack=pack).records
    return [tuple(one.fields[name] for name in names) if names else one.fields for one in found]


def jobs(card='<div><h3><a href="/{0}">{0}</a></h3><p class="town">{1}</p></div>'):
    return "".join(card.format(*job) for job in JOBS)


def test_a_long_menu_is_not_the_records():
    assert rows(f"<ul>{MENU}</ul><div>{jobs()}</div>", "any", "title", "town") == JOBS


@pytest.mark.parametrize(
    "body",
    [
        "<div>" + jobs('<h3><a href="/{0}">{0}</a></h3><p class="town">{1}</p>') + "</div>",
        "<dl>" + jobs('<dt><a href="/{0}">{0}</a></dt><dd class="town">{1}</dd>') + "</dl>",
        f'<div style="display:none">{jobs()}</div><div>{jobs()}</div>',
        f"<div>{jobs()}{jobs()}</div>",
    ],
    ids=["siblings", "definitions", "hidden copy", "twice"],
)
def test_each_record_comes_whole_and_once(body):
    assert rows(body, "any", "title", "town") == JOBS


@pytest.mark.parametrize("head", ["<tr><th>Job<th>Pay<th>Town", "<thead><tr><td>Job<td>Pay<td>Town<tbody>"])
def test_a_table_is_named_by_its_headings(head):
    body = "".join(f"<tr><td>{job}<td>{n or ''}<td>{town}" for n, (job, town) in enumerate(JOBS))
    assert rows(f"<ul>{MENU}</ul><table>{head}{body}</table>", "any", "Job", "Pay", "Town") == [
        (job, str(n) if n else None, town) for n, (job, town) in enumerate(JOBS)
    ]


def test_labels_name_columns_and_stressed_words_stay_in_their_text():
    card = '<li><img src="/{1}.png"><a href="/{1}">{0}</a><p><b>Town:</b> {1}<p>Good <b>work</b> in {1}'
    assert rows(f"<ul>{jobs(card)}</ul>")[0] == {
        "title": "Night baker",
        "Town": "Leeds",
        "text 1": "Good work in Leeds",
        "link": "https://a.example/Leeds",
        "image": "https://a.example/Leeds.png",
    }


@given(st.lists(st.sets(st.sampled_from(["town", "wage", "hours"]), min_size=2), min_size=4, max_size=8))
def test_a_missing_part_shifts_nothing(parts):
    wanted = [
        {"title": f"Job number {n}"} | {name: f"{name} of job {n}" for name in sorted(own)}
        for n, own in enumerate(parts)
    ]
    cards = (
        f'<li class="result"><h3><a href="/{n}">{one["title"]}</a></h3>'
        + "".join(f'<p class="{name}">{one[name]}</p>' for name in list(one)[1:])
        for n, one in enumerate(wanted)
    )
    found = rows(f"<ul>{''.join(cards)}</ul>")
    assert [{k: v for k, v in one.items() if v and k != "link"} for one in found] == wanted


@pytest.mark.parametrize("instead", ["", "<span>Gratis</span>", '<span class="soon">Bald lieferbar</span>'])
def test_a_card_without_a_price_is_a_record(instead):
    prices = ["<span>12,00 €</span>", instead, "<span>8,50 €</span>", "<span>3,00 €</span>"]
    cards = (f'<li><a href="/{n}"><h3>Lampe Nr {n}</h3></a>{one}' for n, one in enumerate(prices))
    assert rows(f"<ul>{''.join(cards)}</ul>", "product", "title", "current_price", language="de") == [
        (f"Lampe Nr {n}", price) for n, price in enumerate(["12.00", None, "8.50", "3.00"])
    ]


@pytest.mark.parametrize("parting", [" / ", " | ", " · "])
def test_a_parted_line_gives_author_publisher_date_and_price(parting):
    books = [
        ("The Salt Road", ["Ann Reed", "Heron Press", "March 2019", "$12.00"]),
        ("Winter Light", ["Ole Berg", "Tom Hale", "Northway", "2021-04", "$9.50"]),
        ("A Small Harbour", ["Mia Stone", "Gull Books", "2016", "$20.00"]),
    ]
    cards = "".join(f'<li><h3><a href="/{t}">{t}</a></h3><p>{parting.join(line)}' for t, line in books)
    assert rows(f"<ul>{cards}</ul>", "book", "author", "publisher", "publication_date", "current_price") == [
        (["Ann Reed"], "Heron Press", "2019-03", "12.00"),
        (["Ole Berg"], "Northway", "2021-04", "9.50"),
        (["Mia Stone"], "Gull Books", "2016", "20.00"),
    ]


def test_any_reads_no_page_of_one_record():
    with pytest.raises(suchlike.SuchlikeError, match="many records"):
        suchlike.extract(html=page(jobs()), pack="any", records="one")
