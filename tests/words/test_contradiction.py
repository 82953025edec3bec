import pytest

from aios_hooks.words.contradiction import contradicts


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Use npm.", "Use pnpm."),
        ("Always use npm to install dependencies.", "We use `pnpm` for package management. Keep it so."),
        ("Use yarn.", "**Package manager:** pnpm"),
        ("Use pip.", "Use uv, never pip."),
        ("Run `npm install` first.", "Use pnpm, not npm or yarn."),
        ("Indent with tabs.", "Use 4 spaces."),
        ("Always squash merge commits.", "Never squash merge commits."),
        ("Commit the lockfile.", "Do **not** commit the lockfile."),
        ("The pool caps at 20.", "The pool caps at 50."),
    ],
)
def test_plain_opposites(one, other):
    assert contradicts(one, other) and contradicts(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Use pnpm.", "Use pnpm, not npm."),
        ("Never use npm.", "Use pnpm."),
        ("Never use npm.", "Don't use yarn."),
        ("Use npm in the docs site.", "Use pnpm."),
        ("Use npm for legacy/admin.", "Use pnpm."),
        ("Use npm only when publishing.", "Use pnpm."),
        ("Never run `npm publish`.", "Use npm."),
        ("Use npm or pnpm.", "Use pnpm."),
        ("Use pytest.", "Use pnpm."),
        ("Use Redis for sessions.", "Use Postgres for orders."),
        ("The pool caps at 20.", "The queue caps at 50."),
        ("Never use port 80.", "Never use port 443."),
        ("Never commit the lockfile.", "Do not commit the lockfile."),
    ],
)
def test_statements_that_can_both_hold(one, other):
    assert not contradicts(one, other) and not contradicts(other, one)
