"""Takes typed values from a JSON object, or raises BadRecord with what was wrong."""

from typing import Any, TypeVar

from core.model.game import BadRecord

Value = TypeVar("Value")

KINDS = {int: "a whole number", str: "text", bool: "true or false", list: "a list"}


def lower_keys(data: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in data.items()}


def value_of(data: dict[str, Any], key: str, default: Value) -> Value:
    value = data.get(key)
    if value is None:
        return default
    if type(value) is not type(default):
        raise BadRecord(f'"{key}" must be {KINDS.get(type(default), "an object")}.')
    return value


def texts_of(data: dict[str, Any], key: str) -> list[str]:
    items: list[str] = value_of(data, key, [])
    if not all(isinstance(item, str) for item in items):
        raise BadRecord(f'"{key}" must be a list of strings.')
    return items


def objects_of(data: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items: list[dict[str, Any]] = value_of(data, key, [])
    if not all(isinstance(item, dict) for item in items):
        raise BadRecord(f'"{key}" must be a list of objects.')
    return [lower_keys(item) for item in items]
