"""Replay two releases of a project, and judge AIOS's checks by the syntax tree.

    python -m benchmarks.anchors flask:2.0.0:3.0.0 rich:12.0.0:13.7.0
    python -m benchmarks.anchors --folders OLD NEW

Every definition in the old release gets an anchor. It is stale if its tree differs in the new release, and sound
otherwise. PyPI wheels are fetched with pip, and never run. Languages other than Python need tree-sitter and its
grammars, such as tree-sitter-go. Exits 1 below 97% of stale anchors flagged or above 3% of sound ones.
"""

import argparse
import ast
import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

from aios_hooks.anchors.checks import check_anchors
from aios_hooks.anchors.versions import Versions
from aios_hooks.formats.anchor import Anchor
from benchmarks.scratch_home import scratch_home

GRAMMARS = {".js": "javascript", ".ts": "typescript", ".go": "go", ".rs": "rust", ".java": "java", ".rb": "ruby"}
DEFINITIONS = ("_declaration", "_definition", "_item", "_spec", "_declarator", "_signature")
RUBY_DEFINITIONS = ("class", "module", "method", "singleton_method")
OWNERS = ("class", "module", "interface", "enum", "trait", "mod_item", "record", "annotation_type")


def python_definitions(source):
    found = defaultdict(list)

    def visit(node, scope):
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                found[scope + child.name].append(ast.dump(child))
                if isinstance(child, ast.ClassDef):
                    visit(child, f"{scope}{child.name}.")
            elif isinstance(child, ast.Assign | ast.AnnAssign | ast.AugAssign):
                for target in getattr(child, "targets", None) or [child.target]:
                    for name in getattr(target, "elts", [target]):
                        if isinstance(name, ast.Name):
                            found[scope + name.id].append(ast.dump(child))
            else:
                visit(child, scope)

    visit(ast.parse(source), "")
    return found


def tree_sitter_definitions(source, language):
    from tree_sitter import Language, Parser

    grammar = importlib.import_module(f"tree_sitter_{language}")
    root = (
        Parser(Language((getattr(grammar, "language", None) or grammar.language_typescript)())).parse(source).root_node
    )
    if root.has_error:
        raise SyntaxError
    found = defaultdict(list)

    def dump(node):
        if not node.children or node.type in ("string_literal", "raw_string_literal"):
            return "" if node.type in (",", ";") else node.text.decode(errors="replace").replace("'", '"')
        return "".join(dump(child) for child in node.children if "comment" not in child.type)

    def whole(node):
        """With what the grammar keeps beside the definition: `export`, a field's type, attributes, decorators."""
        prefix = ""
        if node.type == "variable_declarator" and node == next(
            child for child in node.parent.children if child.type == node.type
        ):
            prefix = "".join(dump(child) for child in node.parent.children if child.start_byte < node.start_byte)
        if "export_statement" in (node.parent.type, node.parent.parent and node.parent.parent.type):
            prefix += "export"
        above = node.prev_named_sibling
        while above and (above.type in ("attribute_item", "decorator") or "comment" in above.type):
            prefix += "" if "comment" in above.type else dump(above)
            above = above.prev_named_sibling
        return prefix + dump(node)

    def type_name(node):
        return (
            node.text.decode()
            .partition("<")[0]
            .partition("[")[0]
            .strip("()")
            .replace("::", " ")
            .rpartition(" ")[2]
            .strip("*&")
        )

    def visit(node, scope):
        for child in node.named_children:
            name = child.child_by_field_name("name")
            if child.type == "impl_item":
                visit(child, f"{scope}{type_name(child.child_by_field_name('type'))}.")
            elif name and (child.type.endswith(DEFINITIONS) or child.type in RUBY_DEFINITIONS):
                receiver = child.child_by_field_name("receiver")
                dotted = scope + (f"{type_name(receiver)}." if receiver else "") + name.text.decode().replace("::", ".")
                if dotted.replace(".", "_").rstrip("?!=").isidentifier():
                    found[dotted].append(whole(child))
                    if any(owner in child.type for owner in OWNERS):
                        visit(child, dotted + ".")
            elif not any(part in child.type for part in ("expression", "function", "block", "import", "static_init")):
                visit(child, scope)

    visit(root, "")
    return found


