"""What a name says about a file: made by a tool and made again at will, or irreplaceable."""

import os

from aios_hooks.guard.secret_names import is_secret_file

_GENERATED = """
    node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .eggs .venv
    .ipynb_checkpoints .next .nuxt .svelte-kit .turbo .parcel-cache .vite .angular .astro .docusaurus .expo .output
    .nyc_output .sass-cache .eslintcache .gradle .dart_tool .stack-work .terraform .terragrunt-cache .serverless
    .aws-sam cdk.out htmlcov .coverage coverage.xml lcov.info junit.xml .DS_Store Thumbs.db nohup.out a.out DerivedData
    CMakeFiles CMakeCache.txt .pnpm-store .import_linter_cache playwright-report test-results storybook-static
    _npx _cacache .cxx .nx .metro-cache .phpunit.cache .phpunit.result.cache .rspec_status .ccls-cache
    dist-newstyle zig-out .zig-cache package-lock.json yarn.lock pnpm-lock.yaml poetry.lock uv.lock Cargo.lock
"""
_GENERATED_ENDINGS = (".pyc", ".pyo", ".egg-info", ".o", ".class", ".tsbuildinfo", ".gcda", ".gcno")
_SCRATCH_ENDINGS = (
    *(".log", ".tmp", ".temp", ".bak", ".orig", ".rej", ".swp", ".swo", ".pid", ".sock", ".out", ".prof", ".cache"),
    *(".so", ".a", ".dylib", ".whl", ".map", ".aux", ".toc", ".lock", "~"),
)
# A project may keep source under any of these, so they count only where git tracks nothing inside.
_OUTPUT_FOLDERS = "build _build .build dist out target obj coverage venv Pods _site tmp .tmp temp .cache logs"
_OUTPUT_IF_IGNORED = "output bin env vendor deps site public cache log generated gen artifacts reports"
_DATA_ENDINGS = (".db", ".sqlite", ".sqlite3", ".duckdb", ".rdb", ".tfstate")
_GENERATED_NAMES = frozenset(_GENERATED.split())
_OUTPUT_NAMES = frozenset(_OUTPUT_FOLDERS.split())


def is_generated(name: str) -> bool:
    """A tool made it, wherever it lies."""
    return name in _GENERATED_NAMES or name.endswith(_GENERATED_ENDINGS) or name.startswith(".coverage.")


def is_scratch(name: str) -> bool:
    return is_generated(name) or name.endswith(_SCRATCH_ENDINGS) or ".log." in name


def is_output_folder(name: str, ignored: bool) -> bool:
    if ignored and (name in _OUTPUT_IF_IGNORED.split() or name.startswith(("build-", "build_", "dist-", "bazel-"))):
        return True
    return name in _OUTPUT_NAMES or name.startswith(("cmake-build", ".venv"))


def is_precious(path: str) -> bool:
    """Secrets and local databases: ignored by git, and yet not to be had again."""
    name = os.path.basename(path).lower()
    return is_secret_file(path) or (name.endswith(_DATA_ENDINGS) and "test" not in name and "cache" not in name)
