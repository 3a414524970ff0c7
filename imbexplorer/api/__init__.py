"""The functions behind `import imbexplorer`. The command line calls the same ones.

Each imports what only it needs when it is called, which keeps `imbx info` quick.
"""
