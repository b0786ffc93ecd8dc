# The worked example's answers. In a copy of this folder: npx create-harness --answers harness.answers.yaml
version: 1
name: stash
description: A small FastAPI feed reader that keeps RSS and Atom articles in SQLite.

stack: { language: Python, packageManager: pip }
commands: { test: pytest -q, lint: ruff check . }

conventions:
  - Store through the standard library's sqlite3. No ORM.
  - Make every request with httpx, never requests or urllib.
  - Write tests with pytest.
  - Keep pydantic models in stash/models.py.
  - Normalise feed dates to ISO 8601 on the way in, and keep their offsets.

# These three are stand-ins. Put in models that `pi --list-models` shows you.
routing:
  strong: acme/big
  cheap: acme/small
  local: { model: ollama/tiny, contextCeiling: 16000, contextWindow: 32768 }

guard:
  noDelete: [stash.db]

plan:
  goal: Harden fetch_feed, so that one bad item or a slow site never costs a whole sync.
  steps:
    - Reproduce with a feed that has one bare & in a title, which today fails the whole feed.
    - Keep the items that can be read, and record the rest in feeds.last_error.
    - Retry once after a timeout.
    - Resync, and compare the undated, unlinked and blank views before and after.

tools:
  views:
    undated: python -m stash backlog undated
    unlinked: python -m stash backlog unlinked
    blank: python -m stash backlog blank
  actions:
    - name: resync_feed
      description: Fetch one feed again, add its new articles and refresh the ones already saved.
      parameters: { feed_id: integer }
      run: python -m stash resync {feed_id}

prompts:
  - name: triage-fetch
    description: Triage failed syncs
    body: |-
      Triage ${@:-every feed whose last sync failed}. `python -m stash feeds` shows each feed's last error.

      For each, read the raw response and say which it is: the site is down, the URL is not a feed, the XML is
      malformed, or stash/fetch.py misreads it. Propose the smallest fix, and change nothing until I agree.

skills:
  - name: add-feed-source
    description: Wire in a new feed. Use when asked to follow, import or subscribe to a site.
    steps:
      - Confirm that the site serves a feed. Look for a <link rel="alternate"> of an RSS or Atom type in its HTML.
      - Read the raw XML, and note which elements hold the id, link, date and body.
      - Try fetch_feed from stash/fetch.py on a sample. Extend it only if it misreads the sample, and add a test if you do.
      - Add the feed with `python -m stash add URL`, then sync it with resync_feed.
      - Check the rows. The undated, unlinked and blank views should show nothing from this feed.

theme: { accent: "#e0a458" }

verifier:
  claims:
    - The articles table has rows for each feed that was synced.
    - Each published value is a real timestamp, and not the text None.
    - No article's link is empty.
    - No article is saved twice.

chains:
  - name: resync
    description: Audit the import URLs, sync them for the first time, and verify the rows
    steps:
      - agent: worker
        prompt: "Audit these import URLs. Say which serve RSS or Atom, and why the others fail: $INPUT"
      - agent: worker
        prompt: "Add each working feed with `python -m stash add URL` and sync it. Report ids and counts. The audit: $INPUT"
      - agent: verifier
        prompt: "Verify the first sync of $ORIGINAL against stash.db. The report: $INPUT"

leads:
  - name: extraction
    owns: [stash/fetch.py, stash/dates.py]
    lessons:
      - parse_feed takes bytes, not text, so that the XML declaration decides the encoding.
      - normalise_date keeps a date's offset, takes one without an offset as UTC, and gives None for one it cannot read.
      - An Atom entry can have several links. The article's is the one whose rel is alternate or absent.
      - An item with no guid is known by its link, and one with neither by a hash of its title and body.
  - name: storage
    owns: [stash/db.py, stash/sync.py]
    lessons:
      - Articles are unique on (feed_id, guid). save_articles upserts, so a resync repairs rows and keeps their ids.
      - A missing date is NULL, but a missing link or body is the empty string. The backlog queries rely on that.
      - Offsets are kept, so published does not sort as text. Order by datetime(published).
      - A failed sync writes feeds.last_error and leaves the feed's articles alone.
  - name: interface
    owns: [stash/app.py, stash/cli.py, stash/models.py]
    lessons:
      - The API and the CLI both sync through sync_feed. Put behaviour there, not in either of them.
      - Tests give the API a mock site by overriding the get_client dependency, and the CLI by passing main a client.
      - A feed that cannot be fetched is a 502 from the API and exit 1 from the CLI. An unknown id is 404 and exit 2.
