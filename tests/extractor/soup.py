"""Tag soup for Hypothesis, and the DOM that it gives, walked node by node."""

from hypothesis import strategies as st

from extractor.markup import parse

_PIECES = [
    *("<div>", "</div>", "<p>", "<b>", "</b>", "<li>", "<br>", "<table>", "<td>", "</table>", "<my-card>"),
    *('<a href="/x?a=1&amp;b=<2>">', "</a>", "<img alt='é \"q\"'>", '<span class="a b" id=c>', "<i <odd>"),
    *("<!-- <b> -->", "<script>if (a<b) c>d</script>", "<style>a>b{}</style>"),
    *("word", "书", " ", "\n  ", "&nbsp;", "&lt;", "&amp;lt;", "\u200b", "1 > 0"),
]
soups = st.lists(st.sampled_from(_PIECES), max_size=40).map("".join)


def walked(markup):
    """Each tag in order as [name, attributes, the text after it, the position of that text's element]."""
    tags = []

    def visit(node, parent):
        if node.is_text_node:
            tags[-1][2] += node.text_content
        elif node.is_element_node and node.tag not in ("script", "style"):
            position, is_void = len(tags), node.tag in ("br", "img")
            tags.append([node.tag, node.attributes, "", parent if is_void else position])
            for child in node.iter(include_text=True):
                visit(child, position)
            tags.extend([] if is_void else [[f"/{node.tag}", {}, "", parent]])

    visit(parse(markup).root, 0)
    return tags
