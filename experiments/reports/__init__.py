"""How results are shown. Each question has a folder, whose `page.py` lays out its report."""
