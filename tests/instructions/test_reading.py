from aios_hooks.instructions.files import folder_governed_by, instruction_files, instruction_files_and_records
from aios_hooks.instructions.statements import read_statements, statements_in


def test_every_clients_files_are_found_once_and_other_projects_are_not(bare_home):
    repo = bare_home.repo()
    ours = [
        ".claude/rules/tests.md",
        ".cursor/rules/style.mdc",
        ".github/copilot-instructions.md",
        ".github/instructions/go.instructions.md",
        "AGENTS.md",
        "GEMINI.md",
        "api/CLAUDE.md",
    ]
    others = ["docs/adr/0001-queue.md", "vendor/lib/AGENTS.md", "build/AGENTS.md", ".claude/commands/x.md"]
    for path in ours + others:
        repo.write(path, "- Use pnpm.\n")
    repo.write(".gitignore", "build/\n")
    (repo.path / "CLAUDE.md").symlink_to("AGENTS.md")
    (bare_home.path / "private.md").write_text("- Not the repo's.\n")
    (repo.path / "api/AGENTS.md").symlink_to(bare_home.path / "private.md")

    assert instruction_files(str(repo.path)) == ours
    assert set(instruction_files_and_records(str(repo.path))) == {*ours, "docs/adr/0001-queue.md"}
    assert read_statements(str(repo.path), ["api/AGENTS.md"]) == []
    assert [folder_governed_by(x) for x in ("AGENTS.md", "api/CLAUDE.md", "api/.claude/rules/a.md")] == [
        "",
        "api",
        "api",
    ]


def test_a_statement_is_a_bullet_a_row_or_a_paragraph_without_code_or_comments():
    text = (
        "---\nglobs: '*.py'\n---\n# Tools\n\n- Use pnpm,\n  never npm. <!-- why -->\n2. Write `<!--` as is.\n\n"
        "````md\n```\n- An example.\n```\n````\n<!--\n- Hidden.\n-->\n## Layout\n| api | Routes |\n|---|---|\n"
        "\nOne paragraph\nof two lines.\n"
    )
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        assert [(x.line, x.heading, x.text) for x in statements_in(saved, "AGENTS.md")] == [
            (6, "Tools", "Use pnpm, never npm."),
            (8, "Tools", "Write `<!--` as is."),
            (19, "Layout", "| api | Routes |"),
            (22, "Layout", "One paragraph of two lines."),
        ]
