"""The few calls to Linux that the standard library lacks."""

import ctypes
import os
import signal

PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
_PR_SET_CHILD_SUBREAPER = 36
_MADV_COLLAPSE = 25
_CAPABILITY_VERSION_3 = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
_CapabilityHeader = ctypes.c_uint32 * 2
_CapabilitySets = ctypes.c_uint32 * 6


def adopt_orphans() -> None:
    _check(_libc.prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1), 0, 0, 0))


def die_with_parent() -> None:
    _check(_libc.prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL), 0, 0, 0))


def drop_capabilities() -> None:
    """With no_new_privs, which Landlock and seccomp set, not even root gets them back by exec."""
    _check(_libc.capset(_CapabilityHeader(_CAPABILITY_VERSION_3, 0), _CapabilitySets()))


def use_huge_pages() -> None:
    """A fork then copies, and its end frees, one entry for each 2 MB. Linux before 6.1 just declines."""
    with open("/proc/self/maps") as maps:
        regions = [line.split() for line in maps]
    for span, mode, *_, inode in (region[:5] for region in regions):
        if mode == "rw-p" and inode == "0":
            start, end = (int(address, 16) for address in span.split("-"))
            _libc.madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), _MADV_COLLAPSE)


def _check(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
