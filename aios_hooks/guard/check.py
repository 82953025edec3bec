"""The verdict on a shell command: each call that it makes goes to the rule families for that program."""

from aios_hooks.guard.scene import CannotTellError, Scene
from aios_hooks.guard.secret_names import may_show_secret
from aios_hooks.guard.shell.call import UNKNOWN, Call
from aios_hooks.guard.shell.expansion import Shell
from aios_hooks.guard.shell.syntax import UnreadableError
from aios_hooks.guard.shell.walk import calls_in
from aios_hooks.guard.verdict import ASK, DENY, Verdict, clipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal

    from aios_hooks.guard.shell.output import Probe
else:
    import _signal as signal  # `signal` itself imports enum

_READING_SECONDS = 0.75
_LISTING_SECONDS = 2.5  # `find` over a large tree is honest work

_PROGRAMS = {
    "files": "rm grm unlink rmdir shred srm rimraf truncate mv cp install ln tee sponge dd rsync touch mkdir sed gsed "
    "perl trash trash-put curl wget sort tar zip ssh-keygen openssl",
    "rights": "aios python",
    "git": "git git-filter-repo",
    "system": "dd mkfs mke2fs mkswap newfs wipefs blkdiscard fdisk sfdisk sgdisk gdisk parted diskutil cryptsetup "
    "lvremove vgremove pvremove mdadm zfs zpool btrfs nvme hdparm tmutil chmod chown chgrp crontab shutdown reboot "
    "halt poweroff init systemctl kill killall pkill userdel deluser iptables ip6tables nft ufw gpg",
    "databases": "psql pgcli mysql mariadb mycli sqlite litecli duckdb sqlcmd sqlplus usql cqlsh clickhouse snowsql "
    "clickhouse-client cockroach trino dropdb pg_dropcluster pg_restore pg_resetwal mysqladmin mariadb-admin mongo "
    "mongosh mongorestore redis-cli valkey-cli keydb-cli etcdctl cypher-shell influx bq turso wrangler curl http "
    "kafka-topics kafka-topics.sh rabbitmqctl",
    "migrations": "prisma rails rake alembic flask django-admin manage.py python php artisan console symfony mix "
    "sequelize sequelize-cli knex typeorm typeorm-ts-node-commonjs mikro-orm drizzle-kit supabase diesel sqlx cargo "
    "flyway liquibase dbmate goose migrate atlas dotnet dotnet-ef wp drush node npm pnpm yarn bun make just task mvn "
    "mvnw gradle gradlew sail",
    "containers": "docker podman nerdctl docker-compose podman-compose",
    "kubernetes": "kubectl oc helm helmfile kind minikube k3d eksctl kops kubeadm argocd flux velero",
    "clouds": "terraform tofu terragrunt pulumi cdk cdktf sam serverless sls sst vagrant aws gcloud gsutil az azd "
    "doctl hcloud linode-cli scw oci gh glab fly flyctl heroku vercel netlify railway firebase supabase wrangler "
    "turso pscale neonctl rclone s3cmd mc vault npm",
    "scripts": "python pypy node nodejs deno bun tsx ts-node perl ruby php awk gawk",
    "secret_values": "env printenv set export declare gh aws gcloud az kubectl oc vault op pass security heroku "
    "doppler gpg",
}
_FAMILIES: dict[str, list[str]] = {}
for _family, _names in _PROGRAMS.items():
    for _name in _names.split():
        _FAMILIES.setdefault(_name, []).append(_family)


def check_command(text: str, scene: Scene) -> Verdict | None:
    """The strongest stop that any step of the command earns, or None."""
    scene.check_script = check_script
    verdict = _check_in_time(text, scene)
    if verdict and verdict.unsure:
        # Only now is it worth working out what `find`, `ls` or `git ls-files` would hand to the step in doubt.
        from aios_hooks.guard.listing import listing

        scene.rewind()
        verdict = _check_in_time(text, scene, lambda call: listing(call, scene))
    return verdict


class _OutOfTime(BaseException):
    """Not an Exception, so that no rule takes it for a failure of its own and carries on."""


def _give_up(*_: object) -> None:
    raise _OutOfTime


def _check_in_time(text: str, scene: Scene, probe: "Probe | None" = None) -> Verdict | None:
    """A timer bounds every loop at once. It counts this process's own work, so a busy machine causes no stop."""
    signal.signal(signal.SIGVTALRM, _give_up)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, _LISTING_SECONDS if probe else _READING_SECONDS)
        try:
            return check_script(text, Shell(scene.cwd, dict(scene.env)), scene, probe)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except _OutOfTime:
        return _unreadable("there is too much to look at")


def _unreadable(why: object) -> Verdict:
    return Verdict(ASK, "unreadable", f"This command cannot be checked: {why}. Split it into simpler ones.")


def check_script(text: str, shell: Shell, scene: Scene, probe: "Probe | None" = None) -> Verdict | None:
    scene.depth += 1
    try:
        if scene.depth > 8:
            raise UnreadableError("it is nested too deeply")
        strongest = None
        for call in calls_in(text, shell, probe):
            scene.seconds_left()
            for verdict in _verdicts(call, scene):
                if verdict.decision == DENY:
                    return verdict
                strongest = verdict if verdict.unsure else strongest or verdict
        return strongest
    except (UnreadableError, CannotTellError, UnicodeError, RecursionError) as error:
        return _unreadable(error)
    finally:
        scene.depth -= 1


def _verdicts(call: Call, scene: Scene) -> list[Verdict]:
    # python3.12, sqlite3 and mkfs.ext4 are python, sqlite and mkfs.
    stem = "mkfs" if call.name.startswith(("mkfs.", "newfs_")) else call.name.rstrip("0123456789.")
    families = _FAMILIES.get(call.name) or _FAMILIES.get(stem, [])
    if "files" not in families and any(target != "/dev/null" for target, _ in call.writes):
        families = ["files", *families]
    if may_show_secret(call):
        families = [*families, "secret_files", "secret_values"]
    verdicts = []
    for family in families:
        try:
            verdict = __import__(f"{__package__}.rules.{family}", fromlist=["check"]).check(call, scene)
        except (CannotTellError, OSError) as error:
            reason = f"There is no telling what `{clipped(call.line())}` would destroy: {error}."
            verdict = Verdict(ASK, "unreadable", reason, unsure=UNKNOWN in "".join(call.args))
        if verdict:
            verdicts.append(verdict)
    if scene.rules:
        from aios_hooks.guard.user_rules import apply_rules

        return apply_rules(scene.rules, call.line(), verdicts)
    return verdicts
