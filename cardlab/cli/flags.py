"""Makes a command's flags from the records that declare its arguments."""

import inspect
from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from experiments.core.arguments import Argument, arguments_of, command_name
from experiments.core.commands import MANY
from sim.errors import InputError


class _StrictCommand(TyperCommand):
    """A flag that takes a list may be repeated. Any other is refused, where typer would keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        left = super().parse_args(ctx, list(args))
        _, _, given = self.make_parser(ctx).parse_args(args)
        for flag, times in Counter(given).items():
            if times > 1 and not flag.multiple:
                raise InputError(f"{flag.opts[0]} is given {times} times. Give it only once.")
        return left


def add_command(app: typer.Typer, work: Callable[..., None], *records: Any) -> None:
    """Add a command that is named and described by the first record, and gives `work` one of each.

    A field that several of the records have is set in the first of them.
    """
    owners: dict[str, tuple[Any, Argument]] = {}
    for record in records:
        for argument in arguments_of(record):
            owners.setdefault(argument.name, (record, argument))

    def command(**flags: Any) -> None:
        given = {name: value for name, value in flags.items() if value not in (None, [])}
        work(*(each(**{n: v for n, v in given.items() if owners[n][0] is each}) for each in records))

    command.__dict__["__signature__"] = inspect.Signature([_parameter(each) for _, each in owners.values()])
    summary = records[0].__doc__.partition("\n")[0]
    app.command(command_name(records[0]), cls=_StrictCommand, help=summary)(command)


def _parameter(argument: Argument) -> inspect.Parameter:
    """A flag that is not given is None, so that the record supplies its default."""
    flag, text = argument.flag, argument.flag.help
    if flag.kind == MANY and not flag.is_positional:
        text += " May be repeated."
    if not argument.is_required and argument.default not in (None, ()) and flag.kind is not bool:
        text += f"  [default: {argument.default}]"
    shown: dict[str, Any] = {"metavar": flag.metavar or None, "help": text, "case_sensitive": False}
    option = "--" + (flag.name or argument.name).replace("_", "-")
    described = typer.Argument(**shown) if flag.is_positional else typer.Option(option, **shown)
    return inspect.Parameter(
        argument.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if argument.is_required else None,
        annotation=Annotated[flag.kind, described],
    )
