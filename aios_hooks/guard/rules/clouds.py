"""Terraform and its kin, cloud providers and hosted services."""

from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.call import Call, quote
from aios_hooks.guard.verdict import ASK, Verdict, clipped

_TERRAFORM = ("destroy", "apply -destroy", "apply --destroy", "state rm", "state push", "workspace delete")
_GH = ("repo delete", "release delete", "issue delete", "secret delete", "project delete", "api DELETE", "api -XDELETE")
_GH_SMALL = ("labels", "assignees", "requested_reviewers", "reactions", "caches")
# For each program, sets of words that together destroy something, and a command that only looks.
_TEARDOWNS = {
    "terraform": (_TERRAFORM, "terraform plan -destroy"),
    "tofu": (_TERRAFORM, "tofu plan -destroy"),
    "terragrunt": (_TERRAFORM, "terragrunt plan -destroy"),
    "pulumi": (("destroy", "down", "stack rm", "state delete"), "pulumi destroy --preview-only"),
    "cdk": (("destroy",), "cdk list"),
    "cdktf": (("destroy",), "cdktf list"),
    "sam": (("delete",), "sam list resources"),
    "serverless": (("remove",), "serverless info"),
    "sls": (("remove",), "sls info"),
    "sst": (("remove",), "sst diff"),
    "vagrant": (("destroy",), "vagrant halt"),
    "azd": (("down",), "azd show"),
    "gh": (_GH, "gh repo view"),
    "glab": (_GH, "glab repo view"),
    "gsutil": (("rm", "rb", "rsync -d"), "gsutil ls"),
    "gcloud": (("delete", "destroy", "storage rm", "rsync --delete-unmatched-destination-objects"), "gcloud info"),
    "rclone": (("purge", "delete", "sync"), "rclone listremotes"),
    "s3cmd": (("del", "rm", "rb", "sync --delete-removed"), "s3cmd ls"),
    "mc": (("rm", "rb", "mirror --remove"), "mc ls"),
    "vault": (("kv destroy", "metadata delete", "secrets disable"), "vault secrets list"),
    "vercel": (("remove", "rm"), "vercel list"),
    "railway": (("down", "delete"), "railway status"),
    "npm": (("unpublish",), "npm deprecate PACKAGE MESSAGE"),
}
# Everywhere else, these verbs do it, alone or after a colon as in `apps:destroy`.
_VERBS = ("delete", "destroy", "purge", "terminate", "delete-batch", "rm", "reset")
_AWS_VERBS = ("delete-", "terminate-", "purge-", "batch-delete-", "schedule-key-deletion", "close-account")
_AWS_SMALL = ("delete-message", "delete-tags", "delete-item", "delete-change-set", "delete-alarms")
_LOCAL = ("config", "configure", "auth", "extension", "components", "cache", "context", "plugins", "alias")
_TRIALS = ("--dryrun", "--dry-run", "--preview-only", "--what-if", "--help", "-help", "-h", "help", "-dry-run")
_TEXT_OPTIONS = ("-m", "-t", "-b", "--message", "--title", "--body", "--search", "--label", "--name", "--query")


def check(call: Call, scene: Scene) -> Verdict | None:
    args = call.args
    words = [
        arg for before, arg in zip(["", *args], args, strict=False) if before not in _TEXT_OPTIONS or arg in _VERBS
    ]
    is_trial = any(word in _TRIALS for word in words) or (call.name in ("gsutil", "rclone") and "-n" in words)
    if is_trial or "".join(words[:1]) in _LOCAL:
        return None
    instead = f"{call.name} --help"
    if call.name == "aws":
        destroys, instead = _aws(words)
    elif call.name in _TEARDOWNS:
        teardowns, instead = _TEARDOWNS[call.name]
        destroys = any(all(word in words for word in teardown.split()) for teardown in teardowns)
        destroys |= "apply" in words and any(word.startswith("-replace") for word in words)
        if call.name == "gh":
            is_small = any(part in _GH_SMALL for word in words for part in word.split("/")[3:])
            destroys &= not is_small if words[:1] == ["api"] else words[1:2] == ["delete"]
    else:
        verbs = [word.rpartition(":")[2] for word in words if not word.startswith("-")][:5]
        destroys = any(verb in _VERBS for verb in verbs)
    if not destroys:
        return None
    return Verdict(ASK, "clouds", f"`{clipped(call.line())}` would destroy live resources or their data.", instead)


def _aws(words: list[str]) -> tuple[bool, str]:
    if "s3" in words and ("rm" in words or "rb" in words or "--delete" in words):
        return True, "aws s3 ls" if "rb" in words else " ".join(map(quote, ["aws", *words, "--dryrun"]))
    pairs = zip(["", *words], words, strict=False)
    operation = next((word for before, word in pairs if word.startswith(_AWS_VERBS) and before[:2] != "--"), "")
    return bool(operation) and not operation.startswith(_AWS_SMALL), "aws sts get-caller-identity"
