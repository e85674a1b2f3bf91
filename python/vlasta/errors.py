"""What Vlasta raises, with the messages that the program prints."""


class InputError(ValueError):
    """A config, an argument or a folder is refused, and nothing was written: exit status 2."""


class RunFailed(RuntimeError):
    """A check stopped the run, its values stopped being finite, or a file could not be written."""
