"""What a person should know about the inputs of a sheet."""

from engine.notice import Notice, notice
from engine.truemad.givens import Givens, plain
from engine.truemad.verdict import Sheet


def input_caveats(sheet: Sheet | None, givens: Givens) -> list[Notice]:
    """Each names its input, so that it can go when that input is changed."""
    found = []
    for each in sheet.inputs if sheet else ():
        given = givens.numbers.get(each.ref)
        if given and given.number.other_reading is not None:
            found.append(
                notice(
                    "calculation.two_spellings",
                    input=each.name,
                    typed=given.number.text,
                    taken=each.value,
                    other=plain(given.number.other_reading),
                )
            )
        for column in givens.tables.used_by(each.ref):
            if count := column.unread:
                found.append(
                    notice(
                        "calculation.cells_left_out",
                        input=each.name,
                        column=column.heading,
                        count=count,
                    )
                )
    return found
