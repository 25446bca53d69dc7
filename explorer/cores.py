"""How many cores this process may use."""


def core_count() -> int:
    """The computer's cores, or fewer under a container's CPU quota or an affinity mask."""
    from loky import cpu_count  # here, so that importing the package does not wait for it

    return int(cpu_count())
