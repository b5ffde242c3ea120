import io

import openpyxl
import pytest


@pytest.fixture
def import_(run, tmp_path):
    def import_it(content, *options, name="riffles.txt", who=("--shuffler", "me")):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return run("import", tmp_path / name, *who, *options)

    return import_it


@pytest.fixture
def record(run, monkeypatch):
    def from_a_pipe(lines, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{text}\n" for text in lines)))
        return run("record", "me", *options)

    return from_a_pipe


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
