"""The review, in which people choose the articles that the matcher was unsure of.

The terminal (`terminal/`), the browser (`web/`) and piped input (`piped.py`) share one core:

- `live.py` holds the last build together with the decision log.
- `queue.py` selects and orders the classes to review.
- `session.py` hands one reviewer their classes, and writes their answers to the log.
- `state.py` holds what is on that reviewer's screen, and carries out each key.
"""

from imagenet_wiki.support import Error


class Refusal(Error):
    """An answer could not be carried out. Nothing has changed, and the review can go on."""
