"""What every collector gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Row = Mapping[str, object]


@dataclass(frozen=True)
class Collected:
    """Rows under the import's own column names, with raw text where the source has text.

    `source` names them from one collection to the next. A review's `attraction` is the id of one of `attractions`.
    Unless it `is_whole`, a cap or a refusal left some out, so a missing row may well still be there.
    """

    source: str
    licence: str | None
    attribution: str
    attractions: Sequence[Row]
    reviews: Sequence[Row] = ()
    is_whole: bool = True
