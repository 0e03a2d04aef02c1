"""Faults that are told to the user as one line, never as a traceback."""


class ForemanError(Exception):
    """The message names the cause and, where there is one, the fix. `status` is the HTTP status that carries it."""

    status = 500


class NotFound(ForemanError):
    status = 404


class Conflict(ForemanError):
    status = 409


class TooLarge(ForemanError):
    status = 413


class Invalid(ForemanError):
    status = 422


class Unavailable(ForemanError):
    status = 503
