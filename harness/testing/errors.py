"""What a failed check raises."""


class ConformanceError(AssertionError):
    """Raised by a failed check. The message says what is wrong, and how to put it right.

    Examples
    --------
    >>> with pytest.raises(ConformanceError, match="changes no prediction"):
    ...     for check in checks_for("model_that_ignores_its_text"):
    ...         check()
    """
