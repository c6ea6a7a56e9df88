"""Records the texts that lack Chinese while a page is made."""

import re
from contextlib import contextmanager
from unittest.mock import patch

from experiments.render import i18n


@contextmanager
def misses():
    """The texts that are looked up meanwhile, and have no Chinese. A key is looked up part by part too."""
    missed, entries = set(), i18n._entries("zh")

    class Recorder(dict):
        def get(self, text, default=None):
            if text not in self and "/" not in text and re.search("[A-Za-z]{2}", text):
                missed.add(text)
            return super().get(text, default)

    with patch.dict(entries, {None: Recorder(entries[None])}):
        yield missed
