"""What a person has got wrong, as against a fault in the program."""


class BadInput(ValueError):
    """Names the cause and the way on. The command line and the page show it as it is.

    A file or device that cannot be used raises OSError, which is shown in the same way.
    """


def one_line(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return " ".join(str(error).split())


def quoted(text: object) -> str:
    """What somebody typed, for a message. Letters that cannot be seen or shown become a box."""
    return "'" + "".join(c if c.isprintable() else "□" for c in str(text)) + "'"
