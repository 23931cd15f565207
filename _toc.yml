format: jb-book
root: index
parts:
  - caption: The model
    chapters:
      - glob: chapters/0[1-5]-*
  - caption: Finding the minimum
    chapters:
      - glob: chapters/0[6-9]-*
  - caption: Penalties
    chapters:
      - glob: chapters/1[01]-*
  - caption: Using the model
    chapters:
      - glob: chapters/1[2-9]-*
  - caption: Appendices
    chapters:
      - file: chapters/f-primer
      - glob: chapters/[a-eg-z]-*
