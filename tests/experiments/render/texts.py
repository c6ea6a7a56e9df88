"""Records the texts that lack Chinese while a page is made."""

import re
from contextlib import contextmanager
from gettext import NullTranslations
from unittest.mock import patch

from experiments.render import i18n


@contextmanager
def misses():
    """The texts that are looked up meanwhile, and have no Chinese. A key is looked up part by part too."""
    missed = set()

    class Recorder(NullTranslations):
        def gettext(self, text):
            if "/" not in text and re.search("[A-Za-z]{2}", text):
                missed.add(text)
            return text

    with patch.object(i18n._translations("zh"), "_fallback", Recorder()):
        yield missed
