import os
import platform
import sys

from rich.console import Console
from rich.table import Table

from bench import background, crew, evidence, history, hooks, models, peers, scale, sizes, trials, waits

PARTS = {
    "hooks": hooks.measure,
    "waits": waits.measure,
    "history": history.measure,
    "scale": scale.measure,
    "sizes": sizes.measure,
    "models": lambda: models.measure(peers.foreman_core()),
    "evidence": evidence.measure,
    "trials": trials.measure,
    "background": background.measure,
    "crew": crew.measure,
}


def main(names: list[str]) -> None:
    if unknown := set(names) - PARTS.keys():
        sys.exit(f"no part is called {', '.join(unknown)}; there are {', '.join(PARTS)}")
    console = Console(markup=False, highlight=False, width=None if sys.stdout.isatty() else 150)
    console.print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    )
    for name in names or PARTS:
        table = Table(name, "", box=None, padding=(0, 2))
        for row in PARTS[name]():
            table.add_row(*row)
        console.print("", table)


main(sys.argv[1:])
