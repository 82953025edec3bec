"""Checking a wired checkout ahead of time, and leaving the result for the next session's start."""

from aios_hooks.drift.run import check
from aios_hooks.formats.finding import Finding
from aios_hooks.formats.text import lines_of
from aios_hooks.instructions.files import instruction_files, read_in_checkout
from aios_hooks.instructions.outdated import Outdated, Watch, line_key
from aios_hooks.repo.checkout import checkout_at
from aios_hooks.vault.vault import Vault

_MAX_WATCHED = 500  # each costs a start one `stat`


def refresh_outdated(vault: Vault, checkout: str) -> list[str]:
    """Returns the lines that are out of date now, as `Outdated.lines` does."""
    if not checkout_at(checkout):
        return []  # without git, nothing can be judged
    outdated = Outdated(vault, checkout)
    files = instruction_files(checkout)
    stamp = outdated.stamp(files)
    report = check(checkout, files)
    unreadable = {finding.path for finding in report.findings if finding.rule == "unreadable"}
    texts = {file: lines_of(read_in_checkout(checkout, file)) for file in files if file not in unreadable}

    def watch(finding: Finding, path: str) -> Watch:
        return finding.path, line_key(texts[finding.path][finding.line - 1]), finding.message, path

    paths = dict(report.by_path)
    findings = [x for x in dict.fromkeys([*report.findings, *paths]) if x.path in texts][:_MAX_WATCHED]
    outdated.save(files, stamp, [watch(finding, paths.get(finding, "")) for finding in findings])
    return outdated.lines()
