"""The command line. Exit 1 is a feed that could not be fetched, and 2 is bad usage."""

import argparse
import sqlite3
import sys
from contextlib import closing

import httpx

from stash import db
from stash.fetch import FetchError
from stash.models import NewFeed
from stash.sync import sync_feed


def feed_url(text: str) -> str:
    return str(NewFeed(url=text).url)


def main(argv: list[str] | None = None, client: httpx.Client | None = None) -> int:
    parser = argparse.ArgumentParser(prog="stash")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("add", help="follow a feed").add_argument("url", type=feed_url)
    commands.add_parser("feeds", help="list the feeds and their last errors")
    commands.add_parser("resync", help="fetch one feed").add_argument("feed_id", type=int)
    commands.add_parser("backlog", help="list articles that lack something").add_argument("kind", choices=db.BACKLOGS)
    args = parser.parse_args(argv)

    with closing(db.connect()) as connection:
        match args.command:
            case "add":
                print(db.add_feed(connection, args.url).id)
            case "feeds":
                for feed in db.list_feeds(connection):
                    print(f"{feed.id}  {feed.url}  {feed.last_error or 'no error'}")
            case "backlog":
                articles = db.list_articles(connection, args.kind)
                for article in articles:
                    print(f"{article.id}  feed {article.feed_id}  {article.title}")
                print(f"{len(articles)} {args.kind}")
            case "resync":
                return resync(connection, client or httpx.Client(), args.feed_id)
    return 0


def resync(connection: sqlite3.Connection, client: httpx.Client, feed_id: int) -> int:
    feed = db.find_feed(connection, feed_id)
    if feed is None:
        print(f"There is no feed {feed_id}. `python -m stash feeds` lists them.", file=sys.stderr)
        return 2
    try:
        result = sync_feed(connection, client, feed)
    except FetchError as error:
        print(f"{feed.url}: {error}", file=sys.stderr)
        return 1
    print(f"{result.fetched} fetched, {result.added} new")
    return 0
