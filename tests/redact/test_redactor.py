import random
import string
import subprocess
import sys
from pathlib import Path

import pytest

from aios_hooks.redact.redactor import find_secrets, redact

RNG = random.Random(7)


def made_up(length, alphabet=string.ascii_letters + string.digits):
    return "".join(RNG.choices(alphabet, k=length))


def hexadecimal(length):
    return made_up(length, "0123456789abcdef")


def pem_line(edge):
    return f"-----{edge} RSA PRIVATE" + " KEY-----"


KEYS = [
    "ghp_" + made_up(36),
    "ghp_" + "a" * 36,
    "github_pat_" + made_up(22) + "_" + made_up(59),
    "sk-ant-" + "api03-" + made_up(93) + "AA",
    "sk-" + made_up(48),
    "AKIA" + made_up(16, string.ascii_uppercase),
    "AIza" + made_up(35),
    "xoxb-" + made_up(12, string.digits) + "-" + made_up(24),
    "sk_live_" + made_up(24),
    "glpat-" + made_up(20),
    "npm_" + made_up(36),
    "SG." + made_up(22) + "." + made_up(43),
    "eyJ" + made_up(20) + ".eyJ" + made_up(3000) + "." + made_up(43),
]
PASSWORD = "hunter" + "2"
LABELLED = [
    *[
        (form, value)
        for value in (PASSWORD, made_up(24), "Tr0ub4" + "dor&3!", "p@ss" + "w0rd")
        for form in (
            "DB_PASSWORD={}",
            "export PGPASSWORD='{}' && psql",
            "password: {}",
            '{{"password": "{}", "user": "app"}}',
            '{{\\"password\\": \\"{}\\"}}',
            'password: str = "{}"',
            "dbPassword := `{}`",
            "the staging password is {}, by the way",
            "**Password:** {}",
            "<password>{}</password>",
            "psql --password {} -h db",
            "mysql -u root -p{} app",
            "curl -u admin:{} https://example.com",
            "postgres://app:{}@db:5432/app",
            "redis://:{}@cache",
            "Server=db;Password={};Database=app",
            "CREATE USER app WITH PASSWORD '{}';",
        )
    ],
    *[
        (form, value)
        for value in (made_up(32), hexadecimal(40), made_up(700))
        for form in (
            "API_KEY={}",
            "aws_secret_access_key = {}",
            "SECRET_KEY_BASE={}",
            "DATADOG_KEY={}",
            "Authorization: Bearer {}",
            "curl -H 'Authorization: Basic {}' localhost",
            "X-Api-Key: {}",
            "https://example.com/?access_token={}&page=2",
            "//registry.example.com/:_authToken={}",
            "my api token is {}.",
            "https://{}@example.com/repo.git",
        )
    ],
    *[
        (form, value)
        for value in (PASSWORD, made_up(28))
        for form in (
            "echo {} | docker login -u ci --password-stdin ghcr.io",
            "echo -n '{}'|helm registry login --password-stdin host",
            "printf '%s' \"{}\" \\\n  | gh auth login --with-token",
            "echo {} | sudo -S apt update",
            "podman login --password-stdin host <<< '{}'",
            "vault login {}",
            "vault login -no-print {} && make",
            "vault operator unseal {}",
            "keytool -list -keystore app.jks -storepass {}",
            "jarsigner -keypass {} app.jar",
            "openssl pkcs12 -export -passout pass:{}",
            "ldapsearch -D cn=admin -w {}",
            "STRIPE_SK={}",
            "export WIFI_PSK='{}'",
            "create user app identified by {};",
            "ALTER USER app IDENTIFIED WITH caching_sha2_password BY '{}'",
            "grant usage on db.* to 'app'@'%' identified by '{}'",
        )
    ],
    ("keytool -list -storepass {}", "changeit"),
    ("here is the key for staging: {}", made_up(40)),
    ("DB_PASS={}", "swordfish"),
    ("the password is {}", "Lli()D.qA" + ",XW6/&r"),
    ("DB_PASS={}", "Xk9(2m" + "!p#q"),
    ("- name: DB_PASSWORD\n  value: {}", made_up(12)),
    ("Cookie: session={}; theme=dark", made_up(32)),
    ("DB_PASS={}", "summer.breeze"),
    ("Host=db;Password={};Pooling=true", "summer-breeze"),
    ("machine example.com login ci password {}", "swordfish"),
    ("JWT_SECRET={}", "supersecretvalue"),
    ("db:\n  password: {}\n", "swordfish"),
    ('PASSPHRASE="{}"', "correct horse battery staple"),
    ("https://hooks.slack.com/services/{}", "T0123/B0123/" + made_up(24)),
]
HARMLESS = """\
the token: expires hourly
max_tokens=4096
password = os.environ["X"]
API_KEY=$KEY
API_KEY=${OPENAI_API_KEY} TOKEN=$(cat token.txt) PASSWORD= make run
token: ${{ secrets.GITHUB_TOKEN }}
API_KEY=<your key here>
API_KEY=your-api-key
connect(user=user, password=password, token=self.token, api_key=api_key)
const token = await getToken(); password: string;
password: Optional[str] = None
password = hashed
auth: OAuth2, password: argon2id
auth = (url.username, url.password)
auth = base64.b64encode(pair).decode()
passwd = HTTPPasswordMgr()
private_key: ed25519.Ed25519PrivateKey
API_KEY=process.env.API_KEY
The password is hashed with bcrypt, and the token is rotated.
The password is argon2id-hashed.
Reset password: see the runbook
password_file=/run/secrets/db_password
PRIVATE_KEY=~/.ssh/id_ed25519
PWD=/home/app/project2
secretName: db-credentials
secret: db-credentials
token_type: bearer
Use Bearer authentication, with Authorization: Bearer $TOKEN
postgres://app:${PASSWORD}@db/app and postgres://user:password@host
http://localhost:8080/@scope/pkg and ssh://git@example.com:22/repo
Fixed the token refresh in 3f2a9c1d4e5b6a7980f1e2d3c4b5a69788796a5b
key: 123e4567-e89b-12d3-a456-426614174000
cache_key = "d41d8cd98f00b204e9800998ecf8427e"
pip install scikit-learn task-runner-with-a-very-long-name sk-learn-compatible-estimators
npm_config_registry hf_hub_download
mysql -u root -p app
docker run --name mysql -p3306:3306 mysql
PASS: test_login_2
--- PASS: TestTokenRefresh (0.01s)
sorted(rows, key=lambda row: row.id)
fetch(url, {credentials: "same-origin"})
pad_token="<pad>" eos_token_id=50256
Wrap it in `<private>` tags.
A tenant is identified by its slug, and a user is uniquely identified by `email`.
Create user rows first: each is identified by id.
Run vault login first, or vault login -method=oidc role=dev
echo $TOKEN | docker login --password-stdin
echo hello | sudo -s tee greeting; echo main | git hash-object --stdin
The key is in /Users/dev/Library/Caches/3f2a9c1d4e5b6a7980f1e2d3c4b5a69788796a5b/index
The session is under Library/Caches/3f2a9c1d4e5b6a7980f1e2d3c4b5a697
token: /var/folders/zX9kQ2mB7vLp4Rt8Wc1nYh3K/Cache/state
LANG_SK=Slovak customer_sk=order_id
""".splitlines()


