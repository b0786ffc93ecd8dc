import pytest
from fastapi.testclient import TestClient

from stash.app import app, get_client


@pytest.fixture
def api(client, monkeypatch):
    """The API after one sync of the mock site."""
    monkeypatch.setitem(app.dependency_overrides, get_client, lambda: client)
    api = TestClient(app)
    api.post("/feeds", json={"url": "https://blog.example/feed"})
    assert api.post("/feeds/1/sync").json() == {"fetched": 3, "added": 3}
    return api


def test_articles_are_newest_first_across_offsets(api):
    dates = [article["published"] for article in api.get("/articles").json()]
    assert dates == ["2024-03-05T08:00:00+00:00", "2024-03-05T10:00:00+09:00", None]


def test_a_resync_repairs_rows_and_saves_nothing_twice(api, site):
    before = api.get("/articles").json()
    site["/feed"] = site["/feed"].replace("<guid>b</guid>", "<guid>b</guid><link>https://blog.example/b</link>")
    assert api.post("/feeds/1/sync").json() == {"fetched": 3, "added": 0}
    assert api.get("/articles").json() == [{**before[0], "link": "https://blog.example/b"}, *before[1:]]


def test_a_failed_sync_is_recorded_until_the_next_good_one_and_keeps_the_articles(api, site):
    feed = site.pop("/feed")
    assert api.post("/feeds/1/sync").status_code == 502
    assert api.get("/feeds").json()[0]["last_error"] == "HTTP 404"
    assert len(api.get("/articles").json()) == 3
    site["/feed"] = feed
    api.post("/feeds/1/sync")
    assert api.get("/feeds").json()[0]["last_error"] is None


def test_a_feed_is_added_once_and_bad_requests_are_refused(api):
    assert api.post("/feeds", json={"url": "https://blog.example/feed"}).json()["id"] == 1
    assert api.post("/feeds", json={"url": "not a url"}).status_code == 422
    assert api.post("/feeds/9/sync").status_code == 404
