"""The papers' experiments: each is an ordinary spec and the figures that its paper states."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
