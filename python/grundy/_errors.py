"""What grundy raises. An exception from your own rules comes back as itself."""


class Error(Exception):
    """Any error of grundy's."""


class InputError(Error, ValueError):
    """A setup, a move or a file is wrong, or the game lacks what was asked for."""


class RulesError(Error):
    """The rules or the hints are wrong, or the game has no value."""


class ProofError(Error):
    """A proof is whole, but wrong."""


class LimitError(Error):
    """Time or memory ran out, in work that has no partial result."""
