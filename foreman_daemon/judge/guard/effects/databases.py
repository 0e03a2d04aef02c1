"""Dropping, emptying and resetting databases, by SQL and by the tools that never say "drop"."""

import re
from collections.abc import Iterator

from foreman_daemon.core.script import Command, Word
from foreman_daemon.core.stakes import Effect, Irreversible, LossKind, Remove
from foreman_daemon.judge.guard.effects.targets import selections
from foreman_daemon.judge.readers.calls import spelling
from foreman_daemon.judge.readers.shell.options import names, read_options

SQL_CLIENTS = names(
    "psql pgcli mysql mariadb mycli sqlcmd clickhouse-client clickhouse cockroach cqlsh mongo mongosh redis-cli "
    "valkey-cli snowsql usql bq turso"
)
FILE_CLIENTS = names("sqlite3 sqlite duckdb litecli")
_NAME = r"""((?:[\w$]++|["`\[][^"`\]\n]{1,128}+["`\]]|\.)++)"""
# A string is blank by now.
_TO_A_CONSTANT = r"""[\w"`.]++\s*+=\s*+(?:(?:null|true|false|default)\b|now\(\)|-?[\d.]++)?\s*+(?:::\w++\s*+)?"""
_EVERY_ROW = r"""(?:where\s+(?:1\s*=\s*1|true|id\s*>\s*0|[\w"`]++\s+is\s+not\s+null)\s*+)?(?:returning\b.*)?$"""
_UPDATE = rf"update\s+(?:only\s+)?{_NAME}\s+(?:(?:as\s+)?\w+\s+)??set\s+{_TO_A_CONSTANT}(?:,\s*+{_TO_A_CONSTANT})*+"
_OVERWRITES = "overwrite a column in every row of {}"
_STATEMENTS = (
    (rf"drop\s+(?:database|schema|keyspace|table|owned\s+by)\s+(?:if\s+exists\s+)?{_NAME}", "drop {}"),
    (rf"truncate\s+(?:table\s+)?(?:only\s+)?{_NAME}", "empty {}"),
    (rf"delete\s+from\s+{_NAME}\s*+(?:where\s+(?:1\s*=\s*1|true)\s*+)?(?:returning\b.*)?$", "delete every row of {}"),
    (_UPDATE + _EVERY_ROW, _OVERWRITES),
    (r"(flushall|flushdb)\b", "empty the database"),
)
_CALLS = (
    r"\b(dropDatabase)\(|\bdb\.(\w{1,64})\.(?:drop\(\s*\)|(?:deleteMany|remove)\(\s*(?:\{\s*\}\s*)?\))|"
    r"\b(\w{1,64})\.(?:objects\.all\(\)\.delete\(\)|(?:delete_all|destroy_all)\b|drop_all\()"
)
_NOISE = r"'(?:[^']|'')*+'|--[ \t][^\n]*|/\*[^*]*+\*/"
# Each is searched in the command's words, after the program's folder is dropped.
_RESETS = (
    r"prisma\S* (migrate reset|db push.* --(force-reset|accept-data-loss))",
    r"(rails|rake|hanami) (\S+ )*?db:(drop|reset|purge|migrate:reset|schema:load|structure:load|truncate_all|"
    r"seed:replant)\b",
    r"(artisan|ace|sail) (migrate|migration|db):(fresh|refresh|reset|wipe)\b",
    r"(manage\.py|django-admin|django) (flush|reset_db|reset_schema|migrate \w+ zero)\b",
    r"(alembic( \S+)*?|flask db) downgrade base",
    r"prisma\S* migrate diff.* --shadow-database-url[ =]\$\{?(database|direct)_url",
    r"supabase db reset",
    r"drizzle-kit\S* push.* --force",
    r"sequelize\S* db:(drop|migrate:undo:all)",
    r"(typeorm\S*|mikro-orm)( \S+)*? (schema:(drop|fresh)|migration:fresh)",
    r"knex migrate:rollback.* --all",
    r"mix ecto\.(drop|reset)",
    r"(flyway( \S+)*? |(mvnw?|gradlew?) flyway:?)clean\b",
    r"liquibase( \S+)*? drop-?all",
    r"(dotnet ef|diesel|sqlx) (database|db) (drop|reset|update 0)\b",
    r"console doctrine:(database:drop|schema:drop|fixtures:load(?!.*--append))",
    r"(dbmate|migrate|goose)( \S+)*? (drop|reset|down -all)( |$)",
    r"wp db (reset|drop|clean)",
    r"heroku pg:reset",
    r"(pg_restore.* (--clean|-c)|mongorestore.* --drop)( |$)",
)
_ANY_RESET = rf"(?<![\w-])(?:{'|'.join(_RESETS)})"
_TASK_RUNNERS = names("npm pnpm yarn bun make just task")
_STORE = "(db|database|prisma|migrate|migrations?|schema|supabase|postgres|pg|mysql|mongo)"
_WIPE = "(reset|drop|wipe|nuke|fresh|recreate|destroy|flush|truncate|purge)"
_STAGE = r"([:_.-](dev|local|prod|production|staging|all|force|hard|seed))*"
_WIPING_TASK = rf"(\w+:)?((dev|local|prod)[_-])?({_STORE}{_STAGE}[:_.-]?{_WIPE}|{_WIPE}{_STAGE}[:_.-]?{_STORE}){_STAGE}"
_TOOLS = names(
    "prisma rails rake hanami php artisan sail node python python3 manage.py django-admin alembic flask supabase "
    "drizzle-kit sequelize sequelize-cli typeorm typeorm-ts-node-commonjs mikro-orm knex mix flyway mvn mvnw gradle "
    "gradlew liquibase dotnet diesel sqlx console dbmate migrate goose wp heroku pg_restore mongorestore npm pnpm yarn "
    "bun make just task"
)
_DISPOSABLE = r"(?i)(?<![a-z])(test(s|ing|db)?|te?mp|scratch|throwaway|sandbox|e2e|shadow)(?![a-z])|:memory:"


