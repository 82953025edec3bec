import os
import time

from aios_hooks.vault import cache
from aios_hooks.vault.cache import NO_FILE, Cache, file_stamp


def test_a_value_holds_only_for_its_stamp_and_its_version(tmp_path, monkeypatch):
    kept = Cache(str(tmp_path / "kind" / "owner"))
    kept.save({"answer": 42}, stamp=1)
    assert kept.load(1) == {"answer": 42}
    assert kept.load(2) == {}
    monkeypatch.setattr(cache, "VERSION", "one with a better redactor")
    assert kept.load(1) == {}


def test_a_stamp_sees_an_edit_that_keeps_the_size_and_the_date(tmp_path):
    file = tmp_path / "note.md"
    assert file_stamp(str(file)) == NO_FILE
    file.write_text("20")
    time.sleep(0.03)
    before, status = file_stamp(str(file)), file.stat()
    assert file_stamp(str(file)) == before
    file.write_text("30")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert file_stamp(str(file)) != before


def test_rebuild_clears_every_cache_and_those_of_earlier_releases(repo):
    repo.log("The pool caps at 20.")
    repo.session()
    [state] = repo.home.path.glob(".local/state/aios/vaults/*")
    clean = state / "cache/clean/outdated"
    clean.write_text("from an earlier redactor")
    (state / "clean").write_text("from an earlier release")
    repo.aios("rebuild")
    assert not clean.exists()
    assert not (state / "clean").exists()
