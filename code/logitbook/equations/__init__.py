"""Read mathematics and test it on numbers: the book's own displays, and readers' derivations.

Reading LaTeX: steps -> tokens -> claims -> lexer -> parser -> tree.
Testing it: judge -> evaluate, in a namespace and on a sample.
`chapter` checks a page's displays. `plain` turns what a reader types into LaTeX, which `working`
checks.
"""
