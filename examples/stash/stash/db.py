"""All of the SQL."""

import os
import sqlite3

from stash.models import Article, Feed, Item

SCHEMA = """
CREATE TABLE IF NOT EXISTS feeds (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    last_error TEXT
);
CREATE TABLE IF NOT EXISTS articles (
    id INTEGER PRIMARY KEY,
    feed_id INTEGER NOT NULL REFERENCES feeds,
    guid TEXT NOT NULL,
    title TEXT NOT NULL,
    link TEXT NOT NULL,
    body TEXT NOT NULL,
    published TEXT,
    UNIQUE (feed_id, guid)
);
"""

BACKLOGS = {"undated": "published IS NULL", "unlinked": "link = ''", "blank": "body = ''"}


def connect() -> sqlite3.Connection:
    # FastAPI may open a request's connection on one thread and use it on another.
    connection = sqlite3.connect(os.environ.get("STASH_DB", "stash.db"), check_same_thread=False)
    connection.row_factory = sqlite3.Row
    connection.executescript(f"PRAGMA foreign_keys = ON; {SCHEMA}")
    return connection


def add_feed(connection: sqlite3.Connection, url: str) -> Feed:
    with connection:
        connection.execute("INSERT OR IGNORE INTO feeds (url) VALUES (?)", (url,))
    return Feed(**connection.execute("SELECT * FROM feeds WHERE url = ?", (url,)).fetchone())


def list_feeds(connection: sqlite3.Connection) -> list[Feed]:
    return [Feed(**row) for row in connection.execute("SELECT * FROM feeds ORDER BY id")]


def find_feed(connection: sqlite3.Connection, feed_id: int) -> Feed | None:
    return next((feed for feed in list_feeds(connection) if feed.id == feed_id), None)


def set_error(connection: sqlite3.Connection, feed_id: int, error: str | None) -> None:
    with connection:
        connection.execute("UPDATE feeds SET last_error = ? WHERE id = ?", (error, feed_id))


def save_articles(connection: sqlite3.Connection, feed_id: int, items: list[Item]) -> int:
    """Adds new items, refreshes known ones, and says how many were new."""
    known = {row["guid"] for row in connection.execute("SELECT guid FROM articles WHERE feed_id = ?", (feed_id,))}
    with connection:
        connection.executemany(
            """INSERT INTO articles (feed_id, guid, title, link, body, published)
               VALUES (:feed_id, :guid, :title, :link, :body, :published)
               ON CONFLICT (feed_id, guid) DO UPDATE
               SET title = :title, link = :link, body = :body, published = :published""",
            [{"feed_id": feed_id, **item.model_dump()} for item in items],
        )
    return len({item.guid for item in items} - known)


def list_articles(connection: sqlite3.Connection, backlog: str | None = None) -> list[Article]:
    """Newest first. Dates keep their offsets, so they do not sort as text."""
    condition = BACKLOGS[backlog] if backlog else "TRUE"
    rows = connection.execute(f"SELECT * FROM articles WHERE {condition} ORDER BY datetime(published) DESC, id")
    return [Article(**row) for row in rows]
