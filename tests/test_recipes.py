"""Every shipped command, skill and subagent, found by glob."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from aios_hooks.skills.check import BUILT_IN, estimate_tokens
from tests.harness.claude import run, text, tool
from tests.reference import calls_in, parse
from tests.scratch import ROOT

STREAMED = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]


@dataclass
class Recipe:
    path: Path

    def __post_init__(self):
        parts = self.path.relative_to(ROOT).parts
        self.is_subagent, self.in_vault = parts[0] == "agents", parts[1] == "vault"
        self.is_skill = self.path.name == "SKILL.md"
        self.name = self.path.parent.name if self.is_skill else self.path.stem
        _, header, self.body = self.path.read_text().split("---\n", 2)
        self.fields = yaml.safe_load(header)

    @property
    def whole(self):
        """With a skill's other files."""
        others = self.path.parent.rglob("*.md") if self.is_skill else []
        return "\n".join([self.body, *(path.read_text() for path in others if path != self.path)])


PATTERNS = ("commands/**/*.md", "agents/**/*.md", "skills/**/SKILL.md")
RECIPES = [Recipe(path) for pattern in PATTERNS for path in sorted(ROOT.glob(pattern))]
SUBAGENTS = [recipe for recipe in RECIPES if recipe.is_subagent]
COMMANDS = [recipe for recipe in RECIPES if not recipe.is_subagent]


def each(recipes):
    return pytest.mark.parametrize("recipe", recipes, ids=[recipe.name for recipe in recipes])


@pytest.mark.parametrize("call", ["aios plan", "aios skill make x", "aios log - --into backlog", "aios archive now"])
def test_a_wrong_call_does_not_parse(call):
    assert calls_in(f"Run `{call}`.\n```sh\n{call} <<'END'\ntext\nEND\n```") == [call, call]
    with pytest.raises(Exception, match=r"plan|make|--into|now"):
        parse(call)


@each(RECIPES)
def test_every_aios_call_parses(recipe):
    for call in calls_in(recipe.whole):
        parse(call)
    for allowed in re.findall(r"Bash\((aios [^)]*?)(?: -.*?)?(?: ?\*)?\)", recipe.fields.get("allowed-tools", "")):
        parse(allowed)


@each(RECIPES)
def test_it_is_short_with_steps_and_anti_goals(recipe):
    steps, _, anti_goals = recipe.body.rpartition("\n## Anti-Goals\n")
    assert re.search(r"^1\. .*^2\. ", steps, re.MULTILINE | re.DOTALL)
    assert anti_goals.strip().startswith("- ")
    assert estimate_tokens(recipe.body) <= 1500


@each(RECIPES)
def test_user_text_is_never_pasted_into_a_shell(recipe):
    assert "!`" not in recipe.body
    assert not [call for call in calls_in(recipe.whole) if "$" in call]
    assert not re.search(r"<<-?\w", recipe.whole)  # the shell expands a heredoc whose delimiter has no quotes


@each(RECIPES)
def test_what_it_names_is_there(recipe):
    at_hand = {each.name for each in SUBAGENTS if recipe.in_vault or not each.in_vault}
    named = set(re.findall(r"`([a-z-]+)`", recipe.body)) & {each.name for each in SUBAGENTS}
    assert named | set(re.findall(r"`([a-z-]+)` subagent", recipe.body)) <= at_hand
    assert set(re.findall(r"`/([a-z-]+)[` ]", recipe.body)) <= {each.name for each in COMMANDS}.union(BUILT_IN)
    for target in re.findall(r"\]\((references/[^)]+)\)", recipe.body):
        assert (recipe.path.parent / target).is_file()


@each(SUBAGENTS)
def test_a_subagent_names_its_model_and_few_tools(recipe):
    assert recipe.fields["name"] == recipe.name
    assert recipe.fields["model"] in ("haiku", "sonnet")
    assert 1 <= len(recipe.fields["tools"].split(",")) <= 3


