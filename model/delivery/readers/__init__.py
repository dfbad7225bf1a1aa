"""Who reads the store: the host, and our hook in each connected agent. All answer the same questions."""
