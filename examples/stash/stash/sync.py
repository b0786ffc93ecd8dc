import sqlite3

import httpx

from stash import db
from stash.fetch import FetchError, fetch_feed
from stash.models import Feed, SyncResult


def sync_feed(connection: sqlite3.Connection, client: httpx.Client, feed: Feed) -> SyncResult:
    """Fetches a feed and saves its articles. A FetchError is recorded on the feed, then raised."""
    try:
        items = fetch_feed(client, feed.url)
    except FetchError as error:
        db.set_error(connection, feed.id, str(error))
        raise
    added = db.save_articles(connection, feed.id, items)
    db.set_error(connection, feed.id, None)
    return SyncResult(fetched=len(items), added=added)
