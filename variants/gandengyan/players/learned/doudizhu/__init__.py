"""The networks for long hands, as in Dou Dizhu and Pao De Kuai."""
