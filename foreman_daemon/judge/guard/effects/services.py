"""Destroying infrastructure and publishing, through each vendor's command."""

import re
from collections.abc import Iterator

from foreman_daemon.core.script import Command
from foreman_daemon.core.stakes import Effect, Irreversible, LossKind
from foreman_daemon.judge.guard.effects.databases import is_disposable
from foreman_daemon.judge.readers.calls import spelling
from foreman_daemon.judge.readers.shell.options import read_options

_VALUED = (
    "-n --namespace --context --kubeconfig --profile --region --project --project-name --file --env-file -R --repo "
    "--filter --prefix --cwd --workspace --registry --tag --access --output --endpoint-url -l --selector -a --app"
)
_KUBERNETES = (
    r"delete (\w+,)*(ns|namespaces?|pvc?|persistentvolume\w*|statefulsets?|sts|crds?|customresourcedefinitions?|nodes?|"
    r"deploy(ments?)?|secrets?|all)\b"
)
_VOLUMES = r"(compose )?down\b.* (-v|--volumes)( |$)|volume (rm|remove|prune)|system prune.* --volumes|system reset"
_AWS_STORES = (
    "db-instance|db-cluster|db-snapshot|db-cluster-snapshot|table|stack|bucket|cluster|volume|snapshot|hosted-zone|"
    "file-system|repository|user-pool|secret|function|vpc|cache-cluster|replication-group|backup-vault|domain|service"
)
# By program. Each is matched at the start of the operands, which are followed by the names of the options.
_DESTROYS = {
    "terraform tofu terragrunt": r"(run-all )?(destroy|apply.* -destroy)|workspace delete.* -force",
    "pulumi": r"destroy|down|stack rm.* (-f|--force)",
    "cdk cdktf": r"destroy",
    "serverless sls sst": r"remove",
    "sam": r"delete",
    "kubectl oc": _KUBERNETES,
    "helm": r"uninstall|delete",
    "eksctl": r"delete",
    "docker podman docker-compose podman-compose": _VOLUMES,
    "aws": rf"s3 (rb|rm.* --recursive|sync \S+ s3:.* --delete)|ec2 terminate-instances|\S+ delete-({_AWS_STORES})( |$)|"
    r"kms schedule-key-deletion",
    "gcloud": r"(?!config|auth)(\S+ ){1,4}delete( |$)|storage rm.* (-r|--recursive)",
    "gsutil": r"rb|rm.* -r",
    "bq": r"rm",
    "az": r"(\S+ ){1,4}(delete|delete-batch|purge)( |$)",
    "doctl": r"(\S+ ){1,3}(delete|rm)( |$)",
    "rclone": r"purge",
    "heroku": r"(apps:|addons:)?destroy",
    "fly flyctl": r"((apps|volumes?|postgres) )?(destroy|delete)",
    "railway": r"(volume |environment |project )?delete",
    "vercel": r"(projects? )?(rm|remove)",
    "netlify": r"sites:delete",
    "firebase": r"firestore:delete|database:remove",
    "wrangler": r"(d1 |r2 bucket |kv namespace )?delete",
    "supabase neonctl turso pscale": r"(projects?|db|databases?) (delete|destroy)|stop.* --no-backup",
    "gh glab": r"(repo|release) delete|api /?repos/[^/ ]+/[^/ ]+ .*DELETE|api DELETE /?repos/[^/ ]+/[^/ ]+( |$)",
    "crontab": r"-r",
    "diskutil": r"(?i)(quiet )?((secure)?erase\w*|reformat|(zero|random|partition)Disk|(apfs|ap|cs) (delete|erase)\w*)",
    "asr": r"restore.* --?erase",
    "tmutil": r"delete( |$)",
    "security": r"delete-keychain",
    "zfs zpool": r"destroy",
}
_PUBLISHES = {
    "npm pnpm yarn bun lerna changeset": r"(npm |changeset |lerna )?(un)?publish( |$)",
    "cargo poetry uv flit hatch pdm rye vsce ovsx jsr deno": r"publish|yank",
    "twine": r"upload",
    "python python3": r"twine upload|setup\.py .*upload",
    "gem": r"push|yank",
    "dotnet nuget": r"(nuget )?push",
    "mvn mvnw": r"(\S+ )*?(deploy|release:perform)( |$)",
    "gradle gradlew": r"(\S+ )*?publish(Plugins|ToSonatype|ToMavenCentral)?( |$)",
    "dart flutter": r"pub publish",
    "mix": r"hex\.publish",
    "pod": r"trunk push",
    "docker podman": r"(image )?push|(buildx )?build.* --push",
    "gh": r"release create(?!.* (--draft|-d)( |$))",
    "semantic-release": r"(?!version|changelog)",
}
_BY_PROGRAM = [
    (kind, {program: pattern for programs, pattern in table.items() for program in programs.split()})
    for kind, table in ((LossKind.INFRASTRUCTURE, _DESTROYS), (LossKind.PUBLISH, _PUBLISHES))
]
_HARMLESS = r"(^| )(--?(help|dry-?run(?!=(none|false))|preview-only)\b|help( |$))"
_LOCAL = r"localhost|127\.0\.0\.1|test\.?pypi|kind-|minikube|docker-desktop|k3d-"
_API_DELETES = r"(?i)\bmutation\b.{0,200}?\b(volume|project|environment|database|service)Delete\b"


def service_effects(command: Command) -> Iterator[Effect]:
    program = command.program
    if program == "curl" and any(re.search(_API_DELETES, word[:4000], re.S) for word in command.argv):
        yield Irreversible(spelling(command), LossKind.INFRASTRUCTURE, "delete a hosted resource through its API")
    for kind, table in _BY_PROGRAM:
        if program in table and (subjects := _subjects(command, table[program])) is not None:
            yield Irreversible(spelling(command), kind, _does(kind, program), subjects)


def _subjects(command: Command, pattern: str) -> tuple[str, ...] | None:
    """What the command is aimed at, if it matches and is no rehearsal."""
    arguments = command.argv[1:40]
    if command.program.startswith("python") and not any(word in ("twine", "setup.py") for word in arguments):
        return None
    options = read_options(arguments, _VALUED + (" -f -p" if "compose" in " ".join(command.argv[:2]) else ""))
    line = " ".join([*options.operands, *(word for word in arguments if word.startswith("-"))])[:600]
    found, whole = re.match(pattern, line), " ".join(arguments)[:2000]
    if not found or re.search(_HARMLESS, line) or re.search(_LOCAL, whole):
        return None
    subjects = [word for word in options.operands if not re.search(rf"(^| ){re.escape(word[:80])}( |$)", found[0])]
    scope = options.values("-n --namespace -f --file -p --project-name --profile --context")
    if is_disposable(" ".join([*subjects, *scope])):
        return None
    return tuple(map(str, subjects))


def _does(kind: LossKind, program: str) -> str:
    if kind is LossKind.PUBLISH:
        return "publish or withdraw a release"
    if program == "crontab":
        return "delete every scheduled job of the user"
    if program in ("diskutil", "asr", "tmutil", "security"):
        return {"tmutil": "delete backups", "security": "delete a keychain"}.get(program, "erase a disk or a volume")
    if program.startswith(("docker", "podman")):
        return "delete volumes, with the data in them"
    return "destroy infrastructure, with the data in it"
