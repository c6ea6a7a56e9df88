"""Tables, plots and text for people. Nothing here knows any one experiment."""
