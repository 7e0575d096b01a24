"""The system calls that a child may make. Any other, including any yet to be invented, fails with ENOSYS."""

import errno
import fcntl
import os
import socket
import termios
from collections.abc import Collection, Iterator

from seccompy import Action, ArgCmp, CmpOp, Filter, FilterFlag
from seccompy.syscalls import syscall_nr

from autograder.sandbox.child import linux

# Landlock decides which files and processes these reach. `for_old_landlock` covers what it cannot.
_FILES = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range open openat creat
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    link linkat symlink symlinkat mknodat truncate ftruncate fsync fdatasync flock fadvise64 umask
    dup dup2 dup3 pipe pipe2 sendfile copy_file_range fcntl
"""
_MEMORY = "brk mmap munmap mremap mprotect madvise msync membarrier get_mempolicy"
_PROCESSES = """
    fork vfork execve execveat exit exit_group wait4 waitid futex set_robust_list set_tid_address rseq
    arch_prctl prctl sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max
    sched_get_priority_min getcpu getpriority getpid getppid gettid getpgrp getpgid getsid getuid geteuid
    getgid getegid getgroups getresuid getresgid getrlimit setrlimit getrusage times uname sysinfo getrandom
    capget seccomp
"""
# posix_spawn calls these for make. Without capabilities, a process can only become who it already is.
_IDENTITY = "setuid setgid setreuid setregid setresuid setresgid"
_SIGNALS = """
    kill tgkill rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm getitimer setitimer timer_create timer_settime timer_delete
"""
_WAITING = """
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time poll ppoll select pselect6
    epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2 timerfd_create timerfd_settime
"""
_OPEN_SOCKETS = "sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt setsockopt"
_UNIX_SOCKETS = "bind listen accept accept4 connect"

# Landlock does not guard these. They report success and do nothing, so that shutil.copy and the like work.
_PRETENDED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr listxattr llistxattr flistxattr
    setpriority sched_setaffinity sched_setscheduler sched_setparam
"""
_REFUSED = "setsid ptrace"
# A template needs these to set its forks apart and confine them.
_CONFINING = "landlock_create_ruleset landlock_add_rule landlock_restrict_self capset"
_NO_SUCH_ATTRIBUTE = "getxattr lgetxattr fgetxattr"  # `ls -l` asks, and complains of any other answer

_INT = 0xFFFFFFFF
_SOCKET_TYPE = 0xF
_NEW_NAMESPACES = 0x7E020000
_F_SETOWN_EX = 15
_IOCTLS = ("TCGETS", "TIOCGWINSZ", "FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX")


def allowed(unix_sockets: bool, is_template: bool = False) -> Filter:
    rules = Filter(default=Action.ERRNO | errno.ENOSYS, flags=FilterFlag.SPEC_ALLOW)
    if is_template:
        for number in _numbers(_CONFINING, "setpgid"):
            rules.allow(number)
    else:
        _refuse_confining(rules)
    _restrict_arguments(rules)
    _restrict_sockets(rules, unix_sockets)
    for number in _numbers(_FILES, _MEMORY, _PROCESSES, _IDENTITY, _SIGNALS, _WAITING, _OPEN_SOCKETS):
        rules.allow(number)
    for number in _numbers(_NO_SUCH_ATTRIBUTE):
        rules.errno(number, errno.ENODATA)
    for number in _numbers(_PRETENDED):
        rules.errno(number, 0)
    for number in _numbers(_REFUSED):
        rules.errno(number, errno.EPERM)
    _ = rules.program  # compiled now, once for all children
    return rules


def without_confining() -> Filter:
    """For a template's fork, which has the template's filter already. The two allow what `allowed` does."""
    rules = Filter(flags=FilterFlag.SPEC_ALLOW)
    _refuse_confining(rules)
    for number in _numbers(_CONFINING):
        rules.errno(number, errno.ENOSYS)
    _ = rules.program
    return rules


