"""The `nncorr` command, and how it reports messages and errors."""

import contextlib
import logging
import sys
from typing import Any

import click

from nncorr import __version__
from nncorr.cli import audit, compare, evaluate, export, fit, info, segment, suggest, teach, words
from nncorr.errors import NncorrError


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage(), err=True)


class _Commands(click.Group):
    def resolve_command(self, context: click.Context, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(context, args)
        if command is not None and not context.resilient_parsing:
            _refuse_repeats(command, click.Context(command, context, name), rest)
        return name, command, rest

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except NncorrError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click exits quietly
        except OSError as error:
            raise click.ClickException(f"{error.filename or 'Input or output'}: {error.strerror}.") from error
        finally:
            _drop_unwritable_output()


def _refuse_repeats(command: click.Command, context: click.Context, args: list[str]) -> None:
    """Of an option that is given twice, click would keep the last value and drop the first in silence."""
    *_, given = command.make_parser(context).parse_args(list(args))
    for option in given:
        single = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
        if single and given.count(option) > 1:
            raise click.UsageError(f"{max(option.opts, key=len)} was given twice. Give it once.", context)


def _drop_unwritable_output() -> None:
    """Otherwise Python would try it again at exit, and report the same failure a second time."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError:
        with contextlib.suppress(OSError):
            sys.stdout.close()


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__)
@click.option("-q", "--quiet", is_flag=True, help="Show only warnings and errors.")
@click.pass_context
def main(context: click.Context, quiet: bool) -> None:
    """Fix any Chinese word segmenter for your own domain."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logger, handler = logging.getLogger("nncorr"), _Messages()
    logger.addHandler(handler)
    logger.setLevel(logging.WARNING if quiet else logging.INFO)
    logger.propagate = False

    @context.call_on_close
    def restore() -> None:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)
        logger.propagate = True


for module in (audit, compare, evaluate, export, fit, info, segment, suggest, teach, words):
    main.add_command(module.command)
