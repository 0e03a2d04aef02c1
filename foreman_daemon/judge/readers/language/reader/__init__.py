"""The one reader of human language: Markdown to sentences and clauses, with the concepts that each one holds."""

from foreman_daemon.judge.readers.language.reader.clauses import Clause, Hit
from foreman_daemon.judge.readers.language.reader.markdown import LineKind
from foreman_daemon.judge.readers.language.reader.sentences import Prose, Sentence, read
from foreman_daemon.judge.readers.language.reader.tokens import Token, TokenKind

__all__ = ["Clause", "Hit", "LineKind", "Prose", "Sentence", "Token", "TokenKind", "read"]
