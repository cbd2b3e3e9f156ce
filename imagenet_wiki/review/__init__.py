"""Who chose each class's articles: the decision log, the queue and its screen."""
