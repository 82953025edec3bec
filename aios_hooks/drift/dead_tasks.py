"""missing-task: a line runs a package script, make target or task that the repo once defined."""

import os

from aios_hooks.drift.history import History
from aios_hooks.drift.mentions import TaskMention
from aios_hooks.drift.page import Page
from aios_hooks.drift.tasks import Runner, Task, is_manifest
from aios_hooks.formats.finding import Finding
from aios_hooks.instructions.files import folder_governed_by

_MAX_CHANGES = 5


class TaskRule:
    def __init__(self, history: History) -> None:
        self._history = history
        self._manifests: dict[Runner, dict[str, str]] = {}

    def could_have_died(self, task: Task) -> bool:
        """Whether more history might make a finding of it."""
        return bool(self._texts(task.runner)) and not self._defined_in(task)

    def finding(self, page: Page, mention: TaskMention) -> Finding | None:
        task, base = mention.task, self._history.base
        suspects = self._manifests_that_may_have_lost(page, task)
        manifest, last_alive = self._last_definition(task, suspects)
        if not manifest or page.may_mean_absence(mention.line, last_alive):
            return None
        if self._defined_in(task) and not page.ever_said(page.lines[mention.line - 1], last_alive):
            return None  # it may well mean the other package's
        if base and not self._defined_at(base, manifest, task) and page.said(task.name, base):
            return None  # it was broken before this change
        message = f"The {task.runner.noun} {task.name} is no longer in {manifest}."
        return page.finding("missing-task", mention.line, message)

    def _manifests_that_may_have_lost(self, page: Page, task: Task) -> list[str]:
        """In a monorepo, another package's script of the same name does not keep this folder's alive."""
        manifests = self._texts(task.runner)
        defining = self._defined_in(task)
        if not defining:
            return [*manifests, *(path for path in self._history.dead.files if is_manifest(task.runner, path))]
        folder = folder_governed_by(page.path)
        if not task.runs_here or task.runner.noun != "script" or folder in map(os.path.dirname, defining):
            return []
        return [path for path in manifests if os.path.dirname(path) == folder]

    def _last_definition(self, task: Task, manifests: list[str]) -> tuple[str, str]:
        """The manifest that last defined the task, and a commit at which it did."""
        if not manifests:
            return "", ""
        git = self._history.git
        name = task.name.rpartition(":")[2]
        for commit in filter(None, ("HEAD", self._history.base)):
            for manifest in git.paths("diff", "-z", "--name-only", "--no-renames", commit, "--", *manifests):
                if self._defined_at(commit, manifest, task):
                    return manifest, commit
        pattern = name.replace(".", r"\.")
        for commit, manifest in self._history.changes(f"-n{_MAX_CHANGES}", "-G", pattern, "--", *manifests):
            if self._defined_at(f"{commit}^", manifest, task):
                return manifest, f"{commit}^"
        return "", ""

    def _defined_in(self, task: Task) -> list[str]:
        """The manifests of the checkout that define the task."""
        return [path for path, text in self._texts(task.runner).items() if task.runner.defines(text, task.name)]

    def _defined_at(self, commit: str, manifest: str, task: Task) -> bool:
        return task.runner.defines(self._history.text_at(commit, manifest), task.name)

    def _texts(self, runner: Runner) -> dict[str, str]:
        if runner not in self._manifests:
            paths = [path for path in self._history.files if is_manifest(runner, path)]
            self._manifests[runner] = {path: self._history.text_now(path) for path in paths}
        return self._manifests[runner]
