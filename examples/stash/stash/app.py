"""The HTTP API."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from typing import Annotated

import httpx
from fastapi import Depends, FastAPI, HTTPException

from stash import db
from stash.fetch import FetchError
from stash.models import Article, Feed, NewFeed, SyncResult
from stash.sync import sync_feed

app = FastAPI(title="stash")


def get_connection() -> Iterator[sqlite3.Connection]:
    with closing(db.connect()) as connection:
        yield connection


def get_client() -> Iterator[httpx.Client]:
    with httpx.Client() as client:
        yield client


Connection = Annotated[sqlite3.Connection, Depends(get_connection)]
Client = Annotated[httpx.Client, Depends(get_client)]


@app.get("/feeds")
def list_feeds(connection: Connection) -> list[Feed]:
    return db.list_feeds(connection)


@app.post("/feeds", status_code=201)
def add_feed(feed: NewFeed, connection: Connection) -> Feed:
    return db.add_feed(connection, str(feed.url))


@app.post("/feeds/{feed_id}/sync")
def sync(feed_id: int, connection: Connection, client: Client) -> SyncResult:
    feed = db.find_feed(connection, feed_id)
    if feed is None:
        raise HTTPException(404, f"There is no feed {feed_id}.")
    try:
        return sync_feed(connection, client, feed)
    except FetchError as error:
        raise HTTPException(502, str(error)) from error


@app.get("/articles")
def list_articles(connection: Connection) -> list[Article]:
    return db.list_articles(connection)
