"""The reader against bash itself. `show` is a program that records its folder and arguments, and nothing else runs."""

import random
import shutil
import subprocess

import pytest

from aios_hooks.guard.shell.call import REMOTE, UNKNOWN
from aios_hooks.guard.shell.expansion import Shell
from aios_hooks.guard.shell.syntax import UnreadableError
from aios_hooks.guard.shell.walk import calls_in

SNIPPETS = [
    r"""show a 'b c' "d e" f\ g "" '' x''y""",
    r"""show "a\"b" 'a\b' "a\b" \$x "\$x" a#b # comment""",
    r"""show $'a\tb\x41\101\'' "$" a$ "it's" """,
    "show a \\\n  b; sh\\\now c",
    'x="a  b"; show $x "$x" "${x}c" p${x}q',
    'x=; show $x "$x" ${x:-d e} "${x:-d e}" ${x-d} ${x:+y}',
    "f=dir/a.tar.gz; show ${f%.*} ${f%%.*} ${f#*/} ${f##*.}",
    'x=a; x+=b; export y="$x c"; show $y',
    'x=1; x=2 show $x; (x=3); show "$x"',
    'a=(one "two 2"); a+=(three); show "${a[@]}" ${a[@]}',
    'set -- a "b c"; show "$@" "$2"; shift; show "$1"',
    "show ~ ~/x '~' \"~\" a~ of=~/y",
    "show *.txt '*.txt' sub/* no*match .h* ?.txt [a].txt [!a].txt */",
    "p='*.txt'; show $p \"$p\"",
    "show {a,b}c x{1..3} {a,{b,c}}d {} {a} '{a,b}' a{,.bak} {01..03}",
    "cd sub && show here; cd ..; show back; cd sub; cd - > /dev/null; show again",
    "(cd sub; show in); show out; { cd sub; }; show still",
    "cd sub | true; show unmoved",
    'for f in a "b c" *.txt; do show "$f"; done',
    "for d in sub\ndo\n  show $d\ndone",
    "if show a; then show b; fi; case x in (x|y) show c;; esac",
    'f() { show "$1" "$@"; }; f a "b c"; function g { f z; }; g',
    'show "$(echo a b)" $(echo c d) `echo e` "$(echo "f)")"',
    "show \"$(cat <<'EOF'\nit's `not` $(run)\n\nEOF\n)\"",
    'x=v; show "$(cat <<EOF\n$x \\$x "q"\nEOF\n)"',
    "cat <<A > /dev/null; cat <<-B > /dev/null\nshow no\nA\n\tshow no\n\tB\nshow yes",
    "cat <<EOF > /dev/null\n$(show inside)\nEOF",
    "show a 2>&1 >/dev/null b </dev/null c 2>/dev/null; >/dev/null show 2",
    "! show a; [[ a < b && (c == c) ]] && show b; (( 1 + (2) )) && show c",
    "env A=1 show a; command show b; nice -n 1 show c; eval 'show d' e",
    "sh -c 'show \"$1\" b' name a; bash -ec \"cd sub; show 'c d'\"",
    "echo 'show piped' | sh; bash <<< 'show given'",
    "printf '%s\\n' a b | xargs show x; echo c | xargs -I{} show {}.bak {}",
    "printf 'a\\nb c\\n' | while read -r line; do show \"$line\"; done",
    "trap 'show \"$x\"' EXIT; x=late; show early",
    'show "$(pwd)" "$PWD" "$(dirname a/b/c)" "$(basename a/b)"',
    "[ -f a.txt ] || show no; [ ! -f a.txt ] && show no; if [ ! -f a.txt ]; then show no; else show yes; fi",
    "if ! [ -f a.txt ]; then true; fi; ! [ -f a.txt ] || show yes",
    "show then do done fi } esac; show naïve 東京",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shell").resolve()
    for name in ("a.txt", "b.txt", ".hidden", "sub/c", "bin/show"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text('#!/bin/sh\n{ printf \'%s\\0\' "$PWD" "$@"; printf \'\\1\'; } >> "$HOME/.log"\n')
    (folder / "bin/show").chmod(0o755)
    (folder / "home").mkdir()
    return folder


def by_bash(snippet, folder):
    log = folder / "home/.log"
    log.write_text("")
    env = {"HOME": str(folder / "home"), "PATH": f"{folder}/bin:/usr/bin:/bin"}
    subprocess.run(["bash", "-c", snippet], cwd=folder, env=env, stdin=subprocess.DEVNULL, check=True)
    return [record.split("\0")[:-1] for record in log.read_text(encoding="utf-8").split("\1")[:-1]]


def by_reader(snippet, folder):
    calls = calls_in(snippet, Shell(str(folder), {"HOME": str(folder / "home")}))
    return [[call.cwd, *call.args] for call in calls if call.name == "show"]


needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")


@needs_bash
@pytest.mark.parametrize("snippet", SNIPPETS)
def test_the_calls_are_the_ones_that_bash_makes(snippet, folder):
    assert by_reader(snippet, folder) == by_bash(snippet, folder)


@needs_bash
def test_random_words_expand_as_in_bash(folder):
    pieces = [".a", "'b c'", '"d $x"', "$x", "${x}", '"$e"', "\\ ", "\\'", '"\'"', "$(echo p q)", "-", "/", " ", " "]
    pieces += ['"$(echo "r  s")"', "${e:-z}", "$'\\n'", "'\"'", "\\\\", "=", "`echo t`", "'$x'", "\\;", "'#'"]
    chooser = random.Random(3)
    lines = ["show " + "".join(chooser.choices(pieces, k=8)) for _ in range(200)]
    snippet = "\n".join(["x='1  2'; e=", *lines])
    assert by_reader(snippet, folder) == by_bash(snippet, folder)


def test_damaged_text_is_read_or_refused_and_never_crashes(folder):
    chooser = random.Random(5)
    marks = [*"'\"`$(){}[]<>|&;\\\n#*~= \0", "<<", "$(", "${", "((", "do ", "if ", "case ", "\ud800"]
    outcomes = set()
    for _ in range(4000):
        text = chooser.choice(SNIPPETS)
        for _ in range(chooser.randint(1, 4)):
            at = chooser.randrange(len(text) + 1)
            text = text[:at] + chooser.choice(marks) + text[at + chooser.randint(0, 3) :]
        try:
            by_reader(text, folder)
            outcomes.add("read")
        except UnreadableError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize(
    ("snippet", "args"),
    [
        ('show "$NEVER_SET/x"', [UNKNOWN + "/x"]),
        ("show $(date) $((1 + 1))", [UNKNOWN, UNKNOWN]),
        ("x=a; if true; then x=b; fi; show $x", [UNKNOWN]),
        ("x=a; read x; show $x", [UNKNOWN]),
        ("x=a; date | while read x y; do show $x; done", [UNKNOWN]),
        ("show a{1..9999}", ["a" + UNKNOWN]),
    ],
)
def test_what_only_running_would_tell_is_unknown(snippet, args, folder):
    assert by_reader(snippet, folder) == [[str(folder), *args]]


def test_after_a_cd_that_fails_the_next_command_may_run_in_either_folder(folder):
    assert [cwd for cwd, *_ in by_reader("cd typo; show", folder)] == [f"{folder}/typo", str(folder)]
    for careful in ("cd typo && show", "cd typo || exit; show", "set -e; cd typo; show", "mkdir typo; cd typo; show"):
        assert by_reader(careful, folder) == [[f"{folder}/typo"]]


@pytest.mark.parametrize("wrapper", ["ssh -p 2 host", "docker compose -f x exec -T db", "kubectl exec pod --"])
def test_a_command_that_runs_elsewhere_is_marked_so(wrapper, folder):
    last = calls_in(f"{wrapper} show x", Shell(str(folder), {}))[-1]
    assert (last.name, last.args, last.place) == ("show", ["x"], REMOTE)


@pytest.mark.parametrize(
    "text",
    [
        "x" * (256 * 1024 + 1),
        "é" * (129 * 1024),
        "$(" * 65 + ")" * 65,
        "(" * 50_000,
        "${x:-" * 50_000,
        "sudo " * 100 + "x",
        "f() { f; }; f",
        "x=aaaaaaaa; " + "x=$x$x; " * 40,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_input_past_a_limit_is_refused(text, folder):
    with pytest.raises(UnreadableError):
        by_reader(text, folder)


def test_input_within_the_limits_is_read(folder):
    assert len(by_reader("echo $(" * 60 + "show" + ")" * 60, folder)) == 1
    assert len(by_reader("cat <<EOF\n" + "some text\n" * 25_000 + "EOF\nshow", folder)) == 1