@pytest.mark.parametrize("key", KEYS, ids=lambda key: key[:4])
@pytest.mark.parametrize("form", ["{}", "İ use {}.", '"a\\n{}"', "x%3D{}&y", "鍵は{}です"])
def test_a_vendor_key_is_removed_wherever_it_stands(form, key):
    assert redact(form.format(key)) == form.format("[redacted]")


@pytest.mark.parametrize(("form", "value"), LABELLED, ids=lambda text: text[:24])
def test_a_labelled_value_is_removed_and_its_name_kept(form, value):
    assert redact(form.format(value)) == form.format("[redacted]")


@pytest.mark.parametrize("line", HARMLESS)
def test_ordinary_engineering_text_is_untouched(line):
    assert redact(line) == line


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a <private>b\nc</private> d <PRIVATE>e</Private> f", "a [redacted] d [redacted] f"),
        ("a <private>b <private>c</private> d</private> e", "a [redacted] e"),
        ("a </private> b <private>c\nd", "a </private> b [redacted]"),
    ],
)
def test_private_blocks_are_removed(text, expected):
    assert redact(text) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n", "\n    "])
def test_a_private_key_is_removed_even_with_its_end_cut_off(newline):
    head = newline.join([pem_line("BEGIN"), made_up(64), made_up(64), made_up(12)])
    assert redact(f"a\n{head}{newline}{pem_line('END')}\nb") == "a\n[redacted]\nb"
    assert redact(f"a\n{head}\nand so on") == "a\n[redacted]\nand so on"


def test_the_tail_of_a_private_key_is_removed_but_not_a_mention_of_its_header():
    assert redact(f"$ tail key\n{made_up(64)}\n{made_up(8)}\n{pem_line('END')}") == "$ tail key\n[redacted]"
    assert find_secrets(f"The file starts with {pem_line('BEGIN')} as usual.") == []


def test_findings_give_line_and_kind():
    assert find_secrets(f"a\n{KEYS[0]}\r\n\nPASSWORD={PASSWORD}") == [(2, "GitHub token"), (4, "password")]


def test_redacting_twice_changes_nothing():
    parts = [*KEYS[:8], PASSWORD, *"=:'\"\\@", "password", "token", "key", "://", "[redacted]", "<private>", "-p"]
    parts += [" ", "\n", "mysql ", "Bearer ", "curl -u ", "é", pem_line("BEGIN"), pem_line("END"), made_up(40)]
    rng = random.Random(3)
    for _ in range(3000):
        once = redact("".join(rng.choices(parts, k=9)))
        assert redact(once) == once
        assert find_secrets(once) == []


def test_redacting_imports_no_re():
    code = "import sys; from aios_hooks.redact.redactor import redact\n"
    code += f"redact({str(HARMLESS)!r}); print('re' in sys.modules)"
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-S", "-c", code], cwd=root, env={}, text=True) == "False\n"
