"""The commands that train, score and run taggers of names."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

from sightgraph.cli.options import Folder, Format, FormatName, Seed, Settings, assignments, typed_settings
from sightgraph.cli.output import print_object, print_rows, say
from sightgraph.cli.terminal import opened
from sightgraph.core.errors import ConfigError

app = Typer(no_args_is_help=True, rich_markup_mode=None, help="Train, score and run taggers of names in text.")

_TAGGER_HELP = "A folder from `ner train`, a pretrained model's folder or name, or dictionary for the graph's names."
_TABLES = {"by_type": "type", "by_tag": "tag"}


@app.command()
def train(
    out: Annotated[Path, Option(metavar="DIR", help="The folder to save the tagger in.")],
    file: Annotated[
        Path | None, Argument(help="Labelled text: BIO, BMES, BIOES or span JSON. Else the project's descriptions.")
    ] = None,
    model: Annotated[
        Literal["hmm", "bilstm", "bilstm-crf"], Option(help="Only hmm works without the ner extra.")
    ] = "bilstm-crf",
    dev: Annotated[
        Path | None, Option(metavar="FILE", help="Labelled text to stop early on. Else a tenth is held out.")
    ] = None,
    epochs: Annotated[int | None, Option(metavar="N", help="The most passes over the text.")] = None,
    threads: Annotated[int, Option(metavar="N", help="The threads that train a network on the CPU.")] = 1,
    seed: Seed = 0,
    settings: Settings = None,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Train a tagger on a labelled file, or on the names that the graph finds in its own descriptions."""
    options: dict[str, Any] = {"out": out, "model": model, "dev": dev, "threads": threads, "seed": seed}
    options |= {} if epochs is None else {"epochs": epochs}
    with opened(folder) as project:
        report = project.train_tagger(file, **options, **typed_settings(settings, *options))
    _print_report(report, form)


@app.command()
def score(
    tagger: Annotated[str, Argument(metavar="DIR", help=_TAGGER_HELP)],
    file: Annotated[Path, Argument(help="Labelled text: BIO, BMES, BIOES or span JSON.")],
    rename: Annotated[
        list[str] | None, Option(metavar="LABEL=LABEL", help="A label of the tagger, and what the file calls it.")
    ] = None,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Precision, recall and F1 on a labelled file: by whole entity, by type and by tag."""
    with opened(folder) as project:
        report = project.score_tagger(tagger, file, rename=assignments("--rename", rename))
    _print_report(report, form)


@app.command()
def tag(
    texts: Annotated[list[str] | None, Argument(metavar="[TEXT]...", help="The texts to tag.")] = None,
    file: Annotated[Path | None, Option("--file", metavar="FILE", help="Instead, tag each line of a file.")] = None,
    tagger: Annotated[str, Option(metavar="DIR", help=_TAGGER_HELP)] = "dictionary",
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """List the names in some text."""
    from sightgraph.ingest.readers.text import read_text

    if bool(texts) == bool(file):
        raise ConfigError("Give some text, or else a file with --file.")
    lines = read_text(file.expanduser()).split("\n") if file else texts or []
    with opened(folder) as project:
        found = project.tag(lines, tagger)
    rows = [
        {"line": number, "name": line[span.start : span.end]} | span._asdict()
        for number, (line, spans) in enumerate(zip(lines, found, strict=True), 1)
        for span in spans
    ]
    print_rows(rows, form, ("line", "name", "start", "end", "label", "confidence"))


def _print_report(report: dict[str, Any], form: FormatName) -> None:
    if form != "table":
        print_object(report, form)
        return
    print_object(_rounded({name: value for name, value in report.items() if name not in _TABLES}), form)
    for key, title in _TABLES.items():
        if rows := [{title: name} | _rounded(figures) for name, figures in report.get(key, {}).items()]:
            say()
            print_rows(rows, form, list(rows[0]))


def _rounded(values: dict[str, Any]) -> dict[str, Any]:
    return {name: f"{value:.4f}" if name in ("precision", "recall", "f1") else value for name, value in values.items()}
