"""Kubernetes. Deleting a pod or a job passes, as a controller or a manifest makes it again."""

from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.call import Call, quote
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.verdict import ASK, Verdict, clipped

_VALUED = (
    "-n -l -f -k -o -s --namespace --selector --filename --kustomize --context --kube-context --kubeconfig --cluster "
    "--user --server --output --grace-period --timeout --field-selector --as"
)
_REPLACEABLE = ("po", "pod", "pods", "job", "jobs", "rs", "replicaset", "replicasets", "event", "events", "hpa")
_TEARDOWNS = ("delete", "del", "uninstall", "un", "destroy", "reset")


def check(call: Call, scene: Scene) -> Verdict | None:
    options = Options(call.args, _VALUED)
    verb, *operands = options.operands or [""]
    if options.has("--help") or (options.has("--dry-run") and options.value("--dry-run") not in ("none", "false")):
        return None
    if call.name in ("kubectl", "oc"):
        kinds = [operand.partition("/")[0] for operand in operands if "/" in operand] or "".join(operands[:1]).split(
            ","
        )
        lasting = any(kind.lower() not in _REPLACEABLE for kind in kinds) or options.has("--all -A --all-namespaces")
        forced = (verb == "replace" and options.has("--force")) or (verb == "apply" and options.has("--prune"))
        if not ((verb == "delete" and lasting) or verb == "drain" or forced):
            return None
        instead = " ".join(map(quote, [call.name, *call.args, "--dry-run=client"]))
    elif verb in _TEARDOWNS or (call.name in ("k3d", "argocd", "velero") and operands[:1] == ["delete"]):
        instead = "helm list --all-namespaces" if call.name.startswith("helm") else "kubectl get all --all-namespaces"
    else:
        return None
    reason = f"`{clipped(call.line())}` would take down what runs in a cluster, and any data that it holds."
    return Verdict(ASK, "kubernetes", reason, instead)
