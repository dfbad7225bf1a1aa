"""The least that a Textual program can do."""

from textual.app import App
from textual.widgets import Static


class Floor(App):
    def compose(self):
        yield Static("floorword")


Floor().run()
