"""A stock DataTable over the same records. `a` removes a row, and nothing is written."""

import sys
from pathlib import Path

from textual.app import App
from textual.widgets import DataTable

from proposals_tui.model import Proposal


class Table(App):
    BINDINGS = (("a", "remove"),)

    def compose(self):
        yield DataTable(cursor_type="row")

    def on_mount(self):
        table = self.query_one(DataTable)
        table.add_columns("confidence", "type", "subject")
        for proposal in map(Proposal.model_validate_json, Path(sys.argv[1]).read_bytes().splitlines()):
            table.add_row(f"{proposal.confidence:.2f}", proposal.type, proposal.subject, key=proposal.id)

    def action_remove(self):
        table = self.query_one(DataTable)
        table.remove_row(table.coordinate_to_cell_key(table.cursor_coordinate).row_key)


Table().run()
