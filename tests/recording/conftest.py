import openpyxl
import pytest


@pytest.fixture
def import_(run, tmp_path):
    def import_it(content, *options, name="riffles.txt", who=("--shuffler", "me")):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return run("import", tmp_path / name, *who, *options)

    return import_it


@pytest.fixture
def workbook(tmp_path):
    def bytes_of(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, table in sheets.items():
            sheet = book.create_sheet(title)
            for row in table:
                sheet.append(row)
        book.save(tmp_path / "made.xlsx")
        return (tmp_path / "made.xlsx").read_bytes()

    return bytes_of