def is_disposable(name: str) -> bool:
    """Named as something that is made to be thrown away."""
    return re.search(_DISPOSABLE, name) is not None and "prod" not in name.lower()


def database_effects(command: Command) -> Iterator[Effect]:
    program = command.program.partition("@")[0]
    if program in FILE_CLIENTS:
        file, *statements = read_options(command.argv[1:], "-cmd -separator -init").operands or [Word()]
        if any(wipes(";".join([*statements, command.stdin or ""]))):
            yield Remove(spelling(command), selections(command, [file]), False, "wipe tables in")
        return
    found = list(_wiped(command, program))
    if found and not _aims_at_a_test_database(command):
        yield from (Irreversible(spelling(command), LossKind.DATABASE, does, tuple(what)) for does, *what in found)


def _wiped(command: Command, program: str) -> Iterator[tuple[str, ...]]:
    arguments = command.argv[1:]
    if program == "dropdb" or (program == "mysqladmin" and "drop" in arguments):
        for name in read_options(arguments, "-h -p -U -u --host --port --username").operands[-1:]:
            yield f"drop the database {name}", name
    elif program in SQL_CLIENTS or (
        program in _TOOLS and not {"dbshell", "shell", "runner", "db"}.isdisjoint(arguments)
    ):
        texts = [re.sub(r"^(--(command|execute|eval|query)=|-[ecQ](?=\w))", "", word) for word in arguments]
        yield from wipes(";".join([*texts, command.stdin or ""]))
    if program in _TOOLS or program.startswith("python"):
        words = " ".join((program, *(word for word in arguments[:24] if " " not in word)))[:400].lower()
        resets = re.search(_ANY_RESET, words) or (program in _TASK_RUNNERS and _runs_a_wiping_task(words.split()))
        if resets and not re.search(r" (--(help|dry-run|pretend|sql|plan|dump-sql)|-h)( |$)", words):
            yield ("drop or reset the database, with all its data",)


def _runs_a_wiping_task(words: list[str]) -> bool:
    """By its name alone, such as `db:reset` or `recreate-dev-database`."""
    only_names_it = {
        "-n",
        "install",
        "i",
        "add",
        "remove",
        "uninstall",
        "view",
        "info",
        "why",
        "help",
        "test",
        "--show",
    }
    return only_names_it.isdisjoint(words) and any(re.fullmatch(_WIPING_TASK, word) for word in words)


def wipes(sql: str) -> Iterator[tuple[str, str]]:
    """What each destructive statement does, and to what. A table that the same text first creates does not count."""
    plain = re.sub(_NOISE, " ", sql)
    if re.search(r"(?i)\brollback\b", plain) and not re.search(r"(?i)\bcommit\b", plain):
        return
    made: set[str] = set()
    adds_a_column = re.search(r"(?i)\balter\s+table\s+\S+\s+add\b", plain)
    for statement in plain.split(";"):
        made.update(created_by(statement))
        for pattern, does in _STATEMENTS:
            found = re.match(rf"(?is)(?:\\c [^\n]*+|\s)*+{pattern}", statement)
            if found and not (does == _OVERWRITES and (adds_a_column or _spares_rows(statement))):
                name = re.sub(r'["`\[\]]', "", found[1])
                if name.lower() not in made and not is_disposable(name):
                    yield does.format(name), name
    for call in re.finditer(_CALLS, plain):
        name = call[2] or call[3] or "the database"
        yield f"wipe {name}", name


def _spares_rows(update: str) -> bool:
    """`WHERE a IS NOT NULL` picks some rows, unless `a` is what it sets."""
    picked = re.search(r"(?i)\bwhere\s+(\S++)\s+is\b", update)
    return picked is not None and not re.search(rf"(?i)(?<!\w){re.escape(picked[1])}\s*=", update)


def created_by(sql: str) -> list[str]:
    """With `IF NOT EXISTS`, it may have been there before."""
    pattern = rf"(?i)\bcreate\s+(?:temp\w*\s+)?(?:database|schema|table)\s+(?!if\s){_NAME}"
    return [re.sub(r'["`\[\]]', "", name).lower() for name in re.findall(pattern, sql)]


def _aims_at_a_test_database(command: Command) -> bool:
    settings = [value for name, value in command.assignments.items() if re.search("ENV|DATABASE|DB|SETTINGS", name)]
    words = [word.rpartition("@")[2] for word in (*command.wrappers, *command.argv[1:]) if " " not in word]
    return is_disposable(" ".join([*(value.rpartition("@")[2] for value in settings), *words]))
