"""`python -m cardlab` is the `cardlab` command, for where its script is not on the PATH."""

from cardlab.cli import main

if __name__ == "__main__":
    main()
