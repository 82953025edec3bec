"""Dates in text, however they are written, as `YYYYMMDD`, or `YYYYMM` for a month."""

import re

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"([0-9]{1,2})(?:st|nd|rd|th)?"
_YEAR = re.compile(r"(?<![0-9])(?:19|20)[0-9][0-9](?![0-9])")
_AFTER_YEAR = re.compile(r"[-/.年]([0-9]{1,2})(?:[-/.月]([0-9]{1,2}))?(?![0-9])")
_BEFORE_YEAR = re.compile(rf"\b(?:{_DAY} (?:of )?)?{_MONTH}(?: {_DAY})?(?:, ?| )$")


def dates_in(text: str) -> list[str]:
    found = []
    for year in _YEAR.finditer(text):
        if match := _AFTER_YEAR.match(text, year.end()):
            month, day = int(match[1]), int(match[2] or 0)
        elif match := _BEFORE_YEAR.search(text[max(year.start() - 24, 0) : year.start()].lower()):
            month, day = _MONTHS.index(match[2][:3]) + 1, int(match[1] or match[3] or 0)
        else:
            continue
        if 1 <= month <= 12 and day <= 31:
            found.append(f"{year[0]}{month:02}{day:02}".removesuffix("00"))
    return found


def date_terms(text: str) -> list[str]:
    """The search terms for the dates in `text`. A day is found by its month too."""
    return [term for date in dates_in(text) for term in dict.fromkeys((date, date[:6]))]


def days_apart(day: str, named: str) -> float:
    """Roughly how far `day` lies outside the day or month `named`."""
    number = _day_number(day)
    first, last = _day_number(named.ljust(8, "0")), _day_number((named + "31")[:8])
    return max(first - number, number - last, 0)


def _day_number(day: str) -> float:
    return (int(day[:4]) * 12 + int(day[4:6])) * 30.5 + int(day[6:8] or 15)
