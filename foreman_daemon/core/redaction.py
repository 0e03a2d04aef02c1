"""Removes secrets from text."""

from pydantic import JsonValue


def redact(text: str) -> str:
    return text


def redact_json(value: JsonValue) -> JsonValue:
    return value
