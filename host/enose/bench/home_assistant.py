"""A board as Home Assistant's entities: the retained MQTT messages that describe it now."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from enose.base.air import AIR
from enose.bench.watch import Connection, Event
from enose.link import Answer, Hello, ReadingMessage, State

ONLINE, OFFLINE = "online", "offline"
# The payloads are what Home Assistant's templates make of JSON's true and false.
_FLAG = {"payload_on": "True", "payload_off": "False"}
_PROBLEM = {"device_class": "problem", **_FLAG}
_AMOUNT = {"unit_of_measurement": "ppm", "state_class": "measurement"}


class _Entity(NamedTuple):
    component: str
    key: str
    config: dict[str, object]
    state: dict[str, object]


def as_id(text: str) -> str:
    """Safe in a topic and in an id, and different for different texts: other bytes become `_` and their hex."""
    return re.sub(rb"[^A-Za-z0-9-]", lambda found: b"_%02x" % found[0][0], text.encode()).decode()


class Entities:
    """Of the device called `name`. No label is ever part of a template, and a topic holds only its id."""

    def __init__(self, name: str, hello: Hello) -> None:
        self.node = f"enose_{as_id(name)}"
        self._name, self._topic = name, f"enose/{as_id(name)}"
        self.availability_topic = f"{self._topic}/availability"
        self.config_topics = self._config_topic("+", "+")
        self._hello = hello
        self._state: State | None = None
        self._said: Answer | ReadingMessage | None = None

    def update(self, event: Event) -> bool:
        """Returns whether the messages may have changed."""
        match event:
            case Hello():
                self._hello, self._state, self._said = event, None, None
            case Connection() | State(fed=True):
                # While a bench feeds the device, nobody is watching the real air.
                self._state = self._said = None
            case State():
                self._state = event
            case ReadingMessage(fed=False):
                self._said = event
            case Answer(fed=False) if not self._hello.readings:
                self._said = event
            case _:
                return False
        return True

    def messages(self) -> dict[str, str]:
        """Each topic's payload. Availability is the last, so that an entity never shows an older value."""
        messages = {}
        for entity in self._entities():
            state_topic = f"{self._topic}/{entity.key}"
            config = json.dumps(self._config(entity, state_topic))
            messages[self._config_topic(entity.component, entity.key)] = config
            messages[state_topic] = json.dumps(entity.state)
        return messages | {self.availability_topic: ONLINE if self._state else OFFLINE}

    def _config_topic(self, component: str, key: str) -> str:
        return f"homeassistant/{component}/{self.node}/{key}/config"

    def _config(self, entity: _Entity, state_topic: str) -> dict[str, object]:
        device = {"identifiers": [self.node], "name": self._name, "model": self._hello.board}
        return {
            **entity.config,
            "unique_id": f"{self.node}__{entity.key}",
            "device": device,
            "state_topic": state_topic,
            "value_template": "{{ value_json.value }}",
            "json_attributes_topic": state_topic,
            "availability_topic": self.availability_topic,
        }

    def _entities(self) -> Iterator[_Entity]:
        hello, state, said = self._hello, self._state, self._said
        yield _Entity("binary_sensor", "fault", {"name": "Fault", **_PROBLEM}, self._fault())
        if hello.model is None:
            return
        yield _Entity("sensor", "gas", {"name": "Gas"}, self._gas())
        stale = state and (state.stale or (isinstance(said, ReadingMessage) and said.stale))
        yield _Entity("binary_sensor", "stale", {"name": "Stale", **_PROBLEM}, {"value": stale})
        if hello.readings:
            alarm = said.alarm if isinstance(said, ReadingMessage) else None
            config: dict[str, object] = {"name": "Alarm", "device_class": "gas", **_FLAG}
            yield _Entity("binary_sensor", "alarm", config, {"value": alarm})
        gases = [] if hello.decimals is None else [name for name in hello.classes if name.casefold() != AIR]
        for gas in gases:
            yield _Entity("sensor", f"ppm_{as_id(gas)}", {"name": gas, **_AMOUNT}, self._amount(gas))

    def _fault(self) -> dict[str, object]:
        if self._state is None:
            return {"value": None, "fault": None, "sensor": None}
        sensor = dict[int | None, str](enumerate(self._hello.sensors)).get(self._state.channel)
        return {"value": self._state.fault is not None, "fault": self._state.fault, "sensor": sensor}

    def _gas(self) -> dict[str, object]:
        if self._said is None:
            return {"value": None, "lower": None, "upper": None}
        return {"value": self._said.label, "lower": self._said.lower, "upper": self._said.upper}

    def _amount(self, gas: str) -> dict[str, object]:
        """0 in clean air. Beside another gas, or one with no name, nothing is known of it."""
        said = self._said
        for name, ppm, low, high in said.ranges() if said else ():
            if name == gas:
                return {"value": ppm, "low": low, "high": high}
        is_clean = said is not None and (said.label or "").casefold() == AIR
        return {"value": 0 if is_clean else None, "low": None, "high": None}
