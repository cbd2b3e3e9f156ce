"""Keeping the user names and passwords of addresses out of all that we write or say."""

import base64
import re
from urllib.parse import unquote, urlsplit

# Authorization headers, by the scheme and host that each is for.
Logins = dict[str, str]

# A password may hold any character, so all up to the last @ goes. The second slash is optional,
# since an address that was taken for a file's path has lost it.
_LOGIN_IN_TEXT = re.compile(r"(?<=\w:/)(/?)(?:[^\s/:]*:\S*|[^\s/]*)@")
_SECRET_PARAMETER = re.compile(
    r"(?i)([?&;][\w-]*(?:pass|pwd|token|key|secret|auth|sig)[\w-]*=)[^\s&]+"
)


def split_login(url: str) -> tuple[str, Logins]:
    """Return the address without its `user:password@`, and the login that this stood for."""
    parts = urlsplit(url)
    login, at, host = parts.netloc.rpartition("@")
    if not at:
        return url, {}
    user, _, password = login.partition(":")
    encoded = base64.b64encode(f"{unquote(user)}:{unquote(password)}".encode()).decode()
    plain = parts._replace(netloc=host).geturl()
    return plain, {host_of(plain): f"Basic {encoded}"}


def host_of(url: str) -> str:
    """Return an address's scheme, host and port, to which alone its login is sent."""
    return "/".join(url.lower().split("/")[:3])


def without_secrets(message: str) -> str:
    """Return a message with stars for the logins and tokens of any address in it."""
    return _SECRET_PARAMETER.sub(r"\1***", _LOGIN_IN_TEXT.sub(r"\1***@", message))
