"""The benchmarks write the manual's tables."""

from benchmarks import manual

PAGE = "a\n<!-- figure: x -->\n{}\n<!-- end -->\nb\n<!-- figure: y -->\nkept\n<!-- end -->\n"


def test_a_report_changes_its_own_cells_and_only_when_asked(tmp_path, monkeypatch):
    def page_of(*rows):
        return PAGE.format(manual.table(["Game", "Won", "Lost"], rows))

    monkeypatch.setattr(manual, "DOCS", tmp_path)
    monkeypatch.delenv("WRITE", raising=False)
    (path := tmp_path / "page.md").write_text(page_of(["one", "1", "2"]))
    manual.report("page", "x", "one", {"Lost": "3"})
    assert path.read_text() == page_of(["one", "1", "2"])
    monkeypatch.setenv("WRITE", "1")
    manual.report("page", "x", "one", {"Lost": "3"})
    manual.report("page", "x", "two", {"Won": "4"})
    assert path.read_text() == page_of(["one", "1", "3"], ["two", "4", ""])
