"""A wiki's Action API: the client, and the sources that ask it for pages of today or of a date."""
