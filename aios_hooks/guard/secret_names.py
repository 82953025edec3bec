"""Which files and variables hold secrets, going by their names. This runs for every command, so it is kept small."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.guard.shell.call import Call

_SAMPLES = ("example", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema", "pub", "enc", "sops", "md")
_CODE = ("py", "js", "mjs", "ts", "go", "rs", "rb", "php", "java", "vault", "gpg", "age")
_NAMES = (
    *(".netrc", ".pgpass", ".my.cnf", ".pypirc", ".git-credentials", ".htpasswd", ".vault-token", ".s3cfg", ".boto"),
    *(".dev.vars", ".secrets", ".vault_pass", "kubeconfig", "credentials.json", ".credentials.json", "secrets.json"),
    *("credentials.toml", "secrets.toml", "secrets.yml", "secrets.yaml", "credentials.tfrc.json", "rclone.conf"),
    *("application_default_credentials.json", "terraform.tfstate", "terraform.tfstate.backup", "secrets.tfvars"),
)
_ENDINGS = (
    *("/.aws/credentials", "/.kube/config", "/.docker/config.json", "/gh/hosts.yml", "/etc/shadow", "/etc/gshadow"),
    *(
        "/mysql/debian.cnf",
        "/.gem/credentials",
        "/.cargo/credentials",
        "/.codex/auth.json",
        "/cursor/auth.json",
        "/.gemini/oauth_creds.json",
        "/opencode/auth.json",
        "/huggingface/token",
        "/serviceaccount/token",
    ),
    *(".p12", ".pfx", ".jks", ".keystore", ".ppk", ".p8", ".kdbx", "/self/environ", "/1/environ"),
)
_FOLDERS = ("/.gnupg/private-keys", "/run/secrets/", "/etc/ssl/private/", "/.aws/sso/cache/")
_PUBLIC_PEM = ("cert", "chain", "pub", "crt", "csr", "bundle", "dhparam", "root")
_SECRET_WORDS = ("SECRET", "TOKEN", "PASSWORD", "PASSWD", "PGPASSWORD", "APIKEY", "PASSPHRASE", "PASS", "PAT")
_NOT_KEYS = ("PUBLIC", "PUBLISHABLE", "CACHE", "SORT", "PRIMARY", "OBJECT", "S3", "PROJECT", "ISSUE", "PARTITION")


def is_secret_file(path: str) -> bool:
    path = "/" + path.lower()
    name = path.rpartition("/")[2]
    words = name.replace("-", ".").replace("_", ".").split(".")
    if words[-1] in _CODE or any(word in _SAMPLES for word in words):
        return False
    if name.startswith((".env.", ".env-", ".env_", ".env*")) or name.endswith(".env") or name == ".envrc":
        return name not in ("process.env", "import.meta.env")
    if name.endswith((".pem", ".key")):
        public = any(word in name for word in _PUBLIC_PEM) or "ca" in words or "/certs/" in path
        return "priv" in name or not (public and (name.endswith(".pem") or "pub" in name)) or "key." in name[-8:]
    if "/.ssh/" in path:
        return not name.startswith(("config", "known_hosts", "authorized_keys", "allowed_signers")) and bool(name)
    if name.endswith(".json") and any(
        part in "".join(words) for part in ("serviceaccount", "clientsecret", "adminsdk")
    ):
        return True
    return (
        name in _NAMES
        or name == ".npmrc"
        or name.startswith(("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "ssh_host_"))
        or path.endswith(_ENDINGS)
        or any(folder in path for folder in _FOLDERS)
    )


def is_secret_variable(name: str) -> bool:
    words = name.split("_")
    if words[-1] == "KEY":
        return len(words) > 1 and name.isupper() and words[-2] not in _NOT_KEYS
    if name in ("PASS", "PAT"):
        return False  # alone, they are a script's count of passes and its pattern
    return name.isupper() and (words[-1] in _SECRET_WORDS or name.endswith("SECRET_KEY_BASE"))


def may_show_secret(call: "Call") -> bool:
    """Whether the call needs a closer look."""
    if call.name in ("echo", "printf"):
        return bool(call.quoted_calls or call.stdin.path) or any(map(is_secret_variable, call.used))
    if call.name.endswith("grep") and any(arg[:1] == "-" and "r" in arg.lower() for arg in call.args):
        return True
    if call.name == "rg" and any(arg.startswith(("-u", "--hidden", "--no-ignore")) for arg in call.args):
        return True
    words = [arg.rpartition("=")[2].rpartition(":")[2] for arg in (*call.args, call.stdin.path) if 0 < len(arg) < 500]
    return any(is_secret_file(path) or os.path.islink(path) for path in map(call.path, words))
