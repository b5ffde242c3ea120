"""Sending chunks of simulation to the user's own Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rifflelab.comparison.engine.runner import running_on
from rifflelab.models.refusal import Refusal
from rifflelab.workflows.context.cache import code_fingerprint

if TYPE_CHECKING:
    from distributed import Client

SECONDS_TO_CONNECT = 10


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Dask reruns the chunks of a worker that is lost, and their seeds make them come out alike."""
    if address is None:
        yield
        return
    with _connect(address) as client:
        _check_workers(client, address)
        with running_on(client.get_executor(pure=False)):
            yield


def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise Refusal(
            "A cluster needs Dask, which is not installed.",
            "In rifflelab's folder, run: pip install '.[cluster]'",
        ) from None
    try:
        if not address.strip():  # Dask would start a cluster of its own
            raise ValueError("the address is empty")
        return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise Refusal(
            f"Cannot reach a Dask scheduler at {address!r}: {error}.",
            "Start one with `dask scheduler`, and give the address that it prints, like "
            "tcp://127.0.0.1:8786.",
        ) from None


def _check_workers(client: "Client", address: str) -> None:
    """Other code would give other numbers, and nothing else would show it."""

    def fingerprint() -> str | None:
        try:
            from rifflelab.workflows.context import cache

            return cache.code_fingerprint()
        except (ImportError, AttributeError):
            return None

    found = client.run(fingerprint)
    if not found:
        raise Refusal("The cluster has no workers.", f"Start some with: dask worker {address}")
    if others := [worker for worker, theirs in found.items() if theirs != code_fingerprint()]:
        raise Refusal(
            f"The worker at {others[0]} does not have this version of rifflelab.",
            "Install the same one on every worker, and restart them.",
        )