def without_connect() -> Filter:
    """For a real kernel, on top of the filter of the relay that connects to it."""
    rules = Filter(flags=FilterFlag.SPEC_ALLOW)
    rules.errno("connect", errno.EACCES)
    return rules


def for_old_landlock(gaps: Collection[str], deputy: bool) -> Filter:
    """Holds back the calls that this Landlock cannot judge: for the supervisor's deputy, or else for good."""
    rules = Filter(flags=FilterFlag.SPEC_ALLOW | (FilterFlag.NEW_LISTENER if deputy else FilterFlag.NONE))

    def hold_back(names: str, error: int, *conditions: ArgCmp) -> None:
        for number in _numbers(names):
            if deputy:
                rules.notify(number, args=conditions)
            else:
                rules.errno(number, error, args=conditions)

    leader = os.getpid()
    for target in (leader, -leader, 0):
        rules.allow("kill", args=[_equals(0, target & _INT)])
    rules.allow("tgkill", args=[_equals(0, leader)])
    hold_back("kill tgkill", errno.EPERM)
    if "truncate" in gaps:
        hold_back("truncate", errno.EACCES)
        for name, flags in (("open", 1), ("openat", 2)):
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                hold_back(name, errno.EACCES, _equals(flags, mode | os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC))
    if "move" in gaps and deputy:
        hold_back("rename renameat renameat2 link linkat", errno.EXDEV)
    return rules


def _refuse_confining(rules: Filter) -> None:
    """With these, a child could leave its supervisor, or answer in the deputy's place."""
    rules.errno("setpgid", errno.EPERM)
    rules.errno("prctl", errno.EPERM, args=[_equals(0, linux.PR_SET_PDEATHSIG)])
    listening = int(FilterFlag.NEW_LISTENER)
    rules.errno("seccomp", errno.EPERM, args=[_equals(1, listening, listening)])


def _restrict_arguments(rules: Filter) -> None:
    rules.allow("clone", args=[_equals(0, 0, _NEW_NAMESPACES)])
    rules.allow("prlimit64", args=[_equals(0, 0)])
    for name in _IOCTLS:
        rules.allow("ioctl", args=[_equals(1, getattr(termios, name))])
    rules.errno("ioctl", errno.ENOTTY)
    for command in (fcntl.F_SETOWN, _F_SETOWN_EX, fcntl.F_SETLEASE):  # these signal or stall other processes
        rules.errno("fcntl", errno.EPERM, args=[_equals(1, command)])
    # It would evade the supervisor.
    rules.errno("prctl", errno.EPERM, args=[_equals(0, linux.PR_SET_DUMPABLE)])
    rules.errno("fallocate", errno.EOPNOTSUPP)  # it can fill a disk faster than we look; libc then writes


def _restrict_sockets(rules: Filter, unix_sockets: bool) -> None:
    # Not datagrams, since even one of a pair can send to any address.
    unix_stream = [_equals(0, socket.AF_UNIX), _equals(1, socket.SOCK_STREAM, _SOCKET_TYPE)]
    rules.allow("socketpair", args=unix_stream)
    if unix_sockets:
        rules.allow("socket", args=unix_stream)
        for number in _numbers(_UNIX_SOCKETS):
            rules.allow(number)
    # ZeroMQ aborts if listing the network's interfaces fails in any other way.
    rules.errno("socket", errno.EOPNOTSUPP, args=[_equals(0, socket.AF_NETLINK)])
    for name in ("socket", "socketpair", "connect"):
        rules.errno(name, errno.EACCES)


def _equals(argument: int, value: int, mask: int = _INT) -> ArgCmp:
    """Linux ignores the upper half of an int argument, so a rule must too."""
    return ArgCmp(argument, CmpOp.MASKED_EQ, value, mask)


def _numbers(*groups: str) -> Iterator[int]:
    for name in " ".join(groups).split():
        try:
            yield syscall_nr(name)
        except ValueError:  # ARM lacks the older calls
            continue
