"""Replacing a file changes its content, and not who may read it."""

import os
import stat
import struct

import pytest

from semprobe.errors import SemprobeError
from semprobe.files import check_writable, replacing

ACCESS_LIST, HANDED_DOWN = "system.posix_acl_access", "system.posix_acl_default"
STRANGER = 54321
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    return tmp_path / "out.csv"


def replace(path):
    with replacing(path) as draft:
        draft.write_text("new")
    assert path.read_text() == "new"


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664, 0o444])
def test_a_replaced_file_keeps_its_mode(out, mode):
    out.chmod(mode)
    replace(out)
    assert mode_of(out) == mode


def test_a_new_file_has_the_usual_mode_and_its_draft_is_private(tmp_path):
    with replacing(tmp_path / "new.csv") as draft:
        draft.write_text("new")
        assert mode_of(draft.parent) == 0o700
    assert mode_of(tmp_path / "new.csv") == 0o644


@as_root
def test_a_replaced_file_keeps_its_owner_and_group(out):
    os.chown(out, STRANGER, STRANGER + 1)
    replace(out)
    assert (out.stat().st_uid, out.stat().st_gid) == (STRANGER, STRANGER + 1)


@as_root
@pytest.mark.parametrize(("before", "after"), [(0o660, 0o600), (0o664, 0o644)])
def test_a_group_that_cannot_be_kept_passes_on_no_rights(out, monkeypatch, before, after):
    def refuse(*_):
        raise PermissionError

    os.chown(out, -1, STRANGER)
    out.chmod(before)
    monkeypatch.setattr(os, "chown", refuse)
    replace(out)
    assert mode_of(out) == after


def share_with_stranger(path, attribute):
    """As `setfacl`: the owner writes, the stranger reads, and the group and others do nothing."""
    entries = [(1, 6, -1), (2, 4, STRANGER), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    packed = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(path, attribute, packed)
    except (AttributeError, OSError):
        pytest.skip("this file system has no Linux access lists")
    return packed


def test_a_replaced_file_keeps_its_access_list(out):
    shared = share_with_stranger(out, ACCESS_LIST)
    replace(out)
    assert os.getxattr(out, ACCESS_LIST) == shared


def test_a_replaced_file_gains_no_access_list_from_its_folder(out):
    share_with_stranger(out.parent, HANDED_DOWN)
    replace(out)
    assert ACCESS_LIST not in os.listxattr(out)


def test_a_link_stays_a_link_to_the_private_file(out, tmp_path):
    out.chmod(0o600)
    (link := tmp_path / "link.csv").symlink_to(out.name)
    replace(link)
    assert link.is_symlink()
    assert (out.read_text(), mode_of(out)) == ("new", 0o600)


def test_a_link_to_a_drive_that_is_not_mounted_is_refused_before_the_work(tmp_path):
    (link := tmp_path / "link.csv").symlink_to("drive/out.csv")
    for attempt in (check_writable, replace):
        with pytest.raises(SemprobeError, match=r"cannot write .*link\.csv"):
            attempt(link)
    assert list(tmp_path.iterdir()) == [link]
