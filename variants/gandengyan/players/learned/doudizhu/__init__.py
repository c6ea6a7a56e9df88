"""The networks for rules that are nearer to Dou Dizhu than to Gandengyan."""
