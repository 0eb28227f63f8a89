"""Cron expressions and time zones, as Debian's cron reads them."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


def zone_name(name: str) -> str:
    known = {zone.lower(): zone for zone in available_timezones()}
    if zone := known.get(name.lower().replace(" ", "_")):
        return zone
    raise ValueError(f"{name!r} is not a time zone. Write one such as Asia/Shanghai or UTC")


def checked(schedule: str) -> str:
    expression = _NICKNAMES.get(schedule.lower(), " ".join(schedule.split()))
    try:
        if len(expression.split()) != 5:
            raise CronSimError("It needs five fields")
        if not next(CronSim(expression, datetime.now(UTC)), None):
            raise CronSimError("It never comes")
    except CronSimError as error:
        raise ValueError(f'{error}. Write minute, hour, day, month and weekday, as in "30 3 * * 1"') from None
    return expression


def next_time(schedule: str, zone: str, after: float) -> float | None:
    """In an hour that comes twice, cronsim may offer a time in the first, though that is past."""
    moments = CronSim(schedule, datetime.fromtimestamp(after, ZoneInfo(zone)))
    return next((moment.timestamp() for moment in moments if moment.timestamp() > after), None)
