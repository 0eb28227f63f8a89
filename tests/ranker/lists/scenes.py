"""Small webs of lists, each with the answer that a user would expect."""

from dataclasses import replace
from itertools import accumulate, pairwise

from extractor.lists.findings import PageFindings
from extractor.lists.mined import Heading, MinedList
from ranker.lists.found_lists import FoundLists
from tests.mined import anchors

STATES = [
    "Ohio",
    "Texas",
    "Utah",
    "Iowa",
    "Maine",
    "Idaho",
    "Nevada",
    "Oregon",
    "Kansas",
    "Alaska",
    "Hawaii",
    "Georgia",
]
COUNTRIES = [
    "France",
    "Spain",
    "Georgia",
    "Italy",
    "Poland",
    "Norway",
    "Greece",
    "Turkey",
    "Canada",
    "Brazil",
]
FRUIT = ["Apple", "Pear", "Plum", "Mango", "Lemon", "Peach", "Grape", "Melon"]
LAPTOPS = ["Lenovo", "Asus", "Samsung", "Dell", "Acer", "Razer", "Toshiba", "Fujitsu"]
PHONES = ["Lenovo", "Asus", "Samsung", "Oppo", "Vivo", "Nokia", "Meizu", "Realme"]
MENU = ["Home", "About", "Contact", "Jobs", "Press", "Terms", "Privacy", "Login"]
CHAIN = [f"{start}{end}" for start in ("Ba", "Ko", "Mi", "Tu") for end in ("lan", "rek", "sor", "vit", "mun")]


def sites(*lists):
    return [(f"site{number}.example", [names]) for number, names in enumerate(lists)]


def in_boxes(names):
    """A tuple is several boxes of like markup, which are mined as one list. A dict has their headings."""
    if isinstance(names, dict):
        mined, edges = (
            in_boxes(tuple(names.values())),
            pairwise(accumulate(map(len, names.values()), initial=0)),
        )
        return replace(
            mined, headings=[Heading(*edge, text) for edge, text in zip(edges, names, strict=True)]
        )
    if not isinstance(names, tuple):
        return MinedList("tags", names)
    depths = "".join("1" + "2" * (len(box) - 1) for box in names)
    return MinedList("tags", [name for box in names for name in box], depths=depths)


def mined_pages(pages):
    return (
        PageFindings(
            f"http://{site}/{number}" if site else f"saved/{number}",
            site,
            list(map(in_boxes, lists)),
        )
        for number, (site, lists) in enumerate(pages)
    )


def evidence(pages, seeds, negatives=(), corrections=None, trusted=()):
    """As after the last round, when any seed, or any names of the seeds' lists, find a list."""
    texts = (in_boxes(names).texts for _, lists in pages for names in lists)
    trusted = [*trusted] + [name for names in texts if set(names) & set(seeds) for name in names]
    return FoundLists(mined_pages(pages), anchors(seeds, trusted, seeds), negatives, corrections)


# Each has its pages, its seeds, the names ruled out, and the names to accept.
SCENES = {
    "one list": (sites(STATES), ["Ohio", "Utah"], [], STATES),
    "one seed": (sites(STATES, STATES[:8], STATES[::-1]), ["Ohio"], [], STATES),
    "a few more on one site": (sites(STATES[:9], STATES[:9], STATES), ["Ohio", "Utah"], [], STATES),
    "a section of another kind": (sites({"Countries": COUNTRIES, "Fruits": FRUIT}), FRUIT[:2], [], FRUIT),
    "seeds in two sections": (
        sites({"North": STATES[:6], "South": STATES[6:]}),
        ["Ohio", "Kansas"],
        [],
        STATES,
    ),
    "a wrong seed": (sites(STATES, STATES, FRUIT, FRUIT, FRUIT), ["Ohio", "Utah", "Pear"], [], STATES),
    "an ambiguous seed": (sites(STATES, STATES, *[COUNTRIES] * 4), ["Georgia", "Ohio", "Utah"], [], STATES),
    "a sibling": (sites(LAPTOPS, LAPTOPS, PHONES, PHONES), ["Lenovo", "Dell", "Acer"], [], LAPTOPS),
    "ruled out": (sites(LAPTOPS, LAPTOPS, *[PHONES] * 3), ["Lenovo", "Asus"], ["Oppo"], LAPTOPS),
    "a stray ruled out": (sites([*STATES, "Guam"], STATES[:8], STATES), ["Ohio", "Utah"], ["Guam"], STATES),
    "a menu beside the list": (
        [(site, [(STATES, MENU)]) for site, _ in sites(0, 1)] + [("third.example", [STATES])] * 2,
        ["Ohio", "Utah"],
        [],
        STATES,
    ),
    "many pages of one site": (
        sites(STATES, STATES, STATES) + [(f"{n}.spam.com", [STATES[:3] + MENU]) for n in range(30)],
        ["Ohio", "Utah", "Maine"],
        [],
        STATES,
    ),
    "a commoner kind": (
        sites(sorted(CHAIN[:8] + STATES[:7]), *(STATES[n % 2 :] for n in range(6))),
        CHAIN[:2],
        [],
        CHAIN[:8] + STATES[:7],
    ),
    "two senses": (sites(LAPTOPS, LAPTOPS, *[PHONES] * 3), ["Lenovo", "Asus"], [], PHONES),
    "fillers": (sites(["All", *STATES, "Other"], ["All", *STATES, "Other"]), ["Ohio", "Utah"], [], STATES),
    "lists without a seed": (
        sites(CHAIN[:10], CHAIN[4:13], CHAIN[3:13]),
        CHAIN[:2],
        [],
        CHAIN[:13],
    ),
    "one list without a seed": (sites(CHAIN[:10], CHAIN[3:13]), CHAIN[:2], [], CHAIN[:13]),
    "many seeds": (sites(CHAIN[:15], CHAIN[5:], CHAIN[:1] + MENU), CHAIN[:13], [], CHAIN),
}
