"""Each sample marks its values V1, V2, … and lists, for each symbol, the values that are part of it."""

import random
import re

import pytest

from aios_hooks.anchors.symbols.document import Document

SAMPLES = {
    "pool.py": (
        '''
SIZE: int = V1  # def connect(): V0
A, B = V2, 0
TEXT = """
def connect(): V3
"""
@retry(V4)
async def connect(url,
a=V5):
    return f"{url["x"]} {V6}"
class Pool(Base):
    limit = V7
    def __init__(self): self.open = V8
    @property
    def size(self):
        return V9
    @size.setter
    def size(self, value):
        V10
if FAST:
    def close(): V11
''',
        {"SIZE": [1], "B": [2], "connect": [4, 5, 6], "Pool": [7, 8, 9, 10], "Pool.limit": [7], "Pool.open": [8]}
        | {"Pool.size": [9, 10], "size": [9, 10], "close()": [11]},
    ),
    "pool.tsx": (
        """
import { connect } from './V1'
export const SIZE: Map<A, B> = V2, OTHER = /[}'"]/.test(V3)
// function connect() { V0 }
export default async function connect<T extends { a: 1 }>(url: string): Promise<T> {
  return `} ${url ? `${V4}` : '}'}`
}
const View = () => <p>Don't {V5} <a href="/">http://x</a></p>
export interface Options { size?: V6; open(a: A): V7 }
type Id =
  | V8
  | V9
@Injectable(V10)
class Pool extends Base<A, B> implements C, D {
  private static limit = V11
  @Log()
  async close(): Promise<void> { V12 }
  get size() { return V13 }
}
Pool.prototype.drain = function () { V14 }
module.exports = define({ server: { port: V15, 'host': V16 } })
""",
        {"SIZE": [2], "OTHER": [3], "connect": [4], "View": [5], "Options.size": [6], "Options": [6, 7], "Id": [8, 9]}
        | {"Pool": [10, 11, 12, 13], "Pool.limit": [11], "Pool.close": [12], "Pool#size": [13], "Pool.drain": [14]}
        | {"server.port": [15], "host": [16]},
    ),
    "pool.go": (
        """
package db
const Size = V1 /* V0 */
const (
	Low, Mid = V2, 0
	High = V3
)
var raw = `} V4`
type Pool[T any] struct {
	a, Limit V5
	Name V6 `json:"name"`
}
func (p *Pool[T]) Close() (err error) { return V7('}') }
func Connect[T any](a interface{}) func() {
	return V8
}
""",
        {"Size": [1], "Mid": [2], "High": [3], "raw": [4], "Pool": [5, 6], "Pool.Limit": [5], "Pool.Close": [7]}
        | {"(*Pool).Close": [7], "Connect": [8]},
    ),
    "pool.rs": (
        """
#![allow(V1)]
pub const SIZE: usize = V2; /* /* nested */ V0 */
static mut RAW: &'static str = r#"}" V3"#;
#[derive(V4)]
pub(crate) struct Pool<'a, T> { pub limit: HashMap<A, V5>, name: V6 }
impl<'a, T> Drop for db::Pool<'a, T> where T: A, U: B {
    fn drop(&mut self) { V7('}') }
}
impl Pool { pub const fn new<F: Fn() -> A>() -> Result<A, B> { V8 } }
enum State { Open(V9), Shut { a: V10 } }
macro_rules! pool { () => { V11 }; }
""",
        {"SIZE": [2], "RAW": [3], "Pool": [4, 5, 6], "Pool.limit": [5], "Pool::drop": [7], "Pool::new": [8]}
        | {"State::Open": [9], "State": [9, 10], "pool": [11]},
    ),
    "Pool.java": (
        """
package db;
/** V0 */
public class Pool<K, V> implements A, B {
    private static final Map<K, V> SIZE = V1, OTHER = V2;
    @Override @Retry(times = V3)
    public <T> List<T> connect(String url) throws A, B { return connect("}", '{', V4); }
    void connect() { V5(); }
    int[] ports = { V6 };
    enum State { OPEN(V7), SHUT(V8); }
    record Pair(V9 a) {}
}
""",
        {"SIZE": [1], "Pool.OTHER": [2], "Pool.connect": [3, 4, 5], "ports": [6], "State.OPEN": [7], "Pair": [9]},
    ),
    "pool.rb": (
        """
module Db
  SIZE = V1 # V0
  class Pool < Base
    attr_reader :limit, :V2
    def self.connect(url)
      return if url.end?
      text = <<~SQL
        end V3
      SQL
      while busy do wait end
      begin wait end until /a
        'b/x
      rows.each do |row| puts "#{row["end"]} V4" end
    end
    def open? = V5
    def size= value
      @size = if value =~ /end'/ then %w[end V6] else { end: :end } end
    end
    private def close; V7; end
  end
end
""",
        {"Db::SIZE": [1], "limit": [2], "Pool.connect": [3, 4], "Pool#open?": [5], "size=": [6], "close": [7]}
        | {"Db::Pool": [2, 3, 4, 5, 6, 7]},
    ),
    "tsconfig.json": (
        '{"db": {"size": "V1", /* V0 */ "hosts": ["V2", {"url": "http://V3"}],}, "size": "V4"}',
        {"db.size": [1], "db.hosts": [2, 3], "db.hosts[1].url": [3], "db": [1, 2, 3], "size": [4]},
    ),
    "compose.yml": (
        """
db: &db
  size: V1 # V0
  hosts:
  - V2
  - url: http://x#V3
    note: it's V4
  script: |
    size: V5
    # V6
"on": {push: [V7],
  pull: V8}
""",
        {"db.size": [1], "db.hosts": [2, 3, 4], "url": [3], "script": [5, 6], "on.push": [7], "on": [7, 8]},
    ),
    "pyproject.toml": (
        '''
name = "V1" # V0
[tool.db]
hosts = [
  "V2", # V0
]
text = """
name = V3
"""
pool = { size = "V4", idle = "V5" }
[[bin]]
path = 'V6'
''',
        {"name": [1], "tool.db": [2, 3, 4, 5], "hosts": [2], "pool.size": [4], "bin": [6]},
    ),
    "setup.cfg": ("[db]\n; V0\nsize = V1\nhosts =\n  V2\n  a=V3\n[web]\nsize: V4\n", {"db.size": [1], "hosts": [2, 3]}),
    ".env.local": ("# V0\nexport SIZE=V1 # V0\nHOST='V2 #'\nDB_PASS=V3\n", {"SIZE": [1], "HOST": [2], "DB_PASS": []}),
}


