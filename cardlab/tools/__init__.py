"""The developers' tools. Each runs as `python -m cardlab.tools.NAME`."""
