"""Reading Markdown files of notes: their front matter, and how their authors divided them."""
