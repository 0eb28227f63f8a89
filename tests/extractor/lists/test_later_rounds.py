"""Which pages a later round parses."""

from extractor.lists.anchors import Anchors

TRUSTED = ["Ruby", "Rust", "Dart", "Haskell"]


def listing(*names):
    return "<ul>" + "".join(f"<li>{name}</li>" for name in names) + "</ul>"


def test_a_page_that_was_tried_needs_a_new_name():
    anchors = Anchors(["Python"], TRUSTED, tried=3)
    assert anchors.may_be_in(listing("Ruby", "Rust", "Haskell", "Nim"))
    assert not anchors.may_be_in(listing("Ruby", "Rust", "Dart", "Nim"))


def test_keys_of_objects_and_running_text_are_no_entries():
    anchors = Anchors(["Python"], TRUSTED)
    assert anchors.may_be_in("<p>Ruby, Rust and Dart</p>")
    assert anchors.may_be_in('<script>["Ruby","Rust","Dart"]</script>')
    assert not anchors.may_be_in('<script>{"ruby":1,"rust":2,"dart":3}</script>')
    assert not anchors.may_be_in("<p>Ruby slippers rust in the dart room</p>")