def fingerprint(path, source, symbol=""):
    return Document(path, source.encode()).fingerprint(symbol)


@pytest.mark.parametrize(("path", "symbol"), [(path, symbol) for path in SAMPLES for symbol in SAMPLES[path][1]])
def test_a_symbol_is_flagged_by_its_own_edits_and_no_others(path, symbol):
    source, symbols = SAMPLES[path]
    pinned = fingerprint(path, source, symbol)
    values = sorted({int(number) for number in re.findall(r"\bV(\d+)", source)})
    flagged = [n for n in values if fingerprint(path, re.sub(rf"\bV{n}\b", "Other", source), symbol) != pinned]
    assert pinned.startswith("s")
    assert flagged == symbols[symbol]
    assert fingerprint(path, "\ufeff" + source.replace("\n", "\r\n"), symbol) == pinned


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "def f(a,b) :\n\treturn a+b", "def f(\n    a,\n    b,\n):\n    return (\n        a + b\n    )\n"),
        ("a.py", "x = u'a\"b' 'c'; y = 0XFF, 1.", 'x = "a\\"bc"\ny = (0xff, 1.0)'),
        (
            "a.py",
            "class A():\n  '''a\n  b'''\n  def f(s): ...",
            'class A:\n    """a b"""\n\n    def f(s):\n        ...',
        ),
        ("a.py", "if (a and \\\n b) or (c): x = f'{a[\"k\"]}'", "if a and b or c:\n    x = f\"{a['k']}\""),
        ("a.py", "x = 'a b'", "x = (\n    'a'\n    ' b'\n)"),
        ("a.js", "const f = x => ({'a': 1})\n", "const f = (x) => ({\n  a: 1,\n});\n"),
        ("a.jsx", "const V = () => <p>a</p>", "const V = () => (\n  <p>\n    a\n  </p>\n);"),
        ("a.go", "func f() { a(1, 2); b() }", "func f() {\n\ta(\n\t\t1,\n\t\t2,\n\t)\n\tb()\n}"),
        ("a.rs", "fn f<A,B>() where A: C {g(1)}", "fn f<\n A,\n B,\n>()\nwhere\n    A: C,\n{\n    g(1)\n}"),
        ("a.rb", "def f; g('a'); end", 'def f\n  g("a")\nend'),
        ("a.json", '{"a":1,"b":[2]}', '{\n  "b": [\n    2\n  ],\n  "a": 1\n}'),
        ("a.yml", "a: [x, 'y z']\nb: {c: 1}", 'a:\n    - x\n    - "y z"\nb:\n    c: 1'),
        ("a.toml", "a = { b = 'x' }", '[a]\nb = "x"'),
        ("a.md", "one two\nthree", "one\ntwo three\n"),
    ],
)
def test_reformatting_keeps_the_fingerprint(path, before, after):
    assert fingerprint(path, before) == fingerprint(path, after)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "x = (a + b) * c", "x = a + b * c"),
        ("a.py", "x = a - (b - c)", "x = a - b - c"),
        ("a.py", "x = (1,)", "x = (1)"),
        ("a.py", "f((a, b))", "f(a, b)"),
        ("a.py", "x = 'a b'", "x = 'a  b'"),
        ("a.py", "x = '{a}'", "x = f'{a}'"),
        ("a.py", "if a:\n  b\n  c", "if a:\n  b\nc"),
        ("a.js", "x = !(a && b)", "x = !a && b"),
        ("a.rs", "fn f() { g() }", "fn f() { g(); }"),
        ("a.json", '{"a": 1}', '{"a": "1"}'),
        ("a.yml", "a: [x, y]", "a: [y, x]"),
        ("a.bin", "\0a", "\0b"),
    ],
)
def test_a_change_that_looks_like_reformatting_is_seen(path, before, after):
    assert fingerprint(path, before) != fingerprint(path, after)


