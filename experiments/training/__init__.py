"""Training a player for a variant, and the experiment of `train`.

To train for a variant and get a player to seat, within an experiment's `run`:

    from experiments.training.runner import retrained

    player = retrained(variant, variant.training_games, seed, backend)
    simulation = variant.play_simulation([player], False)

`retrained` starts from the shipped `learned`, shows progress, and uses the back end's cores. If the run has
an output folder, the network is kept in `trained/` there, so a stopped run goes on and a finished one does
not train again. The `Player` is named `retrained`, and works wherever players are read. Put
`describe_trained` of it in the run's record. `runner.Training` also takes another start, or an opponent.
"""
