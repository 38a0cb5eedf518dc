"""`nncorr info`."""

import json

import click


@click.command("info")
@click.argument("model", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(model: str | None, as_json: bool) -> None:
    """Show how MODEL was made and what it scored. By default, the shipped general model."""
    from nncorr.runtime.description import describe, lines
    from nncorr.runtime.model_file import GENERAL_MODEL, read_model

    facts = describe(read_model(model or GENERAL_MODEL))
    click.echo(json.dumps(facts, ensure_ascii=False) if as_json else "\n".join(lines(facts)))
