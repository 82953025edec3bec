"""Compare the redactor with detect-secrets and pybetterleaks, neither of which is allowed to verify over the network.

    pip install detect-secrets pybetterleaks
    python -m benchmarks.redaction [--seed N] [--verbose]

The secrets are made up when it runs. AIOS scores only if no part of the secret is left; a scanner scores if it reports
anything at all in the sample. The harmless samples are model-written lines, and lines of Python's standard library
that speak of keys, tokens or passwords.
"""

import argparse
import base64
import json
import random
import string
import subprocess
import sys
import sysconfig
import tempfile
import time
import uuid
from pathlib import Path

from aios_hooks.redact.redactor import redact

ALNUM = string.ascii_letters + string.digits
URL_SAFE = ALNUM + "-_"
HEX = "0123456789abcdef"

# A sample is a file ending, which the scanners go by, and a text.
KEY_PLACES = [
    ("txt", "Try it with {} and tell me what comes back."),
    ("sh", "./deploy.sh --region eu {}"),
    ("env", "SERVICE_TOKEN={}"),
    ("py", 'client = Client("{}")'),
    ("json", '{{"apiKey": "{}"}}'),
]
TOKEN_PLACES = [
    ("env", "BILLING_API_KEY={}"),
    ("sh", 'curl -H "Authorization: Bearer {}" localhost:8000/me'),
    ("sh", "curl -H 'X-Auth-Token: {}' localhost"),
    ("yaml", "client_secret: {}"),
    ("js", "const accessToken = '{}';"),
    ("go", 'signingKey := "{}"'),
    ("ini", "aws_secret_access_key = {}"),
    ("txt", "GET /v1/items?api_key={}&limit=5"),
    ("txt", "The deploy token is {} until Friday."),
    ("sh", "vault login --token {}"),
]
PASSWORD_PLACES = [
    ("env", "POSTGRES_PASSWORD={}"),
    ("yaml", "smtp:\n  password: {}"),
    ("py", 'connect(host="db", password="{}")'),
    ("txt", "mongodb+srv://reports:{}@cluster.internal/app"),
    ("txt", "Host=db;Username=app;Password={};Pooling=true"),
    ("sh", "mysqldump -uroot -p{} shop"),
    ("sh", "docker login -u ci -p {} registry.internal"),
    ("xml", "<password>{}</password>"),
    ("txt", "Log in as admin, password {}"),
    ("txt", "machine git.internal login ci password {}"),
]
HARMLESS = """\
The access token expires after an hour; refresh it with the client secret.
Password reset emails go through the slow queue.
Secret rotation is manual: see docs/runbooks/rotate-keys.md
export GITHUB_TOKEN=$(gh auth token)
DATABASE_URL=postgres://app:${{DB_PASSWORD}}@localhost/app
OPENAI_API_KEY=your-key-here
api_key = settings.get("api_key")
const password = req.body.password;
llm.complete(prompt, max_tokens=2048, stop_token=None)
password_min_length: 12
kubectl get secret registry-login -o yaml
secretKeyRef: {{name: postgres, key: password}}
Reverted {sha} because the token cache leaked.
commit = "{sha}"
image: app@sha256:{sha256}
checksum = "{sha256}"
"integrity": "sha512-{digest}"
request_id: "{uuid}"
Idempotency-Key: {uuid}
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{public} deploy
git clone git@example.com:team/auth-service.git
tests/auth/test_tokens.py::test_expired_token_is_rejected PASSED
"""


