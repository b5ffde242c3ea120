"""numba's cache of compiled kernels, made to outlive a power cut, a full disk or a bad sync."""
# mypy: allow-untyped-calls

import pickle
import zlib
from contextlib import suppress

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


class _Checksummed(CompileResultCacheImpl):
    """Damaged machine code still unpickles, and then crashes. zlib's checksum notices it first."""

    def reduce(self, compiled: object) -> bytes:
        return zlib.compress(dumps(super().reduce(compiled)), level=1)

    def rebuild(self, context: object, kept: bytes) -> object:
        return super().rebuild(context, pickle.loads(zlib.decompress(kept)))


class KernelCache(FunctionCache):
    """A kernel whose files cannot be read is compiled again, and they are written anew."""

    _impl_class = _Checksummed

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise nearly anything
            self.disable()  # and it stays so if the index cannot be emptied
            with suppress(OSError):
                self.flush()
                self.enable()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):  # a full disk costs only the next run's time
            super().save_overload(signature, compiled)
