from imagenet_wiki.support.logins import without_secrets


class Error(Exception):
    """An expected failure. The message names the cause and says what to do next."""

    def __init__(self, *parts: object):
        super().__init__(*(without_secrets(p) if isinstance(p, str) else p for p in parts))
