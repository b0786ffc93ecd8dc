from pydantic import BaseModel, HttpUrl


class NewFeed(BaseModel):
    url: HttpUrl


class Feed(BaseModel):
    id: int
    url: str
    last_error: str | None


class Item(BaseModel):
    """An article as a feed gives it."""

    guid: str
    title: str
    link: str
    body: str
    published: str | None


class Article(Item):
    id: int
    feed_id: int


class SyncResult(BaseModel):
    fetched: int
    added: int
