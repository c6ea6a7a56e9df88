"""How results are shown. Each question has a function `page`, in its module or in its folder's `page.py`."""
