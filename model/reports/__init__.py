"""What has happened, from the journal and the marks that the host leaves."""
