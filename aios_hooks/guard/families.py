"""Which families of rules, the modules of rules/, have to look at a call."""

from aios_hooks.guard.secret_names import may_show_secret
from aios_hooks.guard.shell.call import Call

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


def families_for(call: Call) -> list[str]:
    families = _FAMILIES.get(call.name) or _FAMILIES.get(_stem(call.name), [])
    if call.writes_a_file and "files" not in families:
        families = ["files", *families]
    if may_show_secret(call):
        families = [*families, "secret_files", "secret_values"]
    return families


def _stem(program: str) -> str:
    """python3.12, sqlite3 and mkfs.ext4 are python, sqlite and mkfs."""
    if program.startswith(("mkfs.", "newfs_")):
        return "mkfs"
    return program.rstrip("0123456789.")
