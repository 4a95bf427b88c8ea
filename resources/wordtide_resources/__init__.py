"""Files that ship with Wordtide: the icon, the language presets and the manual."""
