"""Keeping the user names, passwords and tokens in URLs out of all that we write or print."""

import base64
import re
from urllib.parse import unquote, urlsplit

# The value of the Authorization header, by the scheme and host that it is for (see `host_of`).
Logins = dict[str, str]

_LOGIN_IN_TEXT = re.compile(
    r"(?<=\w:/)"  # after a scheme and its first slash
    r"(/?)"  # the second slash, which a URL has lost if it was taken for a file's path
    r"(?:[^\s/:]*:\S*|[^\s/]*)"  # user:password, where a password holds any character; or a user
    r"@"
)
# A query parameter whose name suggests a secret. Group 1 is all but its value, as in `?api_key=`.
_SECRET_PARAMETER = re.compile(
    r"(?i)([?&;][\w-]*(?:pass|pwd|token|key|secret|auth|sig)[\w-]*=)[^\s&]+"
)


def split_login(url: str) -> tuple[str, Logins]:
    """Return the URL without its `user:password@`, and the login that this stood for, if any."""
    parts = urlsplit(url)
    if "@" not in parts.netloc:
        return url, {}
    login, _, host = parts.netloc.rpartition("@")
    user, _, password = login.partition(":")
    credentials = base64.b64encode(f"{unquote(user)}:{unquote(password)}".encode()).decode()
    plain_url = parts._replace(netloc=host).geturl()
    return plain_url, {host_of(plain_url): f"Basic {credentials}"}


def host_of(url: str) -> str:
    """Return a URL's scheme, host and port, as in `https://example.org:8080`.

    A login is sent only to URLs that agree in all three.
    """
    return "/".join(url.lower().split("/")[:3])


def without_secrets(message: str) -> str:
    """Return the message with stars in place of the logins and tokens of any URL in it."""
    without_logins = _LOGIN_IN_TEXT.sub(r"\1***@", message)
    return _SECRET_PARAMETER.sub(r"\1***", without_logins)
