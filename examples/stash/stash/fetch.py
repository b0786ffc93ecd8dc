"""Fetches a feed and reads its items."""

from hashlib import sha256
from xml.etree.ElementTree import Element, ParseError, fromstring

import httpx

from stash.dates import normalise_date
from stash.models import Item

ATOM = "{http://www.w3.org/2005/Atom}"
CONTENT = "{http://purl.org/rss/1.0/modules/content/}"


class FetchError(Exception):
    """The site did not give a feed that can be read."""


def fetch_feed(client: httpx.Client, url: str) -> list[Item]:
    try:
        response = client.get(url, follow_redirects=True, timeout=20)
    except httpx.HTTPError as error:
        raise FetchError(f"no response: {error!r}") from error
    if not response.is_success:
        raise FetchError(f"HTTP {response.status_code}")
    return parse_feed(response.content)


def parse_feed(xml: bytes) -> list[Item]:
    """Takes bytes, so that the XML declaration decides the encoding."""
    try:
        root = fromstring(xml.lstrip())
    except (ParseError, LookupError, ValueError) as error:  # The last two are encodings that the parser lacks.
        raise FetchError(f"malformed XML: {error}") from error
    if root.tag == "rss":
        return [_rss_item(item) for item in root.iterfind("channel/item")]
    if root.tag == f"{ATOM}feed":
        return [_atom_item(entry) for entry in root.iterfind(f"{ATOM}entry")]
    raise FetchError(f"not RSS or Atom: the root element is {root.tag}")


def _rss_item(item: Element) -> Item:
    return _item(
        guid=_text(item, "guid"),
        title=_text(item, "title"),
        link=_text(item, "link"),
        body=_text(item, f"{CONTENT}encoded") or _text(item, "description"),
        date=_text(item, "pubDate"),
    )


def _atom_item(entry: Element) -> Item:
    links = (link for link in entry.iterfind(f"{ATOM}link") if link.get("rel", "alternate") == "alternate")
    return _item(
        guid=_text(entry, f"{ATOM}id"),
        title=_text(entry, f"{ATOM}title"),
        link=next((link.get("href", "") for link in links), ""),
        body=_text(entry, f"{ATOM}content") or _text(entry, f"{ATOM}summary"),
        date=_text(entry, f"{ATOM}published") or _text(entry, f"{ATOM}updated"),
    )


def _item(guid: str, title: str, link: str, body: str, date: str) -> Item:
    guid = guid or link or sha256(f"{title}\n{body}".encode()).hexdigest()
    return Item(guid=guid, title=title, link=link, body=body, published=normalise_date(date))


def _text(parent: Element, tag: str) -> str:
    child = parent.find(tag)
    return "" if child is None else "".join(child.itertext()).strip()
