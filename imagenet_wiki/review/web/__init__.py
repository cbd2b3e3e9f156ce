"""The review in a browser: a server, and the page in static/.

`server.py` starts the server. A request passes `guard.py`, and `routes.py` parses it into a type
from `bodies.py`. `handlers.py` carries it out, and answers with a type from `replies.py`.
"""