def secret_samples(rng):
    def made_up(length, alphabet=ALNUM):
        return "".join(rng.choices(alphabet, k=length))

    def encoded(value):
        return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")

    def vendor_keys():
        return [
            "ghp_" + made_up(36),
            f"github_pat_{made_up(22)}_{made_up(59)}",
            "glpat-" + made_up(20, URL_SAFE),
            f"sk-ant-api03-{made_up(93, URL_SAFE)}AA",
            f"sk-proj-{made_up(74, URL_SAFE)}T3BlbkFJ{made_up(74, URL_SAFE)}",
            "AKIA" + made_up(16, string.ascii_uppercase + "234567"),
            "AIza" + made_up(35, URL_SAFE),
            f"xoxb-{made_up(12, string.digits)}-{made_up(13, string.digits)}-{made_up(24)}",
            "sk_live_" + made_up(24),
            "npm_" + made_up(36),
            "pypi-AgEIcHlwaS5vcmc" + made_up(120, URL_SAFE),
            "hf_" + made_up(34, string.ascii_letters),
            f"SG.{made_up(22, URL_SAFE)}.{made_up(43, URL_SAFE)}",
            "SK" + made_up(32, HEX),
            "shpat_" + made_up(32, HEX),
            "dop_v1_" + made_up(64, HEX),
            "dapi" + made_up(32, HEX),
            "lin_api_" + made_up(40),
            f"{encoded({'alg': 'HS256', 'typ': 'JWT'})}.{encoded({'sub': made_up(12)})}.{made_up(43, URL_SAFE)}",
        ]

    def tokens():
        return [made_up(32), made_up(20), made_up(40, HEX), made_up(40, ALNUM + "+/"), made_up(43, URL_SAFE)]

    def passwords():
        word = rng.choice(["winter", "falcon", "Orchid", "Marble"])
        return [
            made_up(16),
            made_up(10),
            word + made_up(4, string.digits),
            f"{word}!{made_up(3)}7",
            word + "-river-oak",
        ]

    body = "\n".join(made_up(64, ALNUM + "+/") for _ in range(6))
    blocks = [
        f"-----BEGIN {kind}PRIVATE KEY-----\n{{}}\n-----END {kind}PRIVATE KEY-----" for kind in ("", "RSA ", "EC ")
    ]
    groups = {
        "vendor keys": (KEY_PLACES, vendor_keys),
        "labelled tokens": (TOKEN_PLACES, tokens),
        "passwords": (PASSWORD_PLACES, passwords),
        "private keys": ([("txt", block) for block in blocks], lambda: [body]),
    }
    return [
        (group, ending, form.format(secret), secret)
        for group, (places, make) in groups.items()
        for ending, form in places
        for secret in make()
    ]


def harmless_samples(rng):
    values = {
        "sha": rng.randbytes(20).hex(),
        "sha256": rng.randbytes(32).hex(),
        "digest": base64.b64encode(rng.randbytes(64)).decode(),
        "uuid": uuid.UUID(bytes=rng.randbytes(16), version=4),
        "public": base64.b64encode(rng.randbytes(33)).decode()[:43],
    }
    samples = [("harmless, written", "txt", line.format(**values), "") for line in HARMLESS.splitlines()]
    library = Path(sysconfig.get_path("stdlib"))
    lines = {
        line.strip()
        for pattern in ("*.py", "http/*.py", "urllib/*.py", "email/*.py", "logging/*.py", "multiprocessing/*.py")
        for file in library.glob(pattern)
        for line in file.read_text(errors="replace").splitlines()
        if any(word in line.lower() for word in ("passw", "secret", "token", "auth", "key"))
    }
    return samples + [("harmless, library", "py", line, "") for line in rng.sample(sorted(lines), 1500)]


def by_aios(samples):
    hits = []
    for _group, _ending, text, secret in samples:
        left = redact(text)
        pieces = (secret[start : start + 6] for start in range(len(secret) - 5))
        hits.append(left != text and not any(piece in left for piece in pieces))
    return hits


def by_detect_secrets(samples):
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{number}.{sample[1]}" for number, sample in enumerate(samples)]
        for name, sample in zip(names, samples, strict=True):
            Path(folder, name).write_text(sample[2] + "\n")
        command = [sys.executable, "-m", "detect_secrets", "--cores", "1", "scan", "--no-verify", "--all-files"]
        results = json.loads(subprocess.check_output(command, cwd=folder))["results"]
    return [name in results for name in names]


def by_pybetterleaks(samples):
    from pybetterleaks import scan_dir

    with tempfile.TemporaryDirectory() as folder:
        names = [f"{number}.{sample[1]}" for number, sample in enumerate(samples)]
        for name, sample in zip(names, samples, strict=True):
            Path(folder, name).write_text(sample[2] + "\n")
        findings = scan_dir(folder, validation=False, raise_on_error=True).findings
    files = {Path(finding.file).name for finding in findings}
    return [name in files for name in names]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="list the samples that AIOS gets wrong")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    samples = secret_samples(rng) + harmless_samples(rng)
    tools = {"AIOS": by_aios, "detect-secrets": by_detect_secrets, "pybetterleaks": by_pybetterleaks}
    hits = {name: tool(samples) for name, tool in tools.items()}

    print(f"{'':20}{'samples':>8}" + "".join(f"{name:>16}" for name in tools))
    for group in dict.fromkeys(sample[0] for sample in samples):
        rows = [number for number, sample in enumerate(samples) if sample[0] == group]
        print(f"{group:20}{len(rows):8}" + "".join(f"{sum(hits[name][row] for row in rows):16}" for name in tools))
    started = time.process_time()
    for sample in samples:
        redact(sample[2])
    print(f"AIOS takes {(time.process_time() - started) / len(samples) * 1e6:.0f} µs of CPU a sample")
    if args.verbose:
        for (group, _ending, text, secret), hit in zip(samples, hits["AIOS"], strict=True):
            if hit != bool(secret):
                print(f"{group}: {text!r} became {redact(text)!r}")


if __name__ == "__main__":
    main()