@each([recipe for recipe in COMMANDS if recipe.name in ("plan-day", "close-day", "weekly-review")])
def test_a_routine_is_open_to_the_skill_tool_through_which_loop_runs_it(recipe):
    assert not recipe.fields.get("disable-model-invocation")


def test_the_descriptions_loaded_in_a_wired_repo_total_under_500_tokens():
    listed = [f"- {recipe.name}: {recipe.fields['description']}" for recipe in RECIPES if not recipe.in_vault]
    assert estimate_tokens("\n".join(listed)) < 500


def claude(folder, prompts, turns=(), home=None, *args):
    """One session of several prompts. Returns the run, and the names that the client lists."""
    lines = [json.dumps({"type": "user", "message": {"role": "user", "content": prompt}}) for prompt in prompts]
    stdin = "\n".join(lines) + "\n"
    outcome = run(folder, None, turns, {"AIOS_BACKGROUND": "0"}, args=[*STREAMED, *args], stdin=stdin, home=home)
    assert outcome.returncode == 0, outcome.stdout[-2000:] + outcome.stderr
    start = next(x for x in map(json.loads, outcome.stdout.splitlines()) if x.get("subtype") == "init")
    return outcome, {*start["slash_commands"], *start["agents"]}


def test_a_wired_repo_gets_the_everyday_recipes_and_none_shadows_a_built_in(repo, tmp_path):
    names = [recipe.name for recipe in RECIPES]
    (tmp_path / "empty").mkdir()
    _, built_in = claude(tmp_path / "empty", ["hello"])
    assert "compact" in built_in
    assert len(set(names)) == len(names)
    assert not set(names) & built_in.union(BUILT_IN)
    turns = [tool("Skill", skill="plan-day")]
    outcome, listed = claude(repo.path, ["/loop 1d /plan-day"], turns, repo.home.path, "--allowedTools", "Skill")
    assert listed & set(names) == {recipe.name for recipe in RECIPES if not recipe.in_vault}
    assert outcome.saw("Draft a plan for today")


def test_in_the_vault_the_client_lists_and_expands_every_recipe(home):
    launches = [
        {"name": "Agent", "input": {"subagent_type": x.name, "description": "Try it", "prompt": f"Task of {x.name}."}}
        for x in SUBAGENTS
    ]
    for launch in launches:
        launch["input"]["run_in_background"] = False
    prompts = ["Start the subagents.", *(f"/{recipe.name} what's new" for recipe in COMMANDS)]
    outcome, listed = claude(home.vault, prompts, [{"tools": launches}, text("done", repeat=True)], home.path)
    assert listed >= {recipe.name for recipe in RECIPES}
    for recipe in RECIPES:
        ending = recipe.body.rpartition("## Anti-Goals")[2].strip()
        requests = [x for at, x in enumerate(outcome.requests) if outcome.saw(ending, at)]
        assert requests, f"{recipe.name} never reached the model"
        if recipe.is_subagent:
            assert recipe.fields["model"] in requests[0]["model"]
            assert {tool["name"] for tool in requests[0]["tools"]} == set(recipe.fields["tools"].split(", "))
        elif "$ARGUMENTS" in recipe.body:
            assert "$ARGUMENTS" not in json.dumps(requests[0]["messages"])


@each([recipe for recipe in RECIPES if recipe.is_skill])
def test_a_skill_keeps_to_the_agent_skills_spec(recipe):
    assert recipe.fields.keys() <= {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
    assert re.fullmatch(r"(\w+(\([^()]*\))?( |$))*", recipe.fields.get("allowed-tools", ""))


def test_the_client_reads_a_skills_tools_apart_though_each_holds_spaces(home):
    turns = [tool("Bash", command="aios log 'Chose cents over floats.' --to decisions --scope main"), text("Done.")]
    outcome, _ = claude(home.repo().path, ["/aios-decide cents or floats"], turns, home.path)
    assert outcome.saw("Recorded")
