"""Errors whose message is written for the user."""


class SemprobeError(Exception):
    """A problem that the user can put right; the message names the cause."""


class UnreachableError(SemprobeError):
    """A host gave no answer at all, as opposed to a refusal or a wrong answer."""


class ModelRefusedError(SemprobeError):
    """The model hub answered, and did not supply the model."""


class SemprobeWarning(UserWarning):
    """There is a result, and a reason to read it with care."""