def test_ruby_division_is_not_a_regular_expression():
    assert fingerprint("a.rb", "def a\n  @x / 2\nend\ndef b\n  @y / 2\nend", "b").startswith("s")


def test_a_go_constant_changes_with_its_place_under_iota():
    source = "const (\n A = iota\n B\n)"
    assert fingerprint("a.go", source, "B") != fingerprint("a.go", source.replace(" B", " New\n B"), "B")


def test_a_namesake_that_comes_later_does_not_flag_a_method():
    source = "class A:\n  def run(self): 1\n"
    later = Document("a.py", (source + "class B:\n  def run(self): 2\n").encode())
    assert later.holds("run", fingerprint("a.py", source, "run"))


def test_a_symbol_with_no_definition_falls_back_to_the_whole_file():
    assert fingerprint("a.c", "int size = 1;", "size") == fingerprint("a.c", "int size = 1;")
    assert fingerprint("a.py", "from db import size", "size") == fingerprint("a.py", "from db import size")
    assert fingerprint("a.py", "sizes = 1 # size", "size") is None


@pytest.mark.parametrize(
    ("path", "source"),
    [
        (".env", "STRIPE_KEY={}"),
        (".env", "DATABASE_URL=postgres://app:{}@db/app"),
        ("a.yml", "db:\n  password: {}"),
        ("a.yml", "environment:\n- DB_PASSWORD={}"),
        ("secrets.json", '["{}"]'),
        ("a.py", "DB_PASSWORD: str = '{}'"),
        ("a.py", "x = os.getenv('PASSWORD', '{}')"),
        ("a.sh", "export PASSWORD={}"),
        (".pgpass", "db:5432:app:app:{}"),
    ],
)
def test_a_secret_leaves_no_trace_in_a_fingerprint(path, source):
    assert fingerprint(path, source.format("one")) == fingerprint(path, source.format("two"))


@pytest.mark.parametrize("path", SAMPLES)
def test_broken_code_still_has_a_fingerprint(path):
    rng = random.Random(1)
    pieces = re.findall(r"\w+|\W", SAMPLES[path][0])
    sources = ["".join(rng.choices(pieces, k=rng.randrange(30))) for _ in range(300)]
    sources += ["".join(piece for piece in pieces if rng.random() > 0.1) for _ in range(30)]
    for source in [*sources, "(" * 2000, "{a:" * 2000, "- " * 2000, "`${" * 2000]:
        assert fingerprint(path, source).startswith("f")


def test_fingerprints_never_change():
    """Vaults keep them for ever. If this fails, give the new method a letter of its own."""
    pinned = {
        path: fingerprint(path, source, next(iter(symbols))) + fingerprint(path, source)
        for path, (source, symbols) in SAMPLES.items()
    }
    assert pinned == {
        "pool.py": "s4k3283ffc30e7q0",
        "pool.tsx": "sr3pp9sfffddvrk1",
        "pool.go": "sjpdb4rvfmrjz6xj",
        "pool.rs": "s8t39tbwfpngcvms",
        "Pool.java": "sxmedb34f8q049rb",
        "pool.rb": "smktps3ff7yjnt91",
        "tsconfig.json": "se5r4s77fytnypy3",
        "compose.yml": "se5r4s77fz61kzeh",
        "pyproject.toml": "se5r4s77fp7zbyve",
        "setup.cfg": "se5r4s77fdj2ewtp",
        ".env.local": "se5r4s77fc9v5xby",
    }
