"""The header that names a download. The name may hold a shuffler's, which stays text."""

import re
import unicodedata
from urllib.parse import quote

_NOT_IN_A_FILE_NAME = re.compile(r'[\s\\/:*?"<>|]+')


def attachment(name: str) -> dict[str, str]:
    """As in RFC 6266: the whole name encoded, after a plain one for clients that read no other."""
    name = _NOT_IN_A_FILE_NAME.sub("-", "".join(filter(str.isprintable, name)))
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    plain = re.sub(r"[^\w.-]", "_", unaccented)
    whole = "" if plain == name else f"; filename*=UTF-8''{quote(name, safe='')}"
    return {"Content-Disposition": f'attachment; filename="{plain}"{whole}'}
