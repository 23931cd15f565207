"""From mathematics as people type it to the LaTeX that the checker reads.

A `Setting` says which names there are. `lines` has `spelling` tidy each line, and `prose` take out
its English. `statements` cuts the rest into sides, `words` cuts a side into tokens, and `grammar`
joins those into `terms`.
"""

from logitbook.equations.plain.setting import Goal, Name, Setting

__all__ = ["Goal", "Name", "Setting"]
