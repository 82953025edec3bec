"""Which families of rules, the modules of rules/, have to look at a call."""

from aios_hooks.guard.secret_names import may_show_secret
from aios_hooks.guard.shell.call import Call
from aios_hooks.guard.shell.programs import LOCAL_PROGRAMS

_PROGRAMS = {
    "files": "rm ditto unlink rmdir shred srm rimraf truncate mv cp install ln tee sponge dd rsync touch mkdir sed "
    "gsed perl trash trash-put curl wget sort tar zip ssh-keygen openssl",
    "rights": "aios python",
    "git": "git git-filter-repo",
    "system": "dd mkfs mke2fs mkswap newfs wipefs blkdiscard fdisk sfdisk sgdisk gdisk parted diskutil cryptsetup "
    "lvremove vgremove pvremove mdadm zfs zpool btrfs nvme hdparm tmutil chmod chown chgrp crontab shutdown reboot "
    "halt poweroff init systemctl kill killall pkill userdel deluser iptables ip6tables nft ufw gpg",
    "databases": "psql pgcli mysql mariadb mycli sqlite litecli duckdb sqlcmd sqlplus usql cqlsh clickhouse snowsql "
    "clickhouse-client cockroach trino dropdb pg_dropcluster pg_restore pg_resetwal mysqladmin mariadb-admin mongo "
    "mongosh mongorestore redis-cli valkey-cli keydb-cli etcdctl cypher-shell influx bq turso wrangler",
    "migrations": "prisma rails rake alembic flask django-admin manage.py python php artisan console symfony mix "
    "sequelize sequelize-cli knex typeorm typeorm-ts-node-commonjs mikro-orm drizzle-kit supabase diesel sqlx cargo "
    "flyway liquibase dbmate goose migrate atlas dotnet dotnet-ef wp drush node npm pnpm yarn bun make just task mvn "
    "mvnw gradle gradlew sail",
    "containers": "docker podman nerdctl docker-compose podman-compose",
    "kubernetes": "kubectl oc helm helmfile kind minikube k3d eksctl kops kubeadm argocd flux velero",
    "scripts": "python pypy node nodejs deno bun tsx ts-node perl ruby php awk gawk",
    "secret_values": "env printenv set export declare",
}
_FRAMEWORKS = ("php", "artisan", "sail", "rails")
_ALSO_REMOTE = ("curl", "wget", "gpg", "supabase", "turso", "wrangler", "bq", "influx", "atlas", "cockroach")
_FAMILIES: dict[str, list[str]] = {}
for _family, _names in _PROGRAMS.items():
    for _name in _names.split():
        _FAMILIES.setdefault(_name, []).append(_family)


def families_for(call: Call) -> list[str]:
    families = _FAMILIES.get(call.name) or _FAMILIES.get(_stem(call.name), [])
    if _may_act_remotely(call, families):
        families = [*families, "remote"]
    if call.writes_a_file and "files" not in families:
        families = ["files", *families]
    if may_show_secret(call):
        families = [*families, "secret_files", "secret_values"]
    return families


def _may_act_remotely(call: Call, families: list[str]) -> bool:
    if [call.name, *call.args[:1]] in (["npm", "unpublish"], ["git", "credential"]):
        return True
    if call.name in _FRAMEWORKS:
        return any(arg.startswith(("queue:", "credentials:")) for arg in call.args)
    if not call.args or call.name in LOCAL_PROGRAMS or _stem(call.name) in LOCAL_PROGRAMS or call.wraps_another:
        return False
    # The rules for these read their arguments as what they are: paths, queries or steps of a migration.
    is_understood = not {"files", "system", "databases", "migrations"}.isdisjoint(families)
    return not is_understood or call.name in _ALSO_REMOTE


def _stem(program: str) -> str:
    """python3.12, sqlite3 and mkfs.ext4 are python, sqlite and mkfs."""
    if program.startswith(("mkfs.", "newfs_")):
        return "mkfs"
    return program.rstrip("0123456789.")
