import httpx
import pytest

RSS = """<rss version="2.0"><channel>
<item><guid>a</guid><title>Earlier</title><link>https://blog.example/a</link><description>A</description>
  <pubDate>Tue, 05 Mar 2024 10:00:00 +0900</pubDate></item>
<item><guid>b</guid><title>Later, no link</title><description>B</description>
  <pubDate>Tue, 05 Mar 2024 08:00:00 GMT</pubDate></item>
<item><title>No date or body</title><link>https://blog.example/c</link></item>
</channel></rss>"""


@pytest.fixture(autouse=True)
def database(tmp_path, monkeypatch):
    monkeypatch.setenv("STASH_DB", str(tmp_path / "stash.db"))


@pytest.fixture
def site():
    """What the mock site serves, by path."""
    return {"/feed": RSS}


@pytest.fixture
def client(site):
    def serve(request):
        page = site.get(request.url.path)
        return httpx.Response(200, text=page) if page else httpx.Response(404)

    with httpx.Client(transport=httpx.MockTransport(serve)) as mock:
        yield mock
