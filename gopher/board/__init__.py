"""The rules of Go. `game.Game` is their Python face; `layout` explains the board."""
