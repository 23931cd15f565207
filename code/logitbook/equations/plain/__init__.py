"""From mathematics as people type it to the LaTeX that the checker reads.

A `Setting` says which names there are. `spelling` tidies a line, `lines` cuts it into statements,
`words` cuts each side of one into tokens, and `grammar` joins those into `terms`.
"""

from logitbook.equations.plain.setting import Goal, Name, Setting

__all__ = ["Goal", "Name", "Setting"]
