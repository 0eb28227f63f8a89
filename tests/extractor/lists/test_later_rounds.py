"""Which pages a later round parses."""

from extractor.lists.screening import Screen
from tests.mined import anchors

TRUSTED = ["Ruby", "Rust", "Dart", "Haskell"]


def listing(*names):
    return "<ul>" + "".join(f"<li>{name}</li>" for name in names) + "</ul>"


def test_a_page_needs_several_trusted_names_or_a_seed_that_stood_alone():
    screen = Screen(anchors(["Python", "Java", "Lua"], TRUSTED, ["Lua"]))
    assert screen.passes(listing("Ruby", "Rust", "Haskell", "Nim"))
    assert screen.passes(listing("Lua", "Nim"))
    assert not screen.passes(listing("Ruby", "Java", "Nim"))


def test_keys_of_objects_and_running_text_are_no_entries():
    screen = Screen(anchors(["Python"], TRUSTED))
    assert screen.passes("<p>Ruby, Rust and Dart</p>")
    assert screen.passes('<script>["Ruby","Rust","Dart"]</script>')
    assert not screen.passes('<script>{"ruby":1,"rust":2,"dart":3}</script>')
    assert not screen.passes("<p>Ruby slippers rust in the dart room</p>")


def test_tags_and_addresses_are_no_entries_and_a_longer_seed_is_not_the_shorter():
    assert not Screen(anchors(["Python"], TRUSTED)).passes(
        f'<a href="/{"x" * 200}/ruby/rust/dart/">a</a></ruby>'
    )
    screen = Screen(anchors(["Java", "JavaScript", "Lua"]))
    assert not screen.passes(listing("JavaScript", "Nim"))
    assert screen.passes(listing("JavaScript", "Java"))
