"""imbx show"""

from argparse import Namespace

from ..pipeline.storing import load_model
from .terminal import plain


def execute(options: Namespace) -> int:
    print(plain(load_model(options.model).describe()))
    return 0
