import pytest

from stash.cli import main


@pytest.mark.parametrize(
    ("kind", "row"),
    [
        ("undated", "3  feed 1  No date or body"),
        ("unlinked", "2  feed 1  Later, no link"),
        ("blank", "3  feed 1  No date or body"),
    ],
)
def test_a_backlog_lists_the_articles_that_lack_something(client, capsys, kind, row):
    main(["add", "https://blog.example/feed"])
    assert main(["resync", "1"], client) == 0
    main(["backlog", kind])
    assert capsys.readouterr().out.splitlines() == ["1", "3 fetched, 3 new", row, f"1 {kind}"]


def test_a_failed_resync_exits_1_and_shows_in_the_list_of_feeds(client, capsys):
    main(["add", "https://blog.example/gone"])
    assert main(["resync", "1"], client) == 1
    main(["feeds"])
    assert "1  https://blog.example/gone  HTTP 404" in capsys.readouterr().out


def test_an_unknown_feed_exits_2(client, capsys):
    assert main(["resync", "9"], client) == 2
    assert "There is no feed 9" in capsys.readouterr().err
