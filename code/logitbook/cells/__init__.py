"""Run one of a chapter's cells in the page, with the names of the cells above it.

`names` says what a statement reads and changes, `needs` picks those that a cell depends on, and
`running` runs them.
"""
