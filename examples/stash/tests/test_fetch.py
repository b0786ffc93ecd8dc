import httpx
import pytest

from stash.dates import normalise_date
from stash.fetch import FetchError, fetch_feed, parse_feed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tue, 05 Mar 2024 10:00:00 +0900", "2024-03-05T10:00:00+09:00"),
        ("Tue, 05 Mar 2024 10:00:00 EST", "2024-03-05T10:00:00-05:00"),
        ("2024-03-05T10:00:00.123Z", "2024-03-05T10:00:00+00:00"),
        (" 2024-03-05 ", "2024-03-05T00:00:00+00:00"),
        ("yesterday", None),
        ("", None),
    ],
)
def test_dates_become_iso_and_keep_their_offsets(text, expected):
    assert normalise_date(text) == expected


def test_an_atom_entry_takes_its_alternate_link():
    [item] = parse_feed(b"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><summary>Hello</summary>
        <link rel="replies" href="https://blog.example/comments"/><link href="https://blog.example/a"/>
        <updated>2024-03-05T10:00:00+01:00</updated></entry></feed>""")
    assert (item.link, item.body, item.published) == ("https://blog.example/a", "Hello", "2024-03-05T10:00:00+01:00")


def test_the_xml_declaration_decides_the_encoding():
    xml = '<?xml version="1.0" encoding="iso-8859-1"?><rss><channel><item><title>Café</title></item></channel></rss>'
    assert parse_feed(xml.encode("latin-1"))[0].title == "Café"


def test_an_item_without_a_guid_is_known_by_its_link_or_its_text():
    items = "<item><link>https://blog.example/a</link></item>" + "".join(
        f"<item><title>{title}</title></item>" for title in "xyx"
    )
    linked, x, y, x_again = (item.guid for item in parse_feed(f"<rss><channel>{items}</channel></rss>".encode()))
    assert linked == "https://blog.example/a"
    assert x == x_again != y


@pytest.mark.parametrize(
    ("page", "reason"), [(None, "HTTP 404"), ("<html/>", "not RSS or Atom"), ("<rss>Q & A</rss>", "malformed XML")]
)
def test_a_page_that_is_no_feed_says_why(site, client, page, reason):
    site["/feed"] = page
    with pytest.raises(FetchError, match=reason):
        fetch_feed(client, "https://blog.example/feed")


def test_a_timeout_is_a_fetch_error():
    def hang(request):
        raise httpx.ReadTimeout("too slow")

    with pytest.raises(FetchError, match="too slow"):
        fetch_feed(httpx.Client(transport=httpx.MockTransport(hang)), "https://blog.example/feed")
