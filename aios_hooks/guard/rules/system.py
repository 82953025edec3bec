"""Disks, permissions, the crontab, and the machine itself."""

import os

from aios_hooks.guard.scene import Scene, is_within
from aios_hooks.guard.shell.call import HERE, THROWAWAY, UNKNOWN, Call, quote
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.verdict import ASK, Verdict, clipped

# For each program, the words that make it erase a disk or a volume.
_ERASING = {
    "diskutil": "erasedisk erasevolume zerodisk randomdisk secureerase partitiondisk reformat deletevolume "
    "deletecontainer",
    "parted": "mklabel mktable mkpart rm resizepart",
    "cryptsetup": "luksformat erase lukserase lukskillslot",
    "mdadm": "--create --zero-superblock",
    "zfs": "destroy rollback",
    "zpool": "destroy labelclear",
    "btrfs": "delete",
    "nvme": "format sanitize",
    "hdparm": "--security-erase --security-erase-enhanced",
    "tmutil": "delete deletelocalsnapshots",
}
_NUDGES = ("0", "HUP", "USR1", "USR2")  # signals that probe a server or make it reload
_POWER = ("poweroff", "reboot", "halt")
_FORMATTERS = ("mkfs", "mke2fs", "mkswap", "newfs", "blkdiscard", "fdisk", "sfdisk", "sgdisk", "gdisk", "wipefs")


def check(call: Call, scene: Scene) -> Verdict | None:
    if call.place == THROWAWAY or "--help" in call.args:
        return None
    if call.name in ("chmod", "chown", "chgrp"):
        return _permissions(call, scene)
    found = ("erase a disk or a volume", "lsblk -f") if _erases(call) else _disruption(call)
    return Verdict(ASK, "system", f"`{clipped(call.line())}` would {found[0]}.", found[1]) if found else None


def _erases(call: Call) -> bool:
    options = Options(call.args)
    if call.name in ("lvremove", "vgremove", "pvremove"):
        return not options.has("-t --test")
    if call.name.startswith(_FORMATTERS):
        looks = (
            "-l --list -d --dump" if "fdisk" in call.name else "-l -p --print" if "gdisk" in call.name else "--no-act"
        )
        if call.name == "wipefs" and (options.has("-n") or not options.has("-a --all -o --offset")):
            return False
        return not options.has(looks) and any(arg.startswith(("/dev/", UNKNOWN)) for arg in call.args)
    is_trial = call.name == "zfs" and options.has("-n")
    return not is_trial and any(arg.lower() in _ERASING.get(call.name, "").split() for arg in call.args)


def _disruption(call: Call) -> tuple[str, str] | None:
    name, args, options = call.name, call.args, Options(call.args, "-u")
    if name == "crontab":
        keeps_old = _lists_crontab(call)
        replaces = (options.operands == ["-"] or (call.stdin.calls and not args)) and not keeps_old
        return (
            ("erase the user's scheduled jobs", "crontab -l")
            if options.has("-r") or replaces or "/dev/null" in args
            else None
        )
    turns_off = name in ("shutdown", "reboot", "halt", "poweroff") and not options.has("-c")
    if turns_off or (name, *args[:1]) in (("init", "0"), ("init", "6"), *(("systemctl", v) for v in _POWER)):
        return "shut the machine down", "uptime"
    everything = name == "pkill" and options.has("-u") and not options.operands
    ends_init = args[-1:] == ["1"] and not any(arg.removeprefix("-").removeprefix("SIG") in _NUDGES for arg in args)
    if everything or name == "killall5" or (name == "kill" and len(args) > 1 and (args[-1] == "-1" or ends_init)):
        return "end every process of the user or of the machine", "ps aux"
    if name in ("userdel", "deluser") and (name == "userdel" or len(options.operands) == 1):
        return "delete a user account", "id"
    flushes = name in ("iptables", "ip6tables") and options.has("-F --flush")
    if flushes or (name == "nft" and "flush" in args) or (name == "ufw" and ("reset" in args or "disable" in args)):
        return "drop the firewall's rules", "iptables -S"
    if name == "gpg" and any(arg.startswith("--delete-secret") for arg in args):
        return "delete a private key", "gpg --list-secret-keys"
    return None


def _lists_crontab(call: Call) -> bool:
    return any(up.name == "crontab" or up.name == "cat" or _lists_crontab(up) for up in call.stdin.calls)


def _permissions(call: Call, scene: Scene) -> Verdict | None:
    options = Options(call.args)
    recursive = options.has("-R --recursive")
    setting = "".join(options.operands[:1]) if not options.has("-x -w -r --reference") else ""
    sweeping = (
        call.name == "chmod"
        and setting.lstrip("0") in ("777", "666", "", "a+rwx", "ugo+rwx", "a-rwx", "ugo-rwx")
        and bool(setting)
    )
    if not (recursive or sweeping):
        return None
    from aios_hooks.guard.places import is_personal, is_system, is_vital

    for argument in options.operands[bool(setting) :]:
        path = call.path(argument)
        if UNKNOWN in path or "/node_modules" in path:
            continue
        path = os.path.realpath(path) if call.place == HERE else os.path.normpath(path)
        owned_by_system = path.startswith(("/etc/", "/usr/", "/bin/", "/lib/", "/boot/", "/var/lib/", "/System/"))
        wide = is_vital(path, scene) or (owned_by_system and is_system(path, scene))
        exposed = sweeping and (is_system(path, scene) or (is_personal(path, scene) and not is_within(path, scene.cwd)))
        if wide or exposed or (sweeping and recursive and is_within(scene.cwd, path)):
            reason = f"This would change who may use everything in {path}, and the old settings are kept nowhere."
            return Verdict(ASK, "system", reason, f"ls -ld {quote(path)}")
    return None
