"""Excel and OpenDocument workbooks."""

import io
import zipfile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from sightgraph.core.errors import InputError
from sightgraph.core.names import fold
from sightgraph.sources.table import MAX_FILE_BYTES, Recognise, Table, best_header, cell_text, from_grid


def read_workbook(source: str, data: bytes, recognise: Recognise, sheet: str | None) -> Table:
    """The named sheet, or the one that has the wanted columns."""
    try:
        _check_unpacked_size(source, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        wanted = [name for name in names if sheet is None or fold(name) == fold(sheet)]
        grids = {name: _cells(book, name) for name in wanted}
    except (CalamineError, zipfile.BadZipFile) as error:
        cause = f"not a readable workbook ({error}). If it is really CSV, rename it to .csv"
        raise InputError.about(source, cause) from None
    if not grids:
        raise InputError.about(source, f"there is no sheet {sheet!r}. The sheets are: {', '.join(names)}")
    fitting = [name for name, grid in grids.items() if best_header(list(filter(any, grid)), recognise)[0][0]]
    if len(fitting) > 1:
        raise InputError.about(source, f"several sheets fit: {', '.join(fitting)}. Choose one with --sheet")
    chosen = (fitting or wanted)[0]
    return from_grid(source if len(names) == 1 else f"{source}#{chosen}", grids[chosen], recognise, typed=True)


def _cells(book: CalamineWorkbook, name: str) -> list[list[str]]:
    rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    return [[cell_text(value) for value in row] for row in rows]


def _check_unpacked_size(source: str, data: bytes) -> None:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise InputError.about(source, f"it unpacks to over the limit of {MAX_FILE_BYTES >> 30} GB")
