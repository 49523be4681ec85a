import copy
import time
from datetime import MAXYEAR, UTC, date, datetime, timedelta, timezone, tzinfo
from datetime import time as clock


def attempt(action, *args):
    try:
        return action(*args)
    except (ValueError, TypeError, OverflowError, ZeroDivisionError, AttributeError) as error:
        return type(error).__name__


print("spans")
span = timedelta(days=-3, hours=7, microseconds=15)
print(span, repr(span), abs(span), +span, span * 2.5, span / 7, span / 0.3, span // 4, 3 * span, span % timedelta(hours=5))
print(timedelta(microseconds=0.5), timedelta(microseconds=1.5), timedelta(seconds=1e-7, weeks=0.1), timedelta(1), timedelta())
print(timedelta.max, repr(timedelta.min), timedelta.resolution, {timedelta(hours=24): 1}[timedelta(1)], span == 3)
for action in (
    lambda: timedelta(10**9),
    lambda: timedelta("1"),
    lambda: span / 0,
    lambda: span < 3,
    lambda: -timedelta.max,
    lambda: timedelta(float("nan")),
    lambda: setattr(span, "days", 1),
):
    print(attempt(action), end=" ")

print("\ndates")
day = date(2024, 2, 29)
print(day + timedelta(hours=47), day - timedelta(hours=1), day.isocalendar(), day.ctime(), day.timetuple(), f"{day:%e|%-d}")
print(date.fromisocalendar(2020, 53, 7), date.min, date.max, MAXYEAR, day == datetime(2024, 2, 29), copy.deepcopy([day]))
for text in "2024-02-29", "20240229", "2024-W09-4", "2024-2-29", "2023-02-29", "24-02-29", "2024-02-29T", "0000-01-01", "":
    print(attempt(date.fromisoformat, text), end=" ")
print(attempt(date, 2024.0, 1, 1), attempt(date, 0, 1, 1), attempt(date.fromordinal, 0), attempt(date.fromisocalendar, 2021, 53, 1))

print("writing")
moment = datetime(2009, 1, 4, 0, 5, 9, 1200)
print(moment.strftime("|".join("%" + letter for letter in "aAbBcCdDefFgGhHIjklmMpPrRSTuUVwWxXyYzZ%qQ")))
print(moment.strftime("%-m/%_d %^b é%"), date(33, 4, 3).strftime("%Y %y"), moment.isoformat("_", "milliseconds"), moment.timetz())
print(repr(clock(1)), repr(clock(1, 2, 0, 4, UTC, fold=1)), clock(9, 30) < clock(10), clock.max, f"{clock(13, 1):%Y %I%p}")

print("reading")
for text, form in [
    ("2024131", "%Y%m%d"),
    ("03-04-24", "%Y-%m-%d"),
    ("03-04-69", "%d-%m-%y"),
    ("1 \t MARCH 2024", "%d %B %Y"),
    ("1March", "%d %B"),
    ("Mon 2024-03-01", "%a %Y-%m-%d"),
    ("2024 060", "%Y %j"),
    ("2024 09 5", "%Y %W %w"),
    ("2024 09 0", "%Y %U %w"),
    ("2020-W53-7", "%G-W%V-%u"),
    ("2020 53", "%G %V"),
    ("12:30", "%I:%M"),
    ("12:30 pm", "%I:%M %p"),
    ("01:30 PM", "%H:%M %p"),
    ("24:00", "%H:%M"),
    ("23:59:60", "%X"),
    ("1.1234567", "%S.%f"),
    ("2024-03-01t10Z", "%Y-%m-%dT%H%z"),
    ("10 -03:30", "%H %z"),
    ("10 +0530 GMT", "%H %z %Z"),
    ("Fri Mar  1 04:15:00 2024", "%c"),
    ("02-29", "%m-%d"),
    ("2024-03-01", "%F"),
    (" 2024", "%Y"),
    ("5%", "%d%%"),
]:
    print(repr(attempt(datetime.strptime, text, form)))
for text in ["", "T04", " 04:15", "x0415", "T04:15:59,1234567", "T04:15-08", "T04:15:00+05:30", "T24:00", "T04:15:60", "T4:15", "Z"]:
    print(repr(attempt(datetime.fromisoformat, "2024-03-01" + text)))
print(repr(clock.fromisoformat("04:15:01.5Z")), attempt(clock.fromisoformat, "4"))

print("zones")


class Seasonal(tzinfo):
    def utcoffset(self, dt):
        return timedelta(hours=1) + self.dst(dt)

    def dst(self, dt):
        return timedelta(hours=4 <= dt.month <= 9)

    def tzname(self, dt):
        return "summer" if self.dst(dt) else "winter"


west = timezone(timedelta(hours=-3, minutes=-30), "NST")
noon = datetime(2024, 7, 1, 12, tzinfo=UTC)
for zone in west, Seasonal(), timezone(timedelta(seconds=61)):
    there = noon.astimezone(zone)
    print(there, there.strftime("%z %Z"), there == noon, hash(there) == hash(noon), there.timetuple().tm_isdst, there.utctimetuple()[3])
print(repr(west), repr(noon), timezone(timedelta(0)) is UTC, noon == noon.replace(tzinfo=None), attempt(timezone, timedelta(1)))
print(datetime.utcfromtimestamp(1.0000005), datetime.fromtimestamp(1e9, west), attempt(datetime.fromtimestamp, 1e12, UTC))
local = datetime(2024, 1, 15, 12)
print(datetime.fromtimestamp(local.timestamp()) == local, local.astimezone().replace(tzinfo=None) == local)
print(time.mktime(local.timetuple()) == local.timestamp(), time.ctime(local.timestamp()))

print("subclasses")


class Deadline(date):
    def is_weekend(self):
        return self.weekday() > 4


print(repr(Deadline(2024, 3, 1) + timedelta(1)), Deadline.fromisoformat("2024-03-02").is_weekend(), Deadline(2024, 2, 29) == day)

print("time")
parts = time.gmtime(1e9 + 0.9)
print(parts, parts.tm_zone, parts.tm_gmtoff, isinstance(parts, time.struct_time), time.asctime(parts), time.gmtime(-1)[:6])
print(time.strftime("%a %j %z %Z %f", parts), time.strftime("%a %j", (2024, 3, 1, 0, 0, 0, 0, 1, 0)), time.strptime("7", "%m"))
print(attempt(time.strftime, "%Y", (1, 2)), attempt(time.gmtime, "1"))