def definitions(file):
    """Each dotted name's trees. None when the parser rejects the file, which then has no ground truth."""
    if not file.is_file():
        return {}
    try:
        if file.suffix == ".py":
            return python_definitions(file.read_bytes())
        return tree_sitter_definitions(file.read_bytes(), GRAMMARS[file.suffix])
    except (SyntaxError, RecursionError):
        return None


def download(package, version, scratch):
    target = scratch / version
    pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:", "-d", target]
    subprocess.run([*pip, f"{package}=={version}"], check=True)
    with zipfile.ZipFile(next(target.glob("*.whl"))) as wheel:
        wheel.extractall(target / "files")
    return target / "files"


def commit(release, repo):
    git = ["git", "-C", repo, "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    repo.mkdir(exist_ok=True)
    for step in (["init", "-q"], ["rm", "-rq", "--ignore-unmatch", "."]):
        subprocess.run([*git, *step], env=env, check=True)
    shutil.copytree(release, repo, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git"))
    for step in (["add", "-Af"], ["commit", "-qm", "Release", "--allow-empty"]):
        subprocess.run([*git, *step], env=env, check=True)


def replay(old, new, scratch, verbose):
    repo, cache = scratch / "repo", str(scratch / "cache")
    commit(old, repo)
    versions = Versions(str(repo))
    truth, counts = {}, Counter()
    for file in sorted(file for file in old.rglob("*") if file.suffix in (".py", *GRAMMARS)):
        path = file.relative_to(old).as_posix()
        before, after = definitions(file), definitions(new / path)
        for symbol in before if before and after is not None else ():
            anchor = Anchor(path, symbol, versions.head(), versions.on_disk(path).fingerprint(symbol) or "")
            truth[anchor] = "sound" if before[symbol] == after.get(symbol) else "stale"
    commit(new, repo)
    started = time.perf_counter()
    checks = check_anchors(str(repo), list(truth), cache)
    counts["cold"] = time.perf_counter() - started
    check_anchors(str(repo), list(truth), cache)
    started = time.perf_counter()
    check_anchors(str(repo), list(truth), cache)
    counts["warm"] = time.perf_counter() - started
    for anchor, kind in truth.items():
        flagged = checks[anchor].state != "ok"
        found = anchor.fingerprint.startswith("s")
        counts.update({kind: 1, f"{kind} flagged": int(flagged), "not found": int(not found)})
        if verbose and (flagged != (kind == "stale") or not found):
            print(f"  {kind}, {checks[anchor].state}: {anchor}")
    return counts


def report(name, counts):
    caught, false = (counts[f"{kind} flagged"] / max(counts[kind], 1) for kind in ("stale", "sound"))
    each = 1e6 / max(counts["stale"] + counts["sound"], 1)
    print(
        f"{name:30} stale {counts['stale flagged']}/{counts['stale']} ({caught:.1%})"
        f"  sound {counts['sound flagged']}/{counts['sound']} ({false:.1%})  not found {counts['not found']}"
        f"  ms per 1,000: {counts['cold'] * each:.0f} cold, {counts['warm'] * each:.1f} warm"
    )
    return caught >= 0.97 and false <= 0.03


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("releases", nargs="*", metavar="PACKAGE:OLD:NEW")
    parser.add_argument("--folders", nargs=2, type=Path, action="append", default=[], metavar=("OLD", "NEW"))
    parser.add_argument("--verbose", action="store_true", help="list each disagreement")
    args = parser.parse_args()
    if not (args.releases or args.folders) or any(release.count(":") != 2 for release in args.releases):
        parser.error("name PACKAGE:OLD:NEW, or give --folders")
    total = Counter()
    for case in [*args.releases, *args.folders]:
        with tempfile.TemporaryDirectory() as folder:
            if isinstance(case, str):
                package, *releases = case.split(":")
                name, (old, new) = case, [download(package, release, Path(folder)) for release in releases]
            else:
                name, (old, new) = str(case[0])[-30:], case
            with scratch_home() as home:  # only now, since pip needs the user's own settings
                counts = replay(old, new, home, args.verbose)
        report(name, counts)
        total.update(counts)
    return 0 if report("total", total) else 1


if __name__ == "__main__":
    sys.exit(main())
