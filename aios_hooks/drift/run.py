"""Running every rule over a checkout's instruction files."""

import os
from dataclasses import dataclass, field, replace

from aios_hooks.anchors.versions import path_within
from aios_hooks.drift import dead_paths
from aios_hooks.drift.dead_symbols import SymbolRule
from aios_hooks.drift.dead_tasks import TaskRule
from aios_hooks.drift.history import History
from aios_hooks.drift.mentions import Mention, PathMention, SymbolMention, TaskMention, mentions_in
from aios_hooks.drift.page import Page
from aios_hooks.drift.stale_facts import stale_facts
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.finding import Finding
from aios_hooks.formats.text import one_line
from aios_hooks.instructions.files import instruction_files
from aios_hooks.repo.checkout import find_checkout


@dataclass
class Report:
    files: list[str]
    findings: list[Finding] = field(default_factory=list)
    # What is named and not there, where only history that this clone lacks could tell whether it ever was.
    unjudged: list[Finding] = field(default_factory=list)
    # For each path that is named: the finding that holds, or would hold, while that path is absent.
    by_path: list[tuple[Finding, str]] = field(default_factory=list)


def checkout_around(folder: str) -> str:
    checkout = find_checkout(folder)
    if not checkout:
        raise UsageError(f"{folder} is not in a git repo. Only git's history can tell what the code has outgrown.")
    return checkout.root


def files_in(checkout: str, given: list[str]) -> list[str]:
    """The files that the user named, from the checkout's root. A folder stands for the instruction files in it."""
    files = []
    for name in given:
        path = path_within(checkout, os.path.abspath(name))
        if path is None:
            raise UsageError(f"{name} is outside the repo at {checkout}.")
        if os.path.isdir(name):
            files += [each for each in instruction_files(checkout) if path == "." or each.startswith(f"{path}/")]
        elif os.path.isfile(name):
            files.append(path)
        else:
            raise UsageError(f"There is no file {name}.")
    return list(dict.fromkeys(files))


def check(checkout: str, files: list[str], base: str = "") -> Report:
    """With `base`, a line that was already wrong at that revision is left out."""
    history = History(checkout, base)
    report = Report(files)
    pages = _read_pages(history, report)
    mentions = [(page, mention) for page in pages for mention in mentions_in(page.text)]
    _check_paths(history, mentions, report)
    _check_tasks(history, mentions, report)
    _check_symbols(history, mentions, report)
    report.findings += [finding for page in pages for finding in stale_facts(history, page)]
    findings = (replace(finding, message=one_line(finding.message)) for finding in report.findings)
    report.findings = sorted(set(findings), key=lambda x: (files.index(x.path), x.line, x.message))
    return report


def _read_pages(history: History, report: Report) -> list[Page]:
    pages = []
    for path in report.files:
        try:
            pages.append(Page(history, path))
        except (AiosError, OSError) as error:
            report.findings.append(Finding("unreadable", path, 1, str(error)))
    return pages


def _check_paths(history: History, mentions: list[tuple[Page, Mention]], report: Report) -> None:
    absent = []
    for page, mention in mentions:
        if not isinstance(mention, PathMention):
            continue
        if path := dead_paths.found_on_disk(history, page, mention):
            if path in history.alive and not dead_paths.is_generated(page, mention):
                report.by_path.append((page.finding("missing-path", mention.line, f"{mention.path} is gone."), path))
        else:
            absent.append((page, mention))
    history.look_further_back_for([path for page, mention in absent for path in page.readings_of(mention.path)])
    for page, mention in absent:
        if finding := dead_paths.dead_path(history, page, mention):
            report.findings.append(finding)
            report.by_path.append((finding, page.readings_of(mention.path)[0]))
        elif _lacks_history(history) and dead_paths.could_have_died(history, page, mention):
            report.unjudged.append(page.finding("missing-path", mention.line, mention.path))


def _check_tasks(history: History, mentions: list[tuple[Page, Mention]], report: Report) -> None:
    rule = TaskRule(history)
    for page, mention in mentions:
        if not isinstance(mention, TaskMention):
            continue
        if finding := rule.finding(page, mention):
            report.findings.append(finding)
        elif _lacks_history(history) and rule.could_have_died(mention.task):
            report.unjudged.append(page.finding("missing-task", mention.line, mention.task.name))


def _check_symbols(history: History, mentions: list[tuple[Page, Mention]], report: Report) -> None:
    symbols = [(page, mention) for page, mention in mentions if isinstance(mention, SymbolMention)]
    rule = SymbolRule(history, [mention for _, mention in symbols])
    for page, mention in symbols:
        if finding := rule.finding(page, mention):
            report.findings.append(finding)
        elif _lacks_history(history) and rule.could_have_died(page, mention):
            report.unjudged.append(page.finding("missing-symbol", mention.line, mention.symbol))


def _lacks_history(history: History) -> bool:
    """The base alone is enough to judge a change by."""
    return not (history.is_whole or history.base)
