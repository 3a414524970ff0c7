"""What the window keeps between clicks and between runs, free of Qt."""
