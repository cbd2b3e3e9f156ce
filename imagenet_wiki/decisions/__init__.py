"""People's decisions on which articles a class has, and how they combine with the matcher's.

- `entries` is a line of the decision log, and `log` reads the file and appends to it.
- `identity` says which class a stored decision was meant for, and `relink` which page.
- `status` gives each class its articles and its status, and `audit` checks the automatic ones.
- `sheet` and `lists` write and read files of answers, which `answers` checks and records.
- `pages`, `titles`, `candidates` and `sections` lead from what a person types to an article.
"""
