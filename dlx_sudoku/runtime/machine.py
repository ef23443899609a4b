"""How many threads the machine, and the limits set on this process, have room for."""

import math
import os
import sys
from contextlib import suppress
from functools import cache

# A thread reserves about 72 MiB of address space for its stack and its malloc arena. Close to a cap
# on memory, starting one can abort the process, so the threads get well under half of the cap.
BYTES_PER_THREAD = 256 * 2**20


def available_cores() -> int:
    """The cores that this process may run on, or fewer if its container has a CPU quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(cores or 1, cpu_quota()))


@cache
def cpu_quota(memberships: str = "/proc/self/cgroup", root: str = "/sys/fs/cgroup") -> float:
    """The least quota, in cores, of this process's control group and those above it on Linux."""
    quotas = [math.inf]
    for line in _words(memberships):
        controllers, _, group = line.partition(":")[2].partition(":")
        if not controllers:  # cgroup version 2
            mount, names = root, ["cpu.max"]
        elif "cpu" in controllers.split(","):  # cgroup version 1
            mount, names = f"{root}/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        steps = group.split("/")
        for depth in range(len(steps)):
            folder = os.path.join(mount, *steps[: depth + 1])
            words = [word for name in names for word in _words(f"{folder}/{name}")]
            if len(words) == 2 and words[0].isdigit():  # "max" and "-1" mean no quota.
                quotas.append(int(words[0]) / int(words[1]))
    return min(quotas)


def _words(path: str) -> list[str]:
    with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        return file.read().split()
    return []


def threads_that_fit(wanted: int) -> int:
    """As many of the wanted threads as fit under `ulimit -v` and `ulimit -d`, and at least one."""
    if wanted == 1 or sys.platform == "win32":
        return wanted
    import resource

    for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
        cap = resource.getrlimit(kind)[0]
        if cap != resource.RLIM_INFINITY:
            wanted = min(wanted, max(cap // BYTES_PER_THREAD, 1))
    return wanted
