"""Programs that are known to work on this machine alone, and to take no other program as an argument.

Any other program may act on something remote, or wrap another.
"""

_TEXT = """
    echo printf cat head tail grep egrep fgrep rg ag ack sed gsed awk gawk jq yq tr cut sort uniq wc
    diff cmp comm tee ls tree stat file du df which whereis type man tldr help info test [ : true
    false cd pushd popd pwd export set unset read local declare alias sleep date basename dirname
    realpath readlink seq less more bat column ps pgrep pkill kill killall lsof open code vi vim
    nvim nano say printenv trap source . eval exit return xargs parallel watch env time
"""
_FILES = "rm grm rmdir mv cp ln mkdir touch chmod chown tar zip unzip gzip rsync scp find fd patch trash ditto"
_VERSION_CONTROL = "git git-lfs git-filter-repo hg svn jj gt pre-commit lefthook husky"
_PACKAGES = """
    npm pnpm yarn bun npx pip pipx uv poetry pdm pipenv hatch rye pixi conda mamba micromamba cargo
    rustup go gem bundle composer brew port apt apt-get dpkg dnf yum rpm apk pacman zypper snap
    flatpak nix nix-env nix-store nix-collect-garbage nvm fnm volta asdf mise pyenv rbenv sdk
    corepack direnv dotnet nuget pod flutter dart swift mix cabal stack opam conan vcpkg ollama jupyter
    claude codex gemini aios ng nx turbo expo astro
"""
_BUILDING = """
    make just task cmake ninja meson bazel gradle gradlew mvn mvnw sbt rake rails xcodebuild xcrun
    ccache gcc clang tsc pytest tox nox jest vitest mocha playwright cypress rspec phpunit ruff
    black isort autoflake mypy eslint prettier biome python pypy node nodejs deno tsx ts-node ruby
    perl php java sh bash zsh
"""
_SYSTEM = """
    systemctl service launchctl pm2 supervisorctl tmux screen ip route ifconfig iptables ufw
    defaults xattr adb watchman crontab journalctl update-alternatives ssh-add ssh-keygen openssl
"""
LOCAL_PROGRAMS = frozenset(" ".join((_TEXT, _FILES, _VERSION_CONTROL, _PACKAGES, _BUILDING, _SYSTEM)).split())

# No tool has a subcommand of these names, so after an unknown program they mean that it is a wrapper.
WRAPPED_PROGRAMS = frozenset(
    ("git", "sudo", "bash", "sh", "docker", "kubectl", "helm", "terraform", "aws", "gcloud", "gh", "psql", "npm", "npx")
)

# Homebrew installs GNU's tools under these names.
_GNU = "rm find xargs cp mv ln cat head tail grep tar dd tee shred truncate chmod chown sort"
GNU_NAMES = {f"g{name}": name for name in _GNU.split()}
