"""Marks texts for translation, in modules that do not show them."""


def N_(text: str) -> str:
    """Return the text as it is. Babel's extractor finds it by this call, and it is translated when shown."""
    return text
