"""imbx menu-entry"""

from argparse import Namespace

from ..workspace.desktop import add_menu_entry, remove_menu_entry
from .terminal import say


def execute(options: Namespace) -> int:
    if "remove" in options:
        remove_menu_entry()
        say("Removed the menu entry.")
    else:
        say(f"Added {add_menu_entry()}.")
    return 0
