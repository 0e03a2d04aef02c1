"""What a person tells an agent to do, and not to do."""

from foreman_daemon.judge.readers.language.orders.order import Mood, Order
from foreman_daemon.judge.readers.language.orders.phrases import Link, Phrase
from foreman_daemon.judge.readers.language.orders.reading import read_orders
from foreman_daemon.judge.readers.language.orders.words import OrderWord

__all__ = ["Link", "Mood", "Order", "OrderWord", "Phrase", "read_orders"]
