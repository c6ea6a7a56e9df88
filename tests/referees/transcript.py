"""Reading a transcript one event at a time, and crying foul."""

from contextlib import contextmanager


class Foul(AssertionError):
    """A transcript breaks the rules, or states something that the referee works out differently."""


def require(condition, complaint):
    if not condition:
        raise Foul(complaint)


def require_stated(event, **expected):
    """Each named field of the event must have the value that the referee worked out."""
    for key, value in expected.items():
        stated = list(event[key]) if isinstance(event[key], tuple) else event[key]
        require(stated == value, f"{key} should be {value!r}, not {stated!r}")


class Event(dict):
    def __missing__(self, key):
        raise Foul(f"the event has no {key!r}")


class Transcript:
    def __init__(self, events):
        self.events = [Event(event) for event in events]
        self.taken = 0

    def upcoming(self):
        """The name of the next event, or None at the end."""
        return self.events[self.taken].get("event") if self.taken < len(self.events) else None

    def take(self, *names):
        """The next event, which must have one of these names."""
        due = " or ".join(names)
        require(self.taken < len(self.events), f"the transcript ends where {due} is due")
        event = self.events[self.taken]
        self.taken += 1
        require(event["event"] in names, f"{due} is due, not {event['event']}")
        return event


@contextmanager
def reading(events):
    """A transcript that must be read to its end. A foul is reported with the event last read."""
    transcript = Transcript(events)
    try:
        yield transcript
    except Foul as foul:
        if transcript.taken:
            index = transcript.taken - 1
            foul.args = (f"{foul} (at event {index}: {transcript.events[index]})",)
        raise
    left = transcript.events[transcript.taken :]
    require(not left, f"events are left over, from event {transcript.taken}: {left[:1]}")
