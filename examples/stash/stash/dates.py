from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


def normalise_date(text: str) -> str | None:
    """An Atom or RSS date as ISO 8601 with its own offset (UTC if it has none), or None if it cannot be read."""
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            moment = parse(text.strip())
        except (ValueError, OverflowError):
            continue
        return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat(timespec="seconds")
    return None
