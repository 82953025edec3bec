"""ORMs and migration tools, when they empty or rebuild a whole database. Undoing one step passes."""

from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.call import Call
from aios_hooks.guard.verdict import ASK, Verdict, clipped

_DJANGO = ("flush", "reset_db", "reset_schema", "migrate zero")
_RAILS = ("db:drop", "db:drop:all", "db:reset", "db:purge", "db:schema:load", "db:migrate:reset", "db:truncate_all")
_LARAVEL = ("migrate:fresh", "migrate:refresh", "migrate:reset", "db:wipe")
_DOCTRINE = ("doctrine:database:drop", "doctrine:schema:drop", "doctrine:fixtures:load", "d:d:d")
# For each tool, sets of words that together reset a database, and a command that only looks.
_RESETS = {
    "prisma": (("migrate reset", "push --force-reset", "push --accept-data-loss"), "npx prisma migrate status"),
    "rails": ((*_RAILS, "db:seed:replant", "db:structure:load", "db:migrate VERSION=0"), "bin/rails db:migrate:status"),
    "alembic": (("downgrade base",), "alembic current"),
    "flask": (("downgrade base",), "flask db current"),
    "manage.py": (_DJANGO, "python manage.py showmigrations"),
    "artisan": (_LARAVEL, "php artisan migrate:status"),
    "console": (_DOCTRINE, "php bin/console doctrine:migrations:status"),
    "mix": (("ecto.drop", "ecto.reset", "ecto.rollback --all"), "mix ecto.migrations"),
    "sequelize": (("db:drop", "db:migrate:undo:all", "db:seed:undo:all"), "npx sequelize-cli db:migrate:status"),
    "knex": (("migrate:rollback --all",), "npx knex migrate:status"),
    "typeorm": (("schema:drop",), "npx typeorm migration:show"),
    "mikro-orm": (("schema:drop", "schema:fresh", "migration:fresh"), "npx mikro-orm migration:list"),
    "drizzle-kit": (("push --force", "drop"), "npx drizzle-kit check"),
    "supabase": (("db reset", "stop --no-backup"), "supabase migration list"),
    "diesel": (("database reset", "database drop", "revert --all", "redo --all"), "diesel migration list"),
    "sqlx": (("database reset", "database drop", "db reset", "db drop"), "sqlx migrate info"),
    "flyway": (("clean",), "flyway info"),
    "liquibase": (("dropAll", "drop-all"), "liquibase status"),
    "dbmate": (("drop",), "dbmate status"),
    "goose": (("reset", "down-to 0"), "goose status"),
    "migrate": (("drop", "down -all", "down --all"), "migrate version"),
    "atlas": (("schema clean",), "atlas migrate status"),
    "dotnet": (("database drop", "database update 0"), "dotnet ef migrations list"),
    "wp": (("db reset", "db drop", "db clean", "site empty"), "wp db export"),
    "drush": (("sql-drop", "sql:drop"), "drush sql:dump"),
    "ace": ((*_LARAVEL, "migration:fresh", "migration:refresh", "migration:reset"), "node ace migration:status"),
    "mvn": (("flyway:clean", "liquibase:dropAll", "flywayClean"), "mvn flyway:info"),
}
_SAME_AS = {
    "rake": "rails",
    "django-admin": "manage.py",
    "django": "manage.py",
    "sequelize-cli": "sequelize",
    "typeorm-ts-node-commonjs": "typeorm",
    "symfony": "console",
    "dotnet-ef": "dotnet",
    "sail": "artisan",
    **dict.fromkeys(("mvnw", "gradle", "gradlew"), "mvn"),
}
_LAUNCHERS = ("python", "php", "node", "cargo")
_TASK_RUNNERS = ("npm", "pnpm", "yarn", "bun", "make", "just", "task")
_TEST_SETTINGS = ("RAILS_ENV=test", "MIX_ENV=test", "NODE_ENV=test", "APP_ENV=test", "--env=test", "--env=testing")


def check(call: Call, scene: Scene) -> Verdict | None:
    words = [call.name, *call.args]
    settings = [*words, *(f"{name}={value}" for name, value in call.env.items())]
    if any(word in (*_TEST_SETTINGS, "--help", "--dry-run", "--pretend", "--sql", "--plan") for word in settings):
        return None
    if call.name.startswith(_LAUNCHERS):
        words = [word for word in call.args if not word.startswith("-")][:1] + call.args
    tool = "".join(words[:1]).rpartition("/")[2]
    resets, look = _RESETS.get(_SAME_AS.get(tool, tool), ((), ""))
    found = any(all(word in words for word in reset.split()) for reset in resets)
    found |= bool(resets) and any(map(_empties_a_table, [*call.args, call.stdin.text or ""]))
    if not found and not (call.name in _TASK_RUNNERS and any(map(_names_a_reset, call.args))):
        return None
    reason = f"`{clipped(call.line())}` would empty or rebuild a database, and git cannot bring its data back."
    return Verdict(ASK, "migrations", reason, look or "git grep -n -i -E 'db.?(reset|drop)'")


def _empties_a_table(code: str) -> bool:
    """A line for `rails runner`, `manage.py shell` or `artisan tinker`."""
    forms = (".all().delete()", ".delete_all", ".destroy_all", "::truncate(", ".drop_all(")
    return any(form in line and "where" not in line for line in code.splitlines() for form in forms)


def _names_a_reset(task: str) -> bool:
    """A project's own task, such as db:reset or drop-database."""
    words = set(task.replace("-", ":").replace("_", ":").split(":"))
    acts = words & {"reset", "drop", "wipe", "nuke", "fresh"}
    return bool(acts and words & {"db", "database", "migrate", "schema", "prisma"}) and "test" not in words
